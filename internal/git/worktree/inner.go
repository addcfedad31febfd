package worktree

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/internal/git/gitplace"
)

// repository is a worktree that is to be removed, or a repository that would go with it.
type repository struct {
	git Git
	// root is empty for a submodule that is not checked out.
	root           string
	gitDir, common string
	// name is its path in the worktree, and empty for the worktree itself.
	name string
	// doomed is true if its commits and refs lie in the folders that are deleted.
	doomed bool
	// twin is the git directory of the same submodule in the main checkout, whether that has it or not.
	twin string
}

// repositories returns the worktree at root, then its submodules and whatever was cloned into it,
// even into an ignored folder. A worktree has its own copy of each submodule's commits.
func (g Git) repositories(ctx context.Context, root string) ([]repository, error) {
	top, err := g.repositoryAt(ctx, filepath.Join(root, ".git"), root)
	if err != nil {
		return nil, err
	}
	all := []repository{top}
	add := func(gitDir, workTree, name string) error {
		r, err := g.repositoryAt(ctx, gitDir, workTree)
		if err != nil || slices.ContainsFunc(all, func(known repository) bool { return known.gitDir == r.gitDir }) {
			return err
		}
		r.name, r.doomed = name, Contains(root, r.common) || Contains(top.gitDir, r.common)
		if module, ok := strings.CutPrefix(r.gitDir, top.gitDir+"/"); ok {
			r.twin = filepath.Join(top.common, module)
		}
		all = append(all, r)
		return nil
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Name() != ".git" {
			return err
		}
		folder := filepath.Dir(path)
		// Tools leave files of this name that lead nowhere. A folder with a HEAD must be understood.
		if err := add(path, folder, strings.TrimPrefix(folder, root+"/")); err != nil && exists(filepath.Join(path, "HEAD")) {
			return err
		}
		if entry.IsDir() {
			return fs.SkipDir
		}
		return ctx.Err()
	})
	// What is left are submodules that were checked out once.
	for _, r := range all {
		if err == nil && (r.name == "" || r.doomed) {
			err = eachModule(r.gitDir, func(gitDir string) error {
				return add(gitDir, "", filepath.Join(r.name, strings.TrimPrefix(gitDir, r.gitDir+"/modules/")))
			})
		}
	}
	return all, err
}

// eachModule visits the git directories of a repository's submodules, and of theirs.
func eachModule(gitDir string, visit func(gitDir string) error) error {
	modules := filepath.Join(gitDir, "modules")
	if !exists(modules) {
		return nil
	}
	return filepath.WalkDir(modules, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || !exists(filepath.Join(path, "HEAD")) || !exists(filepath.Join(path, "objects")) {
			return err
		}
		if err := visit(path); err != nil {
			return err
		}
		return cmp.Or(eachModule(path, visit), fs.SkipDir)
	})
}

func (g Git) repositoryAt(ctx context.Context, gitDir, root string) (repository, error) {
	r := repository{git: g.at(gitDir, root), root: root}
	out, err := r.git.run(ctx, "rev-parse", "--git-dir", "--git-common-dir")
	own, common, _ := strings.Cut(out, "\n")
	r.gitDir, r.common = gitplace.Resolve(r.git.Dir, own), gitplace.Resolve(r.git.Dir, common)
	return r, err
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
