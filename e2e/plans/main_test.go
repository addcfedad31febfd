// Package plans_test runs plans through the real binary.
package plans_test

import (
	"testing"

	"agentd/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }
