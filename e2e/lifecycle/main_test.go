// Package lifecycle tests an agent's start, status and end, through the real binary with the fake agent.
package lifecycle

import (
	"testing"

	"agentd/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }
