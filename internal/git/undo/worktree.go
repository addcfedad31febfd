package undo

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"agentd/internal/git"
	"agentd/internal/git/checkpoint"
)

// WorkTree is where an undo takes place.
type WorkTree struct {
	// Git runs in its root.
	Git git.Git
	// Scratch is a folder for passing files, outside the work tree.
	Scratch string
	// InUse are absolute folders that stay even when they become empty, since a program works there.
	InUse []string

	// beforeWrite lets a test stop, or make fail, each change to the disk.
	beforeWrite func() error
}

func (w WorkTree) root() string { return w.Git.Dir }

// git runs no hook, and has what it stores on disk before a file is replaced.
func (w WorkTree) git() git.Git { return w.Git.Plain().Setting("core.fsync=loose-object,reference") }

// bench is the passing files of one plan.
type bench struct {
	WorkTree
	dir   string
	names int
}

func (w WorkTree) newBench() (*bench, error) {
	if err := os.MkdirAll(w.Scratch, 0o700); err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp(w.Scratch, "")
	return &bench{WorkTree: w, dir: dir}, err
}

func (b *bench) close() { _ = os.RemoveAll(b.dir) }

func (b *bench) newPath() string {
	b.names++
	return filepath.Join(b.dir, strconv.Itoa(b.names))
}

func (b *bench) newFile(contents string) (string, error) {
	path := b.newPath()
	return path, os.WriteFile(path, []byte(contents), 0o600)
}

// index returns a git whose index has only these entries.
func (b *bench) index(ctx context.Context, entries map[string]checkpoint.Entry) (git.Git, error) {
	var input strings.Builder
	for path, entry := range entries {
		input.WriteString(entry.Mode + " " + entry.ID + "\t" + path + "\x00")
	}
	g := b.git().With("GIT_INDEX_FILE=" + b.newPath())
	if len(entries) == 0 {
		return g, nil
	}
	_, err := g.Reading(input.String()).Run(ctx, "update-index", "-z", "--index-info")
	return g, err
}

// checkOut writes entries into a new folder as git would into the work tree: with its filters, line ends and umask.
func (b *bench) checkOut(ctx context.Context, entries map[string]checkpoint.Entry) (dir string, err error) {
	dir = b.newPath()
	if err := os.Mkdir(dir, 0o700); err != nil || len(entries) == 0 {
		return dir, err
	}
	g, err := b.index(ctx, entries)
	if err == nil {
		_, err = g.Run(ctx, "checkout-index", "--all", "--prefix="+dir+"/")
	}
	return dir, err
}

// read returns the contents of a file, or those of a version that only git has.
func (b *bench) read(ctx context.Context, s spot) (string, error) {
	if s.source != "" {
		data, err := os.ReadFile(s.source)
		return string(data), err
	}
	var contents strings.Builder
	_, err := b.git().Stream(ctx, &contents, "cat-file", "blob", s.ID)
	return contents.String(), err
}
