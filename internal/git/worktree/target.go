package worktree

import (
	"context"
	"slices"
	"strings"

	"agentd/internal/config/project"
	"agentd/internal/git"
)

// baseKey is where git's settings note the branch from which another started. Git renames and deletes it with the branch.
func baseKey(branch string) string { return "branch." + branch + ".agentdBase" }

// noteBase remembers the local branch that the base of a new branch stands for.
func (g Git) noteBase(ctx context.Context, branch, base string) {
	if local := g.localBranch(ctx, base); local != "" {
		_, _ = g.run(ctx, "config", "--local", baseKey(branch), local) // Without it, Target falls back.
	}
}

// localBranch returns the branch of this repository that a name such as main, HEAD or origin/main stands for, or "".
func (g Git) localBranch(ctx context.Context, name string) string {
	if name == "" || strings.HasPrefix(name, "-") {
		return ""
	}
	if g.commit(ctx, "refs/heads/"+name) != "" {
		return name
	}
	ref, _ := g.run(ctx, "rev-parse", "--quiet", "--verify", "--symbolic-full-name", name)
	if remote, ok := strings.CutPrefix(ref, "refs/remotes/"); ok {
		_, branch, _ := strings.Cut(remote, "/")
		ref = "refs/heads/" + branch
	}
	if branch, ok := strings.CutPrefix(ref, "refs/heads/"); ok && g.commit(ctx, ref) != "" {
		return branch
	}
	return ""
}

// Target returns the branch for which the work on another is meant: the one that it started from,
// or else the project's base, or else that of the main checkout. It is "" if there is none.
func (g Git) Target(ctx context.Context, branch string) string {
	noted, _ := g.run(ctx, "config", "--local", "--get", baseKey(branch))
	settings, _ := project.Read(g.Dir)
	for _, name := range []string{noted, settings.Base, "main-worktree/HEAD"} {
		if target := g.localBranch(ctx, name); target != "" && target != branch {
			return target
		}
	}
	return ""
}

// Merged reports whether the work up to a commit of a branch is in that branch's Target, in the
// branch of the main checkout, or in a remote's copy of either.
func (g Git) Merged(ctx context.Context, tip, branch string) bool {
	var patterns []string
	for _, target := range []string{g.Target(ctx, branch), g.localBranch(ctx, "main-worktree/HEAD")} {
		if target != "" && target != branch {
			patterns = append(patterns, "refs/heads/"+target, "refs/remotes/*/"+target)
		}
	}
	if len(patterns) == 0 {
		return false
	}
	out, _ := g.run(ctx, append([]string{"for-each-ref", "--format=%(objectname)"}, patterns...)...)
	targets := slices.Compact(slices.Sorted(slices.Values(strings.Fields(out))))
	return slices.ContainsFunc(targets, func(target string) bool { return g.Has(ctx, target, tip) || g.hadSquashed(ctx, target, tip) })
}

// Has reports whether target holds the work up to tip: tip is its ancestor or, as after a squashed
// or rebased merge, merging tip would change nothing. Only git 2.38 and later can tell the second.
func (g Git) Has(ctx context.Context, target, tip string) bool {
	base, _ := g.run(ctx, "merge-base", target, tip)
	// Commits that change no file can be merged only by ancestry.
	if base == "" || base == tip || g.tree(ctx, base) == g.tree(ctx, tip) {
		return base == tip
	}
	merged, err := g.run(ctx, "merge-tree", "--write-tree", target, tip)
	return err == nil && merged == g.tree(ctx, target)
}

// hadSquashed looks in target for the patch of all the work up to tip, or for that of each of its
// commits. Has misses those once a later commit has changed the same lines.
func (g Git) hadSquashed(ctx context.Context, target, tip string) bool {
	base, _ := g.run(ctx, "merge-base", target, tip)
	if base == "" || g.tree(ctx, base) == g.tree(ctx, tip) {
		return false
	}
	picked := func(commit string) bool {
		missing, err := g.run(ctx, "rev-list", "--cherry-pick", "--right-only", target+"..."+commit, "--")
		return err == nil && missing == ""
	}
	whole, err := git.Git(g).CommitTree(ctx, g.tree(ctx, tip), "All the work of a branch", base)
	return err == nil && picked(whole) || picked(tip)
}

func (g Git) tree(ctx context.Context, commit string) string {
	id, _ := g.run(ctx, "rev-parse", "--verify", commit+"^{tree}")
	return id
}

// CheckoutOf returns the root of the work tree that has a branch checked out, or "".
func (g Git) CheckoutOf(ctx context.Context, branch string) (string, error) {
	all, err := g.checkouts(ctx)
	if i := slices.IndexFunc(all, func(c checkout) bool { return c.branch == branch && !c.stale }); i >= 0 {
		return all[i].path, nil
	}
	return "", err
}
