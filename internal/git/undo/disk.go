package undo

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/internal/git"
)

// spot is what the disk has at a path.
type spot struct {
	Version
	// info is nil where there is nothing. A folder has one, and no Version.
	info fs.FileInfo
	// blocker is a file or link that stands where one of the path's folders would.
	blocker string
	// source is the file that has the contents.
	source string
}

// lookAt describes a path under root, and follows no link on the way. It leaves the ID empty.
func lookAt(root, path string) (s spot, err error) {
	for i := range len(path) {
		if path[i] != '/' {
			continue
		}
		switch info, err := os.Lstat(filepath.Join(root, path[:i])); {
		case errors.Is(err, fs.ErrNotExist):
			return s, nil
		case err != nil:
			return s, err
		case !info.IsDir():
			return spot{blocker: path[:i]}, nil
		}
	}
	s.source = filepath.Join(root, path)
	switch s.info, err = os.Lstat(s.source); {
	case errors.Is(err, fs.ErrNotExist):
		return spot{}, nil
	case err != nil:
		return spot{}, err
	case s.info.Mode().IsRegular():
		s.Mode = s.info.Mode().Perm()
	case s.info.Mode().Type() == fs.ModeSymlink:
		s.Mode = fs.ModeSymlink
	}
	return s, nil
}

// untouched reports whether a later look found the same file, with no sign of a write.
func (s spot) untouched(later spot) bool {
	if !s.exists() {
		return later.info == nil || later.info.IsDir()
	}
	return later.info != nil && os.SameFile(s.info, later.info) && s.info.Size() == later.info.Size() &&
		s.info.ModTime().Equal(later.info.ModTime()) && s.info.Mode() == later.info.Mode()
}

// survey looks at paths under root, and has git work out their ids.
func survey(ctx context.Context, g git.Git, root string, paths []string) (map[string]spot, error) {
	spots, names := map[string]spot{}, spelling{}
	var present []string
	var found []spot
	for _, path := range paths {
		s, err := lookAt(root, path)
		if err != nil {
			return nil, err
		}
		if s.info != nil && names.otherwise(root, path) {
			s = spot{}
		}
		if spots[path] = s; s.info != nil && (s.isLink() || s.info.Mode().IsRegular()) {
			present, found = append(present, path), append(found, s)
		}
	}
	ids, err := hashSpots(ctx, g, found)
	for i, id := range ids {
		found[i].ID = id
		spots[present[i]] = found[i]
	}
	return spots, err
}

// spelling has the names in each folder that has been read.
type spelling map[string]map[string]bool

// otherwise reports whether a path only leads to a file because the disk ignores case, as after "mv readme README".
func (s spelling) otherwise(root, path string) bool {
	for ; path != "."; path = filepath.Dir(path) {
		dir, name := filepath.Dir(path), filepath.Base(path)
		if s[dir] == nil {
			s[dir] = map[string]bool{}
			entries, _ := os.ReadDir(filepath.Join(root, dir))
			for _, entry := range entries {
				s[dir][entry.Name()] = true
			}
		}
		if s[dir][name] {
			continue
		}
		for other := range s[dir] {
			if strings.EqualFold(other, name) {
				return true
			}
		}
	}
	return false
}

// hashSpots returns the ids of the very bytes of files and links. The flag -w also stores them.
func hashSpots(ctx context.Context, g git.Git, spots []spot, flags ...string) ([]string, error) {
	var files []string
	for _, s := range spots {
		if !s.isLink() {
			files = append(files, s.source)
		}
	}
	flags = append(slices.Clip(flags), "--no-filters")
	fileIDs, err := hashFiles(ctx, g, files, flags...)
	if err != nil {
		return nil, err
	}
	ids := make([]string, len(spots))
	for i, s := range spots {
		if !s.isLink() {
			ids[i], fileIDs = fileIDs[0], fileIDs[1:]
			continue
		}
		// Given the link's path, git would read what it points to.
		target, err := os.Readlink(s.source)
		if err == nil {
			ids[i], err = g.Reading(target).Run(ctx, append([]string{"hash-object", "--stdin"}, flags...)...)
		}
		if err != nil {
			return nil, err
		}
	}
	return ids, nil
}

func hashFiles(ctx context.Context, g git.Git, paths []string, flags ...string) ([]string, error) {
	if len(paths) == 0 {
		return nil, nil
	}
	var input strings.Builder
	for _, path := range paths {
		// This command has no -z, but takes C's quotes.
		input.WriteByte('"')
		for _, c := range []byte(path) {
			if c < ' ' || c == '"' || c == '\\' {
				fmt.Fprintf(&input, `\%03o`, c)
			} else {
				input.WriteByte(c)
			}
		}
		input.WriteString("\"\n")
	}
	out, err := g.Reading(input.String()).Run(ctx, append([]string{"hash-object", "--stdin-paths"}, flags...)...)
	ids := strings.Fields(out)
	if err == nil && len(ids) != len(paths) {
		err = fmt.Errorf("git hashed %d of %d files", len(ids), len(paths))
	}
	return ids, err
}
