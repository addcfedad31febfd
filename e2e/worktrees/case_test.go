package worktrees_test

import (
	"testing"

	"agentd/internal/testrig/repo"
)

func TestABranchThatDiffersOnlyInCaseIsRefused(t *testing.T) {
	s := repo.New(t)
	s.Git(s.Work, "branch", "fix/été")
	for _, branch := range []string{"Main", "MAIN/more", "Fix/other", "fix/ÉTÉ"} {
		s.Refuses(2, "letter case", "start", "--worktree", branch, "fake")
	}
	s.Refuses(2, "invalid branch", "start", "--worktree", "head", "fake")
	repo.Equal(t, "files", s.Exists(s.Worktree("")), false)
	s.Run("start", "--worktree", "fix/Main", "fake")
}
