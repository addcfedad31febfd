// Package queue tests when and how a message goes in, through the real binary with the fake agent.
package queue

import (
	"testing"

	"agentd/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }
