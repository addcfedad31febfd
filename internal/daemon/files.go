package daemon

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"agentd/internal/git"
	"agentd/internal/git/checkpoint"
	"agentd/internal/git/gitplace"
	"agentd/rpc"
	"agentd/store"
)

// fileContent gives editors the two sides of a diff, which they cannot read from another machine's disk.
func (d *daemon) fileContent(c *call, params rpc.FileParams) (rpc.Content, error) {
	r, err := d.managed(params.Agent)
	if err != nil {
		return rpc.Content{}, err
	}
	var data string
	limit := min(cmp.Or(params.MaxBytes, rpc.MaxContentBytes), rpc.MaxContentBytes)
	switch {
	case limit < 0:
		err = rpc.Errorf(rpc.CodeInvalidParams, "invalidParams", "maxBytes cannot be negative")
	case params.Blob != "":
		data, err = r.readBlobs(func(g git.Git) (string, error) { return checkpoint.BlobUpTo(c, g, params.Blob, limit) }, params.Blob)
	case params.Path != "":
		data, err = readInWorktree(r.shown().Cwd, params.Path, limit)
	default:
		err = rpc.Errorf(rpc.CodeInvalidParams, "noFile", "give a blob or a path")
	}
	if errors.Is(err, checkpoint.ErrTooLarge) {
		if limit < rpc.MaxContentBytes {
			err = fmt.Errorf("it has over %d bytes", limit)
		}
		err = rpc.Errorf(rpc.CodeRefused, "tooLarge", "%s cannot be given: %v", cmp.Or(params.Path, "the file"), err)
	}
	return rpc.ContentOf(data), err
}

func (d *daemon) compareSides(c *call, params rpc.CompareParams) (rpc.Content, error) {
	r, err := d.managed(params.Agent)
	if err != nil {
		return rpc.Content{}, err
	}
	compare := func(g git.Git) (string, error) { return checkpoint.Compare(c, g, params.OldBlob, params.NewBlob) }
	patch, err := r.readBlobs(compare, params.OldBlob, params.NewBlob)
	if errors.Is(err, checkpoint.ErrTooLarge) {
		err = rpc.Errorf(rpc.CodeRefused, "tooLarge", "the diff cannot be given: %v", err)
	}
	return rpc.ContentOf(patch), err
}

// readBlobs tries read in the repository that the agent is in, and then in those of its earlier turns.
func (r *runner) readBlobs(read func(git.Git) (string, error), ids ...string) (string, error) {
	for _, id := range ids {
		if (len(id) != 40 && len(id) != 64) || strings.Trim(id, "0123456789abcdef") != "" {
			return "", rpc.Errorf(rpc.CodeInvalidParams, "badBlob", "%.80q is not the oldBlob or newBlob of a diff", id)
		}
	}
	turns, err := r.d.store.Checkpoints(r.id, r.firstKeptTurn())
	if err != nil {
		return "", err
	}
	place, tried := gitplace.Of(r.shown().Cwd), map[string]bool{"": true}
	turns = append(turns, store.CheckpointRecord{Checkpoint: store.Checkpoint{Root: place.Checkout, Repository: place.Repository}})
	for _, turn := range slices.Backward(turns) {
		if tried[turn.Repository] {
			continue
		}
		tried[turn.Repository] = true
		g, err := r.d.gitOf(turn.Checkpoint)
		if err != nil {
			return "", err
		}
		if data, err := read(g); err == nil || errors.Is(err, checkpoint.ErrTooLarge) {
			return data, err
		}
	}
	return "", rpc.Errorf(rpc.CodeNotFound, "noFile", "the repository of %s has no file %s; ask for the diff again", r.shown().Name, strings.Join(ids, " or "))
}

// readInWorktree reads a file as git would: a link is the text of its target. No link leads it out of the work tree.
func readInWorktree(dir, path string, limit int) (string, error) {
	top := gitplace.Of(dir).Checkout
	if top == "" {
		return "", notInGit(dir)
	}
	path, err := worktreePath(top, path)
	if err != nil {
		return "", err
	}
	root, err := os.OpenRoot(top)
	if err != nil {
		return "", err
	}
	defer root.Close()
	switch info, err := root.Lstat(path); {
	case err != nil || info.Mode().Type()&^fs.ModeSymlink != 0:
		return "", rpc.Errorf(rpc.CodeNotFound, "noFile", "there is no file %.200q in %s", path, top)
	case !info.Mode().IsRegular():
		return root.Readlink(path)
	}
	// It may have become a pipe since.
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(data) > limit {
		return "", checkpoint.ErrTooLarge
	}
	return string(data), err
}
