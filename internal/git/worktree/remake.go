package worktree

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"agentd/internal/config/project"
	"agentd/internal/git/gitplace"
)

// Note is what it takes to make a worktree again after it has gone.
type Note struct {
	Root string
	// Repository is the git directory that it belongs to.
	Repository string
	// Branch is empty for a detached HEAD. Commit is where HEAD was, if that is known.
	Branch string
	Commit string
	Setup  []string
}

// NoteOf describes the worktree of a place.
func NoteOf(place gitplace.Place) Note {
	if place.Detached {
		return Note{Root: place.Checkout, Repository: place.Repository, Commit: place.Branch}
	}
	return Note{Root: place.Checkout, Repository: place.Repository, Branch: place.Branch}
}

// Gone reports whether the worktree's folder is missing or empty.
func (n Note) Gone() bool {
	files, err := os.ReadDir(n.Root)
	return len(files) == 0 && (err == nil || os.IsNotExist(err))
}

// Reopen makes a worktree again if it has gone, at the same path, since that is how CLIs find their
// conversations. Its set-up runs in g.Dir. The worktree cannot be removed until release is called.
func (k *Keeper) Reopen(ctx context.Context, g Git, n Note, show func(string)) (release func(), err error) {
	k.mu.Lock()
	gone := n.Gone()
	if gone {
		err = g.addAgain(ctx, n)
	}
	release = k.hold(n.Root)
	k.mu.Unlock()
	if err == nil && gone {
		// Git has no record of a folder without tracked files.
		if err = os.MkdirAll(g.Dir, 0o777); err == nil {
			err = g.setUp(ctx, project.Root(n.Root), gitplace.Of(n.Root).Project, n.Setup, show)
		}
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

func (g Git) addAgain(ctx context.Context, n Note) error {
	if !exists(n.Repository) {
		return refusal("noRepository", "the worktree %s cannot be made again, because its repository %s has gone too", n.Root, n.Repository)
	}
	g = g.in(n.Repository)
	all, err := g.checkouts(ctx)
	if err != nil {
		return err
	}
	// If the folder was deleted behind git's back, git still knows best what it had checked out.
	if i := slices.IndexFunc(all, func(c checkout) bool { return c.path == n.Root }); i > 0 {
		return g.checkOutAgain(ctx, all[i], n.Repository)
	}
	if i := slices.IndexFunc(all, func(c checkout) bool { return c.branch == n.Branch }); i >= 0 && n.Branch != "" {
		return refusal("branchInUse", "the worktree %s cannot be made again while its branch %s is checked out in %s", n.Root, n.Branch, all[i].path)
	}
	start := cmp.Or(g.commit(ctx, cmp.Or(n.Commit, "HEAD")), "HEAD")
	flags := []string{"-b", n.Branch}
	if n.Branch == "" {
		flags = []string{"--detach"}
	} else if g.commit(ctx, "refs/heads/"+n.Branch) != "" {
		flags, start = nil, n.Branch
	}
	_, err = g.run(ctx, slices.Concat([]string{"worktree", "add", "--quiet"}, flags, []string{"--", n.Root, start})...)
	return err
}

// checkOutAgain refills the folder of a worktree that git still lists. Removing and adding it
// would delete its git directory, which holds what was staged and the commits of its submodules.
func (g Git) checkOutAgain(ctx context.Context, tree checkout, repository string) error {
	root := tree.path
	if tree.unfinished {
		return refusal("locked", "git has not finished making the worktree %s; see git worktree list", root)
	}
	links, _ := fs.Glob(os.DirFS(repository), "worktrees/*/gitdir")
	for _, link := range links {
		gitDir := filepath.Join(repository, filepath.Dir(link))
		if gitplace.WorktreeOf(gitDir) != root {
			continue
		}
		if err := os.MkdirAll(root, 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(root, ".git"), []byte("gitdir: "+gitDir+"\n"), 0o666); err != nil {
			return err
		}
		_, err := g.in(root).run(ctx, "checkout-index", "--all", "--index")
		if err != nil {
			_ = os.RemoveAll(root) // It holds only what was written just now.
		}
		return err
	}
	return refusal("noWorktree", "git lists the worktree %s, but has no record of it; see git worktree repair", root)
}
