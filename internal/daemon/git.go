package daemon

import (
	"context"
	"time"

	"agentd/internal/git"
	"agentd/internal/git/gitplace"
	"agentd/internal/git/worktree"
	"agentd/internal/launch"
	"agentd/rpc"
	"agentd/store"
)

// gitWithin is how long git gets for a snapshot, or for the counting after one.
const gitWithin = time.Minute

// inBackground runs git work that no request waits for. A stopping daemon gives it a moment to end.
func (d *daemon) inBackground(do func(context.Context)) {
	d.recorders.work.Go(func() {
		ctx, cancel := context.WithTimeout(d.ctx, gitWithin)
		defer cancel()
		do(ctx)
	})
}

// gitIn returns the daemon's own git. An agent's environment is never stored, so its git cannot serve.
func (d *daemon) gitIn(root string) (git.Git, error) {
	program, err := launch.FindProgram("git", d.Env, "/")
	return git.Git{Program: program, Dir: root, Env: d.Env}, err
}

// gitOf returns a git that has a checkpoint's trees, even if its work tree has gone.
func (d *daemon) gitOf(c store.Checkpoint) (git.Git, error) {
	g, err := d.gitIn(c.Root)
	if gitplace.Of(c.Root).Repository != c.Repository {
		g = g.At(c.Repository, "")
	}
	return g, err
}

// clientGit returns the git on a client's PATH.
func clientGit(dir string, env rpc.Env) (worktree.Git, error) {
	program, err := launch.FindProgram("git", env, "/")
	return worktree.Git{Program: program, Dir: dir, Env: env}, err
}
