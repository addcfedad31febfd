package worktree

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/internal/git/gitplace"
	"agentd/rpc"
)

// Removal is a request to remove the worktree in which Git.Dir lies. Its branch always stays.
type Removal struct {
	Git Git
	// Force removes it despite uncommitted and unmerged work, which is put into git first.
	Force bool
	// User names another agent that uses the worktree at root, or is "".
	User func(root string) string
}

// Removed is the outcome of a removal.
type Removed struct {
	Note Note
	// Kept names the refs and repositories that hold what was nowhere else.
	Kept []string
}

// Check says why the worktree may not be removed, or returns nil.
func (k *Keeper) Check(ctx context.Context, r Removal) error {
	k.mu.Lock()
	defer k.mu.Unlock()
	_, err := k.check(ctx, r)
	return err
}

// Remove checks again, puts into git whatever only the worktree has, and removes it.
func (k *Keeper) Remove(ctx context.Context, r Removal) (Removed, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	all, err := k.check(ctx, r)
	if err != nil {
		return Removed{}, err
	}
	top := all[0]
	removed := Removed{Note: NoteOf(gitplace.Of(top.root))}
	removed.Note.Commit = top.head
	if removed.Kept, err = keep(ctx, all); err != nil {
		return removed, rpc.Errorf(rpc.CodeFailed, "gitFailed", "the worktree %s stays, because its work could not be put into git: %v", top.root, err)
	}
	// Git's own check is narrower than ours, except that it refuses any worktree with a submodule.
	if _, err = r.Git.at(top.common, "").run(ctx, "worktree", "remove", "--force", "--", top.root); err != nil {
		return removed, err
	}
	if folder := filepath.Dir(top.root); strings.HasSuffix(folder, gitplace.WorktreesSuffix) {
		_ = os.Remove(folder) // only if it is empty
	}
	return removed, nil
}

// check returns what would be lost in the worktree, and then in each repository inside it.
func (k *Keeper) check(ctx context.Context, r Removal) ([]work, error) {
	tree, err := k.removable(ctx, r)
	if err != nil {
		return nil, err
	}
	repositories, err := r.Git.repositories(ctx, tree.path)
	if err != nil {
		return nil, fmt.Errorf("looking for repositories in %s: %w", tree.path, err)
	}
	var all []work
	for _, repository := range repositories {
		if err := repository.checkUnshared(ctx, tree.path); err != nil {
			return nil, err
		}
		w, err := repository.findWork(ctx)
		if err == nil && !r.Force {
			err = w.refusal(tree.path)
		}
		if err != nil {
			return nil, err
		}
		all = append(all, w)
	}
	return all, nil
}

// removable returns the worktree, unless something other than its contents stands in the way.
func (k *Keeper) removable(ctx context.Context, r Removal) (checkout, error) {
	if _, err := os.Stat(r.Git.Dir); err != nil {
		return checkout{}, refusal("noWorktree", "the directory %s has gone already; remove the agent without --worktree", r.Git.Dir)
	}
	all, err := r.Git.checkouts(ctx)
	if err != nil {
		return checkout{}, err
	}
	root, _ := r.Git.run(ctx, "rev-parse", "--show-toplevel")
	i := slices.IndexFunc(all, func(c checkout) bool { return c.path == root })
	if i < 0 && root != "" && gitplace.Of(root).Linked {
		return checkout{}, refusal("noWorktree", "git does not list %s as a worktree; if it was moved, see git worktree repair", root)
	}
	if i <= 0 {
		return checkout{}, refusal("mainCheckout", "%s is the main checkout, which is never removed; remove the agent without --worktree", cmp.Or(root, r.Git.Dir))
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
	}
	return all[i], err
}

// checkUnshared refuses to delete a repository that a checkout elsewhere depends on.
func (r repository) checkUnshared(ctx context.Context, root string) error {
	if !r.doomed || !exists(filepath.Join(r.common, "worktrees")) {
		return nil
	}
	all, err := r.git.checkouts(ctx)
	if err != nil {
		return err
	}
	for _, c := range all[1:] {
		if !c.stale && !Contains(root, c.path) {
			return refusal("inUse", "the repository %s in the worktree %s has a worktree of its own, %s; remove that first", r.name, root, c.path)
		}
	}
	return nil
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
