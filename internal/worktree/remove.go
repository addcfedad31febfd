package worktree

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"

	"agentd/rpc"
)

// Removal is a request to remove the worktree in which Git.Dir lies. Its branch always stays.
type Removal struct {
	Git Git
	// Force discards uncommitted and unmerged work.
	Force bool
	// User names another agent that uses the worktree at root, or is "".
	User func(root string) string
}

// Check says why the worktree may not be removed, or returns nil.
func (k *Keeper) Check(ctx context.Context, r Removal) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	_, _, err := k.check(ctx, r)
	return err
}

// Remove checks again, and removes the worktree.
func (k *Keeper) Remove(ctx context.Context, r Removal) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	root, project, err := k.check(ctx, r)
	if err != nil {
		return err
	}
	// Git's own check is narrower than ours, except that it refuses any worktree with a submodule.
	if _, err = r.Git.in(project).run(ctx, "worktree", "remove", "--force", "--", root); err == nil {
		_ = os.Remove(project + ".worktrees") // only if it is empty
	}
	return err
}

func (k *Keeper) check(ctx context.Context, r Removal) (root, project string, err error) {
	if _, err := os.Stat(r.Git.Dir); err != nil {
		return "", "", refusal("noWorktree", "the directory %s has gone already; remove the agent without --worktree", r.Git.Dir)
	}
	all, err := r.Git.checkouts(ctx)
	if err != nil {
		return "", "", err
	}
	root, _ = r.Git.run(ctx, "rev-parse", "--show-toplevel")
	i := slices.IndexFunc(all, func(c checkout) bool { return c.path == root })
	if i <= 0 {
		return "", "", refusal("mainCheckout", "%s is the main checkout, which is never removed; remove the agent without --worktree", cmp.Or(root, r.Git.Dir))
	}
	holdsAnother := slices.ContainsFunc(all, func(c checkout) bool { return c.path != root && !c.stale && Contains(root, c.path) })
	switch user := r.User(root); {
	case user != "":
		err = refusal("inUse", "the worktree %s is also used by %s; remove that agent first", root, user)
	case k.opening[root] > 0:
		err = refusal("inUse", "another agent is being started in the worktree %s", root)
	case holdsAnother:
		err = refusal("inUse", "the worktree %s has another worktree inside it; see git worktree list", root)
	case all[i].locked:
		err = refusal("locked", "the worktree %s is locked; see git worktree unlock", root)
	case !r.Force:
		err = r.Git.in(root).checkSaved(ctx, all[i].branch)
	}
	return root, all[0].path, err
}

// checkSaved refuses work that is only in this checkout or on its branch.
func (g Git) checkSaved(ctx context.Context, branch string) error {
	changes, err := g.run(ctx, "status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=none")
	if err != nil {
		return err
	}
	if changes != "" {
		return refusal("uncommitted", "the worktree %s has uncommitted work; commit it, or discard it with --force:\n%s", g.Dir, firstLines(changes))
	}
	// A pushed copy of the branch does not make it merged.
	commits, err := g.run(ctx, "rev-list", "--oneline", "--max-count=6", "HEAD", "--not",
		"--exclude="+branch, "--branches", "--exclude=*/"+branch, "--remotes", "--")
	if err == nil && commits != "" {
		return refusal("unmerged", "the worktree %s has unmerged commits, which no other branch has; merge them, or use --force:\n%s", g.Dir, firstLines(commits))
	}
	return err
}

func firstLines(text string) string {
	const shown = 5
	lines := strings.SplitN(text, "\n", shown+1)
	if len(lines) > shown {
		lines[shown] = "..."
	}
	return "  " + strings.Join(lines, "\n  ")
}

func refusal(reason, format string, args ...any) error {
	return rpc.Errorf(rpc.CodeRefused, reason, format, args...)
}
