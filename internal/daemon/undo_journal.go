package daemon

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"agentd/internal/git/checkpoint"
	"agentd/internal/git/undo"
	"agentd/rpc"
	"agentd/store"
)

// recoverWithin is how long a starting daemon tries to settle interrupted undos. The agent's next undo tries again.
const recoverWithin = 30 * time.Second

func undoRef(agent string, number int) string {
	return checkpoint.Refs(agent) + "undo/" + strconv.Itoa(number)
}

func (d *daemon) undoScratch() string { return filepath.Join(d.Paths.State, "undo") }

func (d *daemon) undoTree(root string) (undo.WorkTree, error) {
	if _, err := os.Stat(root); err != nil {
		return undo.WorkTree{}, rpc.Errorf(rpc.CodeRefused, "noRepository", "the work tree cannot be reached: %v", err)
	}
	g, err := d.gitIn(root)
	tree := undo.WorkTree{Git: g, Scratch: d.undoScratch()}
	for _, r := range d.runners() {
		tree.InUse = append(tree.InUse, r.shown().Cwd)
	}
	return tree, err
}

// apply puts the files into git and the entry into the journal, and only then changes the files.
func (u *undoing) apply(plan *undo.Plan) error {
	r, d, entry := u.r, u.r.d, u.entry
	if old := entry.Number - store.KeptUndos; old > 0 {
		// This comes first, because no later undo would drop a ref that a killed daemon had left.
		d.logFailure("dropping an old undo", checkpoint.Drop(context.WithoutCancel(u), u.tree.Git, undoRef(r.id, old)))
	}
	subject := fmt.Sprintf("agentd %s of turn %d", verbOf(entry), entry.Turn)
	if err := checkpoint.Keep(u, u.tree.Git, undoRef(r.id, entry.Number), subject, plan.Before, plan.After); err != nil {
		return err
	}
	if err := r.write(func() error { return d.store.OpenUndo(entry) }); err != nil {
		return rpc.Errorf(rpc.CodeFailed, "notStored", "no file was changed, because the store could not be written: %v", err)
	}
	// A client that leaves must not leave the files half written.
	ctx := context.WithoutCancel(u)
	settled, err := u.tree.Apply(ctx, plan)
	if !settled {
		cause := rpc.AsError(err)
		return rpc.Errorf(cause.Code, cause.Reason, "%s; once that is mended, the same command first rolls this back", cause.Message)
	}
	entry.Finished = err == nil
	r.closeUndo(ctx, entry)
	return err
}

// closeUndo settles an entry, or has that done as soon as the store takes it, and tells clients what follows.
func (r *runner) closeUndo(ctx context.Context, entry store.Undo) {
	r.saver.add(write{key: "undo", do: func() error { return r.d.store.CloseUndo(entry) }})
	r.saver.catchUp()
	for _, changed := range append(r.d.heirsOf(r.id), r) {
		r.d.logFailure("counting changes", changed.recount(ctx))
	}
	r.d.refreshReviewsIn(entry.Root)
}

// settleUndos recovers an entry that is still open, and returns the agent's latest.
func (r *runner) settleUndos(ctx context.Context) (store.Undo, error) {
	if err := r.write(func() error { return nil }); err != nil {
		return store.Undo{}, rpc.Errorf(rpc.CodeFailed, "notStored", "no file was changed, because the store could not be written: %v", err)
	}
	open, err := r.d.store.OpenUndos()
	if err != nil {
		return store.Undo{}, err
	}
	for _, entry := range open {
		if entry.Agent != r.id {
			continue
		}
		if entry, err = r.d.recoverUndo(ctx, entry); err != nil {
			return entry, err
		}
		r.closeUndo(ctx, entry)
	}
	return r.d.store.LatestUndo(r.id)
}

// recoverUndos settles what the last daemon left half done, before any message can start a turn on such files.
func (d *daemon) recoverUndos() {
	_ = os.RemoveAll(d.undoScratch())
	open, err := d.store.OpenUndos()
	d.logFailure("reading the journal of undos", err)
	ctx, cancel := context.WithTimeout(d.ctx, recoverWithin)
	defer cancel()
	for _, entry := range open {
		if entry, err = d.recoverUndo(ctx, entry); err != nil {
			entry.Notice = err.Error()
		} else {
			d.logFailure("noting an undo", d.store.CloseUndo(entry))
		}
		d.problems = append(d.problems, entry.Notice)
	}
}

// recoverUndo settles the files of an open entry, and returns it as it is to be closed.
func (d *daemon) recoverUndo(ctx context.Context, entry store.Undo) (store.Undo, error) {
	what := fmt.Sprintf("%s of turn %d in %s was interrupted", verbOf(entry), entry.Turn, entry.Root)
	var files []undo.File
	var recovery undo.Recovery
	tree, err := d.undoTree(entry.Root)
	if err == nil {
		err = json.Unmarshal(entry.Files, &files)
	}
	if err == nil {
		recovery, err = tree.Recover(ctx, files)
	}
	if err != nil {
		return entry, rpc.Errorf(rpc.CodeFailed, "halfWritten", "the %s, and cannot be rolled back yet: %v; agentd %s tries again", what, err, verbOf(entry))
	}
	entry.Finished, entry.Notice = recovery.Finished, "An earlier "+what+", and has been rolled back."
	if entry.Finished {
		entry.Notice = "An earlier " + what + ", and has been finished."
	}
	if recovery.Edited != "" {
		entry.Notice += " These were changed meanwhile, and stay as they are: " + recovery.Edited + "."
	}
	d.Log.Info("settled an interrupted undo", "agent", entry.Agent, "turn", entry.Turn, "finished", entry.Finished)
	return entry, nil
}

// forgetNotice notes that a person has been told how an entry was settled.
func (d *daemon) forgetNotice(entry store.Undo) {
	d.logFailure("noting an undo", d.store.ClearUndoNotices(entry.Agent))
	d.mu.Lock()
	defer d.mu.Unlock()
	d.problems = slices.DeleteFunc(d.problems, func(problem string) bool { return problem == entry.Notice })
}
