// Package worktrees_test runs worktrees through the real binary, with real git.
package worktrees_test

import (
	"testing"

	"agentd/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }
