package daemon

import (
	"context"
	"slices"

	"agentd/internal/git"
	"agentd/internal/git/checkpoint"
	"agentd/internal/git/gitplace"
	"agentd/internal/git/worktree"
	"agentd/rpc"
)

// compareBranch compares the files as they are now with the commit at which their branch left its base.
func (r *runner) compareBranch(ctx context.Context, base string) (what comparison, err error) {
	shown := r.shown()
	place, err := r.d.recordedPlace(shown.Cwd)
	if err != nil {
		return what, err
	}
	if what.git, err = r.d.gitIn(place.Checkout); err != nil {
		return what, err
	}
	if base == "" {
		base = branchBase(ctx, what.git, place)
	}
	from, err := forkTree(ctx, what.git, base)
	if err != nil {
		return what, err
	}
	if what.Through, what.Running = shown.TurnNumber, shown.Turn == rpc.TurnRunning; what.Running {
		what.Through--
	}
	now, err := r.d.snapshotFiles(ctx, place.Checkout)
	what.Root, what.spans, what.composer = place.Checkout, []checkpoint.Span{{From: from, To: now.Tree}}, new(checkpoint.Composer)
	return what, err
}

// branchBase returns the branch that a work tree's own is likely to have come from.
func branchBase(ctx context.Context, g git.Git, place gitplace.Place) string {
	candidates := []string{"refs/heads/main", "refs/heads/master", "refs/remotes/origin/HEAD"}
	if target := worktree.Git(g).Target(ctx, place.Branch); target != "" {
		candidates = slices.Insert(candidates, 0, "refs/heads/"+target)
	}
	for _, ref := range candidates {
		if g.Commit(ctx, ref) != "" {
			return ref
		}
	}
	return "HEAD"
}

// forkTree returns the tree of the commit at which HEAD left base, or the empty tree before the first commit.
func forkTree(ctx context.Context, g git.Git, base string) (string, error) {
	commit := g.Commit(ctx, base)
	if commit == "" && base == "HEAD" {
		return g.Run(ctx, "mktree")
	} else if commit == "" {
		return "", rpc.Errorf(rpc.CodeNotFound, "noBase", "%s has no branch or commit %.200q", g.Dir, base)
	}
	fork, err := g.Run(ctx, "merge-base", commit, "HEAD")
	if err != nil {
		return "", rpc.Errorf(rpc.CodeNotFound, "noBase", "the branch in %s has no commit in common with %.200s; name another with --base", g.Dir, base)
	}
	return g.Run(ctx, "rev-parse", fork+"^{tree}")
}
