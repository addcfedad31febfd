package landing_test

import (
	"testing"

	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestPruneRemovesOnlyWhatIsMerged(t *testing.T) {
	s := repo.New(t)
	names := []string{"merged", "squashed", "edited", "upstream", "gone", "open", "dirty", "running"}
	for _, name := range names {
		worked(s, name, `n=`+name+`; echo 1 >$n; git add $n; git commit -qm one; echo 2 >>$n; git commit -qam two`)
	}
	s.StartAgent("--name", "second", "--cwd", s.Worktree("merged"))
	s.StartAgent("--name", "here")
	s.Sh(s.Work, `git merge -q merged; for n in squashed edited gone dirty running; do git merge -q --squash $n; git commit -qm $n; done
		echo later >edited; git commit -qam later; git branch stacked open; echo x >../demo.worktrees/dirty/x
		git switch -qd; git merge -q --squash upstream; git commit -qm upstream; git update-ref refs/remotes/origin/main HEAD; git switch -q main`)
	s.Run(append([]string{"stop", "second", "here"}, names[:7]...)...)
	s.Git(s.Work, "worktree", "remove", s.Worktree("gone"))

	for _, flags := range [][]string{{"--dry-run"}, nil} {
		repo.Equal(t, "agents before", len(s.AgentNames()), 10)
		var result rpc.PruneResult
		s.RunJSON(&result, append([]string{"prune"}, flags...)...)
		var got []string
		for _, pruned := range append(result.Removed, result.Kept...) {
			got = append(got, pruned.Name+":"+pruned.Why)
		}
		repo.Equal(t, "pruned", got, []string{"merged:", "second:", "squashed:", "edited:", "upstream:", "gone:",
			"open:its work is not merged into main", "dirty:its worktree has uncommitted work"})
	}
	repo.Equal(t, "agents", s.AgentNames(), []string{"open", "dirty", "running", "here"})
	repo.Equal(t, "worktrees", s.Sh(s.Worktree(""), "ls"), "dirty\nopen\nrunning")
	repo.Equal(t, "a pruned branch", history(s, "squashed"), "first, one, two")

	s.Sh(s.Worktree("running"), "echo 3 >>running; git commit -qam three")
	s.Refuses(5, "unmerged", "rm", "running", "--worktree")
	s.Sh(s.Worktree("running"), "git reset -q --hard HEAD~")
	s.Run("rm", "running", "--worktree")
}
