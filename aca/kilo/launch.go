package kilo

import (
	"agentd/aca"
	"agentd/aca/internal/argv"
)

const (
	cloudFork = "--cloud-fork"
	worktree  = "--worktree"
)

// launch keeps Kilo out of the shared server of `kilo daemon`, in which a turn would outlive its agent.
func (p parent) launch(l aca.Launch) (aca.Launched, error) {
	args := argv.Parse(l.Args, cloudFork)
	if l.Resume != nil {
		l.Args = args.Without(cloudFork)
	}
	launched, err := p.Launch(l)
	if l.Resume == nil && args.Has(cloudFork) {
		launched.SessionID = "" // The id is that of the session in the cloud, and the copy gets another.
	}
	if args.Has(worktree) {
		// The same name leads to the same worktree at each start.
		launched.Dir, launched.Moves = l.Dir, aca.MovesProcess
	}
	return launched.WithVariable("KILO_NO_DAEMON", "1"), err
}
