package worktree

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/internal/git"
	"agentd/rpc"
)

// includeFile lists, in the syntax of .gitignore, the ignored files that a worktree is to get.
const includeFile = ".worktreeinclude"

// include copies the listed files from the checkout at source to the worktree at root. It replaces
// nothing, and copies only what git ignores there, so that no secret is ever committed.
func (g Git) include(ctx context.Context, source, root string) error {
	if info, err := os.Stat(filepath.Join(source, includeFile)); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	listed, err := g.in(source).run(ctx, "ls-files", "-z", "--others", "--ignored", "--exclude-from="+includeFile)
	if err != nil {
		return err
	}
	var asked strings.Builder
	for _, path := range git.Fields(listed) {
		// A nested repository is listed as a folder.
		if !strings.HasSuffix(path, "/") && isFree(root, path) {
			asked.WriteString("./" + path + "\x00") // A leading colon would be magic to git.
		}
	}
	var ignored strings.Builder
	const noneIgnored = 1
	if code, err := git.Git(g.in(root).reading(asked.String())).Stream(ctx, &ignored, "check-ignore", "-z", "--stdin"); err != nil && code != noneIgnored {
		return err
	}
	for _, path := range git.Fields(ignored.String()) {
		if err := errors.Join(ctx.Err(), copyFile(filepath.Join(source, path), filepath.Join(root, path))); err != nil {
			return rpc.Errorf(rpc.CodeFailed, "setupFailed", "no agent was started in %s, because a file of %s could not be copied: %v", root, includeFile, err)
		}
	}
	return nil
}

// isFree reports whether nothing is at a path under root, and only real folders lead there.
func isFree(root, path string) bool {
	parts := strings.Split(path, "/")
	for i := range parts {
		info, err := os.Lstat(filepath.Join(slices.Concat([]string{root}, parts[:i+1])...))
		if err != nil || !info.IsDir() {
			return errors.Is(err, fs.ErrNotExist)
		}
	}
	return false
}

// copyFile keeps a file's mode, and a link as a link.
func copyFile(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if target, err := os.Readlink(from); err == nil {
		return os.Symlink(target, to)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(copied, source)
	if err = errors.Join(err, copied.Close()); err != nil {
		_ = os.Remove(to) // The next try would take half a file for done.
	}
	return err
}
