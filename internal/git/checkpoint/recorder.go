package checkpoint

import (
	"context"
	"errors"
	"os"
	"time"

	"agentd/internal/git"
)

// Snapshot is the files of a work tree at one moment.
type Snapshot struct {
	Tree string
	// ChangedAt is a time after which none of what it holds was changed.
	ChangedAt time.Time
}

// Recorder takes the snapshots of one work tree, one at a time. Between them it keeps its index,
// so that git reads only the files that have changed.
type Recorder struct {
	git git.Git
	// path is the file of its index.
	path string
	// busy is a lock on the fields below.
	busy chan struct{}

	index   *index
	latest  Snapshot
	beganAt time.Time
}

// NewRecorder returns a recorder for the work tree whose root is g.Dir. The file at indexPath is its own.
func NewRecorder(g git.Git, indexPath string) *Recorder {
	return &Recorder{git: quiet(g), path: indexPath, busy: make(chan struct{}, 1)}
}

// quiet keeps git from running hooks, from writing beside the real index, and from trusting a cache over the disk.
func quiet(g git.Git) git.Git {
	return g.Setting("core.hooksPath=/dev/null", "core.fsmonitor=", "core.splitIndex=false", "core.untrackedCache=false",
		"core.ignoreStat=false", "core.safecrlf=false", "index.skipHash=true")
}

var errIndexChanged = errors.New("git's index kept changing while the files were read")

// Take records the files as they are now.
func (r *Recorder) Take(ctx context.Context) (Snapshot, error) {
	askedAt := time.Now()
	select {
	case r.busy <- struct{}{}:
		defer func() { <-r.busy }()
	case <-ctx.Done():
		return Snapshot{}, ctx.Err()
	}
	if r.beganAt.After(askedAt) {
		// Another caller's snapshot began while this one waited.
		return r.latest, nil
	}
	// A file that goes while git reads it fails one try, and so does an object that a gc has pruned.
	const tries = 3
	var err error
	for try := 0; try < tries && ctx.Err() == nil; try++ {
		if err = r.try(ctx); err == nil {
			return r.latest, nil
		}
		r.index = nil
	}
	return Snapshot{}, err
}

func (r *Recorder) try(ctx context.Context) error {
	beganAt := time.Now()
	if _, err := os.Stat(r.path); err != nil || r.index == nil || r.index.outdated() {
		if r.index, err = copyIndex(ctx, r.git, r.path); err != nil {
			return err
		}
	}
	if err := r.index.update(ctx); err != nil {
		return err
	}
	if r.index.tree != r.latest.Tree {
		r.latest = Snapshot{Tree: r.index.tree, ChangedAt: r.index.changedAt}
	}
	r.beganAt = beganAt
	return nil
}

// Close removes the recorder's index, once no snapshot is being taken.
func (r *Recorder) Close() {
	r.busy <- struct{}{}
	defer func() { <-r.busy }()
	_ = os.Remove(r.path)
}
