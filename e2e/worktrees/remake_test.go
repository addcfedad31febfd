package worktrees_test

import "testing"

func TestResumeMakesAWorktreeAgain(t *testing.T) {
	all := newGitTeam(t)
	for name, c := range map[string]struct{ script, branch string }{
		"deleted":           {`rm -rf "$tree"`, "topic"},
		"emptied":           {`rm -rf "$tree"; mkdir "$tree"`, "topic"},
		"locked":            {`git worktree lock "$tree"; rm -rf "$tree"`, "topic"},
		"on-another-branch": {`git -C "$tree" switch -qc other; rm -rf "$tree"`, "other"},
		"removed":           {`git worktree remove "$tree"`, "topic"},
		"merged":            {`git merge -q topic; git worktree remove "$tree"; git branch -qd topic`, "topic"},
	} {
		t.Run(name, func(t *testing.T) {
			s := all.forSubtest(t)
			agent, project, tree := s.startInProject(name)
			s.Agent(agent).Send("hello").AwaitReply()
			s.Run("stop", agent)
			s.sh(tree, lossHelpers+"save")
			s.sh(project, `tree="$PWD.worktrees/topic"; `+c.script)
			s.Run("resume", agent)
			state := s.Agent(agent).AwaitReady()
			equal(t, "place", []string{state.Cwd, state.Branch, state.Project}, []string{tree, c.branch, project})
			equal(t, "files", s.sh(tree, "git status --porcelain; cat new"), "precious")
			s.Run("rm", agent)
		})
	}
}

func TestResumeLeavesABranchThatIsCheckedOutElsewhere(t *testing.T) {
	s := newGitTeam(t)
	agent, project, _ := s.startInProject("shop")
	s.Run("stop", agent)
	s.sh(project, `git worktree remove ../shop.worktrees/topic; git switch -q topic`)
	s.refuses(5, "checked out in "+project, "resume", agent)
}
