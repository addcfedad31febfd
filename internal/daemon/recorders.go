package daemon

import (
	"context"
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"agentd/internal/agent"
	"agentd/internal/git/checkpoint"
	"agentd/internal/git/gitplace"
	"agentd/rpc"
)

var errCheckpointsOff error = rpc.Errorf(rpc.CodeRefused, "checkpointsOff", "checkpoints are off: config.toml has checkpoints = false")

func notInGit(dir string) error {
	return rpc.Errorf(rpc.CodeRefused, "noRepository", "%s is not in a git work tree, and only there does agentd record files", dir)
}

// recordedPlace returns the place of a directory whose files can be recorded. It reads it anew, since an agent may have just run git init.
func (d *daemon) recordedPlace(dir string) (gitplace.Place, error) {
	place := gitplace.Of(dir)
	if place.Checkout == "" {
		return place, notInGit(dir)
	}
	if home, _ := filepath.EvalSymlinks(d.Env["HOME"]); home == place.Checkout {
		return place, rpc.Errorf(rpc.CodeRefused, "noRepository", "the work tree of %s is your home folder, whose private files agentd does not copy into git", dir)
	}
	return place, nil
}

// recorderKey names a recorder. It includes the path of git, so that one that is installed later is used.
type recorderKey struct{ root, program string }

// recorders has one recorder for each work tree that has an agent.
type recorders struct {
	// folder holds their indexes.
	folder string
	// work counts the runs of git in the background.
	work sync.WaitGroup

	mu     sync.Mutex
	byRoot map[recorderKey]*checkpoint.Recorder
}

func (d *daemon) openRecorders() {
	d.recorders = &recorders{folder: filepath.Join(d.Paths.State, "indexes"), byRoot: map[recorderKey]*checkpoint.Recorder{}}
	_ = os.RemoveAll(d.recorders.folder)
}

// close gives the gits that have been told to end a moment to do so.
func (rs *recorders) close() {
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		rs.work.Wait()
	}()
	_ = waitFor(context.Background(), time.Second, ended, nil)
	_ = os.RemoveAll(rs.folder)
}

// snapshotFiles records the files of a work tree as they are now.
func (d *daemon) snapshotFiles(ctx context.Context, root string) (checkpoint.Snapshot, error) {
	g, err := d.gitIn(root)
	if err != nil {
		return checkpoint.Snapshot{}, err
	}
	rs, key := d.recorders, recorderKey{root, g.Program}
	rs.mu.Lock()
	recorder := rs.byRoot[key]
	if recorder == nil {
		recorder = checkpoint.NewRecorder(g, filepath.Join(rs.folder, rand.Text()))
		rs.byRoot[key] = recorder
	}
	rs.mu.Unlock()
	return recorder.Take(ctx)
}

// closeUnusedRecorders frees the indexes of work trees that no agent is in any more.
func (d *daemon) closeUnusedRecorders() {
	runners, rs := d.runners(), d.recorders
	rs.mu.Lock()
	defer rs.mu.Unlock()
	for key, recorder := range rs.byRoot {
		if !slices.ContainsFunc(runners, func(r *runner) bool { return r.shown().Checkout == key.root }) {
			delete(rs.byRoot, key)
			go recorder.Close()
		}
	}
}

// recordFiles takes a snapshot beside the agent's goroutine. Where there can be none, it says so at once.
func (r *runner) recordFiles(e agent.RecordFiles) agent.Input {
	d, result := r.d, agent.FilesRecorded{ID: e.ID}
	if cfg, _ := d.settings.current(); !cfg.Checkpoints {
		result.Missing = errCheckpointsOff.Error()
		return result
	}
	place, err := d.recordedPlace(e.Dir)
	if err != nil {
		result.Missing = err.Error()
		return result
	}
	result.Root, result.Repository = place.Checkout, place.Repository
	d.inBackground(func(ctx context.Context) {
		taken, err := d.snapshotFiles(ctx, place.Checkout)
		if result.Tree, result.ChangedAt = taken.Tree, taken.ChangedAt; errors.Is(err, context.DeadlineExceeded) {
			result.Missing = "git took more than a minute to record the files"
		} else if err != nil {
			result.Missing = err.Error()
		}
		r.post(func() { r.step(result) })
	})
	return nil
}
