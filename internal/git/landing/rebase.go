package landing

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/internal/git"
	"agentd/rpc"
)

// Conflict is a rebase that has stopped, or whose markers are still in the files.
type Conflict struct{ Paths []string }

func (c *Conflict) Error() string { return "a conflict in " + strings.Join(c.Paths, ", ") }

// Behind reports whether the branch lacks a commit of the target.
func (l *Landing) Behind(ctx context.Context, onto string) bool {
	return !l.isAncestor(ctx, onto, l.Head(ctx))
}

// Rebase puts the branch on top of a commit. After a Conflict, the rebase is still in progress.
func (l *Landing) Rebase(ctx context.Context, onto string) error {
	l.Tip, l.Onto = l.Head(ctx), onto
	if err := l.note(rpc.LandRebase); err != nil {
		return err
	}
	return l.runRebase(ctx, "--merge", "--quiet", onto)
}

func (l *Landing) runRebase(ctx context.Context, args ...string) error {
	// These settings would move other branches, reorder commits or use the stash.
	g := l.author(ctx).Setting("rebase.updateRefs=false", "rebase.autoSquash=false", "rebase.autoStash=false", "rebase.rebaseMerges=false")
	_, err := g.Run(ctx, append([]string{"rebase"}, args...)...)
	if err == nil {
		l.Unsquashed = ""
		return l.note(rpc.LandCommit)
	}
	if paths, _ := l.unmerged(ctx); len(paths) > 0 {
		return &Conflict{Paths: paths}
	}
	return err
}

func (l *Landing) unmerged(ctx context.Context) ([]string, error) {
	changes, err := statusOf(ctx, l.git)
	return pathsOf(changes, func(c change) bool { return c.unmerged }), err
}

func (l *Landing) rebasing() bool {
	return exists(filepath.Join(l.GitDir, "rebase-merge")) || exists(filepath.Join(l.GitDir, "rebase-apply"))
}

// HandOver writes down that the agent has the worktree, to resolve these conflicts or to mend something else.
func (l *Landing) HandOver(conflicts []string) error {
	if len(conflicts) > 0 {
		l.Conflicts = stampAll(l.Root, conflicts)
	}
	return l.note(rpc.LandFix)
}

// Resolving reports whether a rebase has been handed over to the agent, and is still in progress.
func (l *Landing) Resolving() bool { return l.Step == rpc.LandFix && l.rebasing() }

// TakeBack makes sure that the agent has resolved its conflicts, and finishes the rebase if it has not.
// Some CLIs' sandboxes forbid git, so editing the files is enough.
func (l *Landing) TakeBack(ctx context.Context) error {
	if l.Step != rpc.LandFix && len(l.Conflicts) == 0 {
		return l.vetBranch(ctx)
	}
	unmerged, err := l.unmerged(ctx)
	if err != nil {
		return err
	}
	untouched := l.Conflicts.unchanged(l.Root)
	// A binary or deleted file has no markers. It is resolved once it has been written or staged.
	open := slices.DeleteFunc(unmerged, func(path string) bool {
		same, known := untouched[path]
		return known && !same
	})
	for path := range untouched {
		if hasMarkers(filepath.Join(l.Root, path)) {
			open = append(open, path)
		}
	}
	if len(open) > 0 {
		return &Conflict{Paths: slices.Compact(slices.Sorted(slices.Values(open)))}
	}
	if l.Resolving() {
		if err = l.stage(ctx); err == nil {
			err = l.runRebase(ctx, "--continue")
		}
		if err != nil {
			return err
		}
	}
	l.Conflicts, l.Unsquashed = nil, ""
	return l.vetBranch(ctx)
}

func hasMarkers(path string) bool {
	if info, err := os.Lstat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	text, _ := os.ReadFile(path)
	for line := range strings.Lines(string(text)) {
		// Git labels the first side HEAD, and the second with a commit's id and subject.
		if strings.HasPrefix(line, "<<<<<<< HEAD") || strings.HasPrefix(line, ">>>>>>> ") && strings.Contains(line, " (") {
			return true
		}
	}
	return false
}

// Foresee returns the paths in which the worktree's files conflict with a commit. It changes
// nothing, and finds none with a git before 2.38.
func (l *Landing) Foresee(ctx context.Context, onto string) ([]string, error) {
	files, err := l.Git().FilesCommit(ctx, l.Root)
	if err != nil {
		return nil, err
	}
	const conflicted = 1
	var out strings.Builder
	code, _ := l.git.Stream(ctx, &out, "merge-tree", "--write-tree", "--name-only", "--no-messages", "-z", onto, files)
	if fields := git.Fields(out.String()); code == conflicted && len(fields) > 0 {
		return fields[1:], nil
	}
	return nil, ctx.Err()
}
