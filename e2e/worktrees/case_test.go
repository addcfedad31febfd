package worktrees_test

import "testing"

func TestABranchThatDiffersOnlyInCaseIsRefused(t *testing.T) {
	s := newTeam(t)
	s.git(s.Work, "branch", "fix/été")
	for _, branch := range []string{"Main", "MAIN/more", "Fix/other", "fix/ÉTÉ"} {
		s.refuses(2, "letter case", "start", "--worktree", branch, "fake")
	}
	s.refuses(2, "invalid branch", "start", "--worktree", "head", "fake")
	equal(t, "files", s.Exists(s.worktree("")), false)
	s.Run("start", "--worktree", "fix/Main", "fake")
}
