package worktrees_test

import (
	"testing"

	"agentd/internal/testrig/repo"
)

func TestResumeMakesAWorktreeAgain(t *testing.T) {
	all := withLibraries(t)
	for name, c := range map[string]struct{ script, branch string }{
		"deleted":           {`rm -rf "$tree"`, "topic"},
		"emptied":           {`rm -rf "$tree"; mkdir "$tree"`, "topic"},
		"locked":            {`git worktree lock "$tree"; rm -rf "$tree"`, "topic"},
		"on-another-branch": {`git -C "$tree" switch -qc other; rm -rf "$tree"`, "other"},
		"removed":           {`git worktree remove "$tree"`, "topic"},
		"merged":            {`git merge -q topic; git worktree remove "$tree"; git branch -qd topic`, "topic"},
	} {
		t.Run(name, func(t *testing.T) {
			s := all.For(t)
			agent, project, tree := startInProject(s, name)
			s.Agent(agent).Send("hello").AwaitReply()
			s.Run("stop", agent)
			s.Sh(tree, lossHelpers+"save")
			s.Sh(project, `tree="$PWD.worktrees/topic"; `+c.script)
			s.Run("resume", agent)
			state := s.Agent(agent).AwaitReady()
			repo.Equal(t, "place", []string{state.Cwd, state.Branch, state.Project}, []string{tree, c.branch, project})
			repo.Equal(t, "files", s.Sh(tree, "git status --porcelain; cat new"), "precious")
			s.Run("rm", agent)
		})
	}
}

func TestResumeLeavesABranchThatIsCheckedOutElsewhere(t *testing.T) {
	s := withLibraries(t)
	agent, project, _ := startInProject(s, "shop")
	s.Run("stop", agent)
	s.Sh(project, `git worktree remove ../shop.worktrees/topic; git switch -q topic`)
	s.Refuses(5, "checked out in "+project, "resume", agent)
}
