package landing

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/internal/git"
	"agentd/internal/git/gitplace"
)

const (
	absentMode    = "000000"
	submoduleMode = "160000"
)

// entry is a file's mode and blob in one commit.
type entry struct{ mode, blob string }

// differing is a file that differs between two commits.
type differing struct {
	path     string
	from, to entry
}

// disturbed returns the files that differ between two commits and that, in g's checkout, are not as its HEAD has them.
func disturbed(ctx context.Context, g git.Git, from, to string) ([]differing, error) {
	out, err := g.Run(ctx, "diff-tree", "-r", "-z", "--no-renames", from, to, "--")
	if err != nil {
		return nil, err
	}
	var files []differing
	going := map[string]bool{}
	for fields := git.Fields(out); len(fields) >= 2; fields = fields[2:] {
		raw, err := git.ParseRaw(fields[0])
		if err != nil {
			return nil, err
		}
		files = append(files, differing{fields[1], entry{raw.OldMode, raw.OldID}, entry{raw.NewMode, raw.NewID}})
		if raw.NewMode == absentMode {
			going[strings.ToLower(fields[1])] = true
		}
	}
	changes, err := statusOf(ctx, g)
	dirty := map[string]bool{}
	for _, c := range changes {
		dirty[c.path] = true
	}
	return slices.DeleteFunc(files, func(f differing) bool {
		// The status leaves ignored files out. On macOS, a file that is renamed in letter case is found under both names.
		ignored := f.from.mode == absentMode && !going[strings.ToLower(f.path)] && isFile(g.Dir, f.path)
		return !dirty[f.path] && !ignored || f.from.mode == submoduleMode || f.to.mode == submoduleMode
	}), err
}

// isFile reports whether a file or a link is at a path under root, with no link on the way there.
func isFile(root, path string) bool {
	full := filepath.Join(root, path)
	info, err := os.Lstat(full)
	return err == nil && !info.IsDir() && gitplace.Resolve(root, filepath.Dir(path)) == filepath.Dir(full)
}

// putBack undoes a checkout from one commit to another that git has left half done, as on a full disk.
// Those files were clean when git began. It touches only those that are missing or that git has written
// in whole or in part, so all that it takes away is in git, and a later edit stays.
func putBack(ctx context.Context, g git.Git, from, to string) error {
	files, err := disturbed(ctx, g, from, to)
	if err != nil {
		return err
	}
	var entries, restored strings.Builder
	for _, f := range files {
		if !f.isGitsWork(ctx, g) {
			continue
		}
		entries.WriteString(f.from.mode + " " + f.from.blob + "\t" + f.path + "\x00")
		if f.from.mode != absentMode {
			restored.WriteString(f.path + "\x00")
		}
		// Removing comes first, since that makes room on the disk.
		if isFile(g.Dir, f.path) {
			if err := os.Remove(filepath.Join(g.Dir, f.path)); err != nil {
				return err
			}
		}
	}
	if entries.Len() == 0 {
		return nil
	}
	if _, err = g.Reading(entries.String()).Run(ctx, "update-index", "--replace", "-z", "--index-info"); err != nil {
		return err
	}
	for _, path := range git.Fields(restored.String()) {
		removeEmptyFolders(filepath.Join(g.Dir, path))
	}
	_, err = g.Reading(restored.String()).Run(ctx, "checkout-index", "--index", "-z", "--stdin")
	return err
}

// isGitsWork reports whether the file is missing, or holds the start of one of its two versions.
func (f differing) isGitsWork(ctx context.Context, g git.Git) bool {
	if !isFile(g.Dir, f.path) {
		return true
	}
	full := filepath.Join(g.Dir, f.path)
	link, err := os.Readlink(full)
	content := []byte(link)
	if err != nil {
		if content, err = os.ReadFile(full); err != nil {
			return errors.Is(err, fs.ErrNotExist)
		}
	}
	return slices.ContainsFunc([]entry{f.to, f.from}, func(version entry) bool {
		if version.mode == absentMode {
			return false
		}
		var whole bytes.Buffer
		_, err := g.Stream(ctx, &whole, "cat-file", "--filters", "--path="+f.path, version.blob)
		return err == nil && bytes.HasPrefix(whole.Bytes(), content)
	})
}

// removeEmptyFolders removes a tree of folders that holds no file.
func removeEmptyFolders(path string) {
	if info, err := os.Lstat(path); err != nil || !info.IsDir() {
		return
	}
	inner, _ := os.ReadDir(path)
	for _, folder := range inner {
		removeEmptyFolders(filepath.Join(path, folder.Name()))
	}
	_ = os.Remove(path)
}
