package checkpoint

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"agentd/internal/git"
	"agentd/internal/git/gitplace"
)

// index is a copy of a work tree's real index, which update brings in step with the files.
type index struct {
	// real reads the real index, and own reads and writes the copy.
	real, own git.Git
	root      string
	// source is the real index as it was copied, and nil where there is none yet.
	source     fs.FileInfo
	sourcePath string
	// idLength is that of the repository's object ids, once it has been needed.
	idLength int

	// untracked, markers and gone are how the copy's paths differ from the real index's.
	untracked, gone map[string]bool
	markers         map[string]string
	// writtenAt is when git last wrote the copy.
	writtenAt time.Time
	// unsure is true if a file changed while git read it. Git may then have dropped one that is back.
	unsure    bool
	tree      string
	changedAt time.Time
}

func copyIndex(ctx context.Context, g git.Git, path string) (*index, error) {
	x := &index{
		real: g, own: g.With("GIT_INDEX_FILE=" + path), root: g.Dir, gone: map[string]bool{},
		sourcePath: filepath.Join(gitplace.GitDir(g.Dir), "index"),
	}
	// A git that was killed leaves its lock.
	_, _ = os.Remove(path+".lock"), os.Remove(path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	var err error
	if x.source, err = copyFile(x.sourcePath, path); errors.Is(err, fs.ErrNotExist) {
		return x, nil
	} else if err != nil {
		return nil, err
	}
	x.changedAt = x.source.ModTime()
	return x, x.unhide(ctx)
}

// copyFile keeps the modification time, by which git knows the entries whose stat data it cannot trust.
func copyFile(from, to string) (fs.FileInfo, error) {
	source, err := os.Open(from)
	if err != nil {
		return nil, err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return nil, err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	_, err = io.Copy(target, source)
	return info, errors.Join(err, target.Close(), os.Chtimes(to, info.ModTime(), info.ModTime()))
}

// unhide takes off the marks that make git overlook a file that is there. What a sparse checkout leaves out keeps its mark.
func (x *index) unhide(ctx context.Context) error {
	out, err := x.own.Run(ctx, "ls-files", "-v", "-z")
	if err != nil {
		return err
	}
	var assumed, skipped []string
	for _, line := range git.Fields(out) {
		tag, path, _ := strings.Cut(line, " ")
		if tag == "h" || tag == "s" {
			assumed = append(assumed, path)
		}
		if (tag == "S" || tag == "s") && x.exists(path) {
			skipped = append(skipped, path)
		}
	}
	if err := x.edit(ctx, assumed, "--no-assume-unchanged", "--stdin"); err != nil {
		return err
	}
	return x.edit(ctx, skipped, "--no-skip-worktree", "--stdin")
}

// edit gives git update-index a list, unless that is empty.
func (x *index) edit(ctx context.Context, lines []string, flags ...string) error {
	if len(lines) == 0 {
		return nil
	}
	_, err := x.own.Reading(strings.Join(lines, "\x00")+"\x00").Run(ctx, append([]string{"update-index", "-z"}, flags...)...)
	return err
}

// placed is an entry at its path. An empty one takes the path out.
type placed struct {
	path string
	Entry
}

// put sets entries whose ids are not those of objects, and so only lack their length.
func (x *index) put(ctx context.Context, entries []placed) error {
	if len(entries) > 0 && x.idLength == 0 {
		id, err := x.real.Run(ctx, "hash-object", "--stdin")
		if err != nil {
			return err
		}
		x.idLength = len(id)
	}
	lines := make([]string, len(entries))
	for i, e := range entries {
		lines[i] = cmp.Or(e.Mode, "0") + " " + e.ID + strings.Repeat("0", x.idLength-len(e.ID)) + "\t" + e.path
	}
	return x.edit(ctx, lines, "--index-info")
}

func (x *index) exists(path string) bool {
	info, err := os.Lstat(filepath.Join(x.root, path))
	return err == nil && !info.IsDir()
}

func (x *index) sourceChanged() bool {
	now, err := os.Stat(x.sourcePath)
	if err != nil || x.source == nil {
		return (err != nil) != (x.source == nil)
	}
	return !os.SameFile(now, x.source) || now.Size() != x.source.Size() || !now.ModTime().Equal(x.source.ModTime())
}

// outdated reports whether the copy has to be made again. A tracked file that has come back is in no list of git's.
func (x *index) outdated() bool {
	for path := range x.gone {
		if _, err := os.Lstat(filepath.Join(x.root, path)); err == nil {
			return true
		}
	}
	return x.unsure || x.sourceChanged()
}

// scan asks git for the untracked paths, and for pairs of a status and a path whose file differs from the copy.
func (x *index) scan(ctx context.Context) (untracked, differing []string, err error) {
	var group errgroup.Group
	list := func(into *[]string, g git.Git, args ...string) {
		group.Go(func() error {
			out, err := g.Run(ctx, args...)
			*into = git.Fields(out)
			return err
		})
	}
	list(&untracked, x.real, "ls-files", "--others", "--exclude-standard", "-z")
	list(&differing, x.own, "diff-files", "--name-status", "--ignore-submodules=dirty", "-z")
	if x.tree != "" {
		// No ref may hold the last tree, so a gc may have taken it.
		list(new([]string), x.real, "cat-file", "-e", x.tree)
	}
	if err = group.Wait(); err == nil && x.sourceChanged() {
		err = errIndexChanged
	}
	return untracked, differing, err
}

// update brings the copy in step with the files, and sets tree.
func (x *index) update(ctx context.Context) error {
	others, differing, err := x.scan(ctx)
	if err != nil {
		return err
	}
	entries, files := x.plan(others, differing)
	if x.tree != "" && len(entries)+len(files) == 0 && !x.racy() {
		return nil
	}
	if err := x.put(ctx, entries); err != nil {
		return err
	}
	x.writtenAt = time.Now()
	if len(files) > 0 {
		err = x.edit(ctx, files, "--add", "--remove", "--replace", "--stdin")
	} else if x.tree != "" && len(entries) == 0 {
		_, err = x.own.Run(ctx, "update-index", "--force-write-index")
	}
	if err == nil {
		x.tree, err = x.own.Run(ctx, "write-tree")
	}
	// The clock that stamps files lags by up to a tick.
	const tick = 10 * time.Millisecond
	for _, path := range files {
		if at, there := x.noteChange(path); !there || at.After(x.writtenAt.Add(-tick)) {
			x.unsure = true
		}
	}
	return err
}

// racy reports whether writing the copy would save work. Git reads every file that is no older
// than its index, to the second, and after a checkout that may be all of them.
func (x *index) racy() bool {
	if x.source == nil {
		return false
	}
	safeFrom := x.source.ModTime().Add(time.Second)
	return x.writtenAt.Before(safeFrom) && time.Now().After(safeFrom)
}

// plan returns the entries to set or remove, and the files that git is to read.
func (x *index) plan(others, differing []string) (entries []placed, files []string) {
	untracked, markers := selectFiles(x.root, others)
	remove := func(path string) {
		entries = append(entries, placed{path: path})
		x.noteChange(path)
	}
	for path := range x.untracked {
		if !untracked[path] {
			remove(path)
		}
	}
	for path := range x.markers {
		if markers[path] == "" {
			remove(path)
		}
	}
	for i := 0; i+1 < len(differing); i += 2 {
		switch status, path := differing[i], differing[i+1]; {
		case x.markers[path] != "" || x.untracked[path] && !untracked[path]:
		case status == "D" || isSpecial(filepath.Join(x.root, path)):
			x.gone[path] = true
			remove(path)
		default:
			files = append(files, path)
		}
	}
	for path := range untracked {
		if !x.untracked[path] {
			files = append(files, path)
		}
	}
	for path, id := range markers {
		if x.markers[path] != id {
			entries = append(entries, placed{path, Entry{modeSubmodule, id}})
			x.noteChange(path)
		}
	}
	x.untracked, x.markers = untracked, markers
	return entries, files
}

// isSpecial is true of a pipe, socket or device, which git cannot store.
func isSpecial(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().Type()&^(fs.ModeDir|fs.ModeSymlink) != 0
}

// noteChange takes the time at which a path last changed. For one that has gone, its folder tells.
func (x *index) noteChange(path string) (at time.Time, there bool) {
	var stat unix.Stat_t
	for there = true; unix.Lstat(filepath.Join(x.root, path), &stat) != nil && path != "."; there = false {
		path = filepath.Dir(path)
	}
	if at = time.Unix(stat.Ctim.Unix()); at.After(x.changedAt) {
		x.changedAt = at
	}
	return at, there
}
