package undo

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"agentd/rpc"
)

// stagedPrefix starts the name of a file that waits beside its place.
const stagedPrefix = ".agentd-undo-"

// Apply makes all of a plan's changes, or none. Only if settled is false are some made, and left for Recover.
func (w WorkTree) Apply(ctx context.Context, p *Plan) (settled bool, err error) {
	written, err := w.write(ctx, p.Files, p.seen)
	if err == nil {
		return true, nil
	}
	seen, backErr := w.surveyFiles(ctx, written)
	if backErr == nil {
		_, backErr = w.rollBack(ctx, written, seen)
	}
	switch {
	case backErr != nil:
		return false, rpc.Errorf(rpc.CodeFailed, "halfWritten", "a file could not be written (%v), nor could the others be put back (%v)", err, backErr)
	case rpc.AsError(err).Reason == "changed":
		return true, err
	}
	return true, rpc.Errorf(rpc.CodeFailed, "notWritten", "a file could not be written, so it was rolled back and all files are as they were: %v", err)
}

// write first puts all new contents beside their places, so that a full disk stops it before
// anything has changed. Then it only removes and renames. It returns the files that it has changed.
func (w WorkTree) write(ctx context.Context, files []File, seen map[string]spot) (written []File, err error) {
	root, err := os.OpenRoot(w.root())
	if err != nil {
		return nil, err
	}
	defer func() { _ = root.Close() }()
	removals := slices.DeleteFunc(slices.Clone(files), func(f File) bool { return f.After.exists() })
	puts := slices.DeleteFunc(slices.Clone(files), func(f File) bool { return !f.After.exists() })
	staged, err := w.stage(ctx, root, puts)
	for i := 0; i < len(files) && err == nil; i++ {
		err = w.checkUntouched(files[i], seen)
	}
	for _, f := range slices.Concat(removals, puts) {
		if err == nil {
			err = w.replace(root, f, staged[f.Path], seen)
		}
		if err == nil {
			written = append(written, f)
		}
	}
	if err != nil {
		w.sweep(files)
	}
	return written, err
}

func (w WorkTree) step() error {
	if w.beforeWrite == nil {
		return nil
	}
	return w.beforeWrite()
}

// checkUntouched refuses a file that has changed since the plan. A namesake in another case that is about to go does not count.
func (w WorkTree) checkUntouched(f File, seen map[string]spot) error {
	path := string(f.Path)
	now, err := lookAt(w.root(), path)
	if err != nil || seen[path].untouched(now) {
		return err
	}
	if !f.Before.exists() && (spelling{}).otherwise(w.root(), path) {
		return nil
	}
	return errChanged(path)
}

// replace removes a file, or renames its staged successor into its place.
func (w WorkTree) replace(root *os.Root, f File, staged string, seen map[string]spot) error {
	path := string(f.Path)
	if err := w.step(); err != nil {
		return err
	}
	now, err := lookAt(w.root(), path)
	switch {
	case err != nil:
		return err
	case !seen[path].untouched(now) || now.blocker != "":
		return errChanged(path)
	case staged == "":
		if err := root.Remove(path); err != nil {
			return err
		}
		w.removeEmptyFolders(root, path)
		return nil
	case now.info != nil && now.info.IsDir():
		err = removeFolders(root, path)
	default:
		err = root.MkdirAll(filepath.Dir(path), 0o777)
	}
	if err != nil {
		return err
	}
	return root.Rename(staged, path)
}

// removeEmptyFolders goes up from a file that has gone, as git does.
func (w WorkTree) removeEmptyFolders(root *os.Root, path string) {
	for dir := filepath.Dir(path); dir != "." && !slices.Contains(w.InUse, filepath.Join(w.root(), dir)); dir = filepath.Dir(dir) {
		if root.Remove(dir) != nil {
			return
		}
	}
}

// removeFolders removes a folder that holds nothing but folders.
func removeFolders(root *os.Root, dir string) error {
	entries, _ := os.ReadDir(filepath.Join(root.Name(), dir))
	for _, entry := range entries {
		if entry.IsDir() {
			_ = removeFolders(root, filepath.Join(dir, entry.Name()))
		}
	}
	return root.Remove(dir)
}

// stage writes each file's new contents into the nearest of its folders that exists, and returns where.
func (w WorkTree) stage(ctx context.Context, root *os.Root, files []File) (map[Path]string, error) {
	staged := map[Path]string{}
	if len(files) == 0 {
		return staged, nil
	}
	var ids strings.Builder
	for _, f := range files {
		ids.WriteString(f.After.ID + "\n")
	}
	// Git gets a real pipe. One that Go copies from is cut off soon after git's exit, however slow the disk is.
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	var reading errgroup.Group
	reading.Go(func() error {
		defer writer.Close()
		_, err := w.git().Reading(ids.String()).Stream(ctx, writer, "cat-file", "--batch")
		return err
	})
	defer func() {
		_ = reader.Close()
		_ = reading.Wait()
	}()
	blobs := bufio.NewReader(reader)
	for i, f := range files {
		header, err := blobs.ReadString('\n')
		if err != nil {
			return nil, cmp.Or(reading.Wait(), err)
		}
		size, err := strconv.ParseInt(strings.TrimSpace(strings.TrimPrefix(header, f.After.ID+" blob ")), 10, 64)
		if err != nil {
			return nil, fmt.Errorf("the repository no longer has the contents of %q", f.Path)
		}
		staged[f.Path] = filepath.Join(w.foldersOf(f.Path)[0], stagedPrefix+strconv.Itoa(i))
		if err = w.step(); err == nil {
			err = create(root, staged[f.Path], f.After.Mode, blobs, size)
		}
		if err != nil {
			if cause, ok := errors.AsType[*fs.PathError](err); ok {
				err = cause.Err
			}
			return nil, fmt.Errorf("%s: %w", rpc.PrintablePath(string(f.Path)), err)
		}
		_, _ = blobs.Discard(1)
	}
	return staged, nil
}

func create(root *os.Root, path string, mode fs.FileMode, contents io.Reader, size int64) error {
	if mode == fs.ModeSymlink {
		var target strings.Builder
		if _, err := io.CopyN(&target, contents, size); err != nil {
			return err
		}
		return root.Symlink(target.String(), path)
	}
	file, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	// The umask must not change a file's own permissions. Some file systems have none to set.
	_ = file.Chmod(mode)
	if _, err = io.CopyN(file, contents, size); err == nil {
		err = file.Sync()
	}
	if closing := file.Close(); err == nil {
		err = closing
	}
	return err
}

// foldersOf returns those of a path's folders that exist and are behind no link, the deepest first and the root last.
func (w WorkTree) foldersOf(path Path) []string {
	folders := []string{"."}
	for i := range len(path) {
		if path[i] != '/' {
			continue
		}
		if info, err := os.Lstat(filepath.Join(w.root(), string(path[:i]))); err != nil || !info.IsDir() {
			break
		}
		folders = append(folders, string(path[:i]))
	}
	slices.Reverse(folders)
	return folders
}

// sweep removes what was staged for these files.
func (w WorkTree) sweep(files []File) {
	swept := map[string]bool{}
	for _, f := range files {
		for _, folder := range w.foldersOf(f.Path) {
			if swept[folder] {
				continue
			}
			swept[folder] = true
			entries, _ := os.ReadDir(filepath.Join(w.root(), folder))
			for _, entry := range entries {
				if strings.HasPrefix(entry.Name(), stagedPrefix) {
					_ = os.Remove(filepath.Join(w.root(), folder, entry.Name()))
				}
			}
		}
	}
}
