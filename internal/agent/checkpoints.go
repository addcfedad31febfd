package agent

import (
	"cmp"
	"slices"
	"time"

	"agentd/holder"
	"agentd/store"
)

// CheckpointWithin is how long a message, or the news of a turn's end, waits for git.
const CheckpointWithin = 2 * time.Second

// shot is one snapshot of the files. It has its result from doneAt on.
type shot struct {
	FilesRecorded
	askedAt, doneAt time.Time
}

func (s *shot) done() bool { return !s.doneAt.IsZero() }

func (s *shot) late() bool { return s.doneAt.Sub(s.askedAt) > CheckpointWithin }

// checkpoints follows the snapshots at the starts and ends of turns.
type checkpoints struct {
	// pending are the snapshots that have no result yet. asked counts all of them, and gives each its id.
	pending []*shot
	asked   int
	// ahead is the first snapshot of the turn that the message on its way will start.
	// That message's offer waits here for it, until offerBy at the latest.
	ahead   *shot
	offer   *holder.Offer
	offerBy time.Time
	// open are the turns whose checkpoints may yet change, and lastEnd is the snapshot at the latest end.
	open    []*openTurn
	lastEnd *shot
	// closing is true while a turn's end is kept from clients until its last snapshot is done.
	// Once they know of the end, they may edit files and ask what the turn changed.
	closing bool
	// watching is true if the holder was connected at the last step. A turn that it tells of now has then only just begun or ended.
	watching bool
}

// openTurn is a turn whose checkpoint is not complete.
type openTurn struct {
	store.Checkpoint
	// saved is the checkpoint as it was last given to SaveCheckpoint.
	saved      store.Checkpoint
	start, end *shot
	// prepared is true if start was done before the turn began, or was judged by an earlier daemon.
	prepared bool
	// beganAt and endedAt are zero where no daemon saw them and no transcript tells.
	beganAt, endedAt time.Time
	// watched is true once this daemon has seen the turn run.
	watched bool
	// overtaken is true if end may have come too late, as after the next turn's start.
	overtaken bool
}

func (in FilesRecorded) apply(a *Agent) {
	c := &a.checkpoints
	if i := slices.IndexFunc(c.pending, func(s *shot) bool { return s.ID == in.ID }); i >= 0 {
		c.pending[i].FilesRecorded, c.pending[i].doneAt = in, a.stamp()
		c.pending = slices.Delete(c.pending, i, i+1)
	}
}

// CheckpointsSettled reports whether no turn waits for a snapshot.
func (a *Agent) CheckpointsSettled() bool {
	return !slices.ContainsFunc(a.checkpoints.open, func(t *openTurn) bool { return t.end != nil || t.Start == "" && t.Missing == "" })
}

// takeShot asks for a snapshot of the work tree that holds dir. Its result comes later, as FilesRecorded.
func (a *Agent) takeShot(dir string) *shot {
	c := &a.checkpoints
	c.asked++
	s := &shot{FilesRecorded: FilesRecorded{ID: c.asked}, askedAt: a.stamp()}
	c.pending = append(c.pending, s)
	a.emit(RecordFiles{ID: s.ID, Dir: dir})
	return s
}

// trackCheckpoints opens a checkpoint for each new turn, and completes those whose snapshots are done.
func (a *Agent) trackCheckpoints() {
	c, stored := &a.checkpoints, &a.record.State
	if stored.Latest.Number > stored.Checkpoint.Turn {
		a.openTurn()
	}
	for _, t := range c.open {
		if t.Turn == stored.Latest.Number {
			a.watchTurn(t)
		}
	}
	c.open = slices.DeleteFunc(c.open, a.updateCheckpoint)
	a.trackAhead()
	a.trackClosing()
	c.watching = a.link.connected
}

// openTurn gives a turn that has just been numbered its first snapshot.
func (a *Agent) openTurn() {
	c, stored := &a.checkpoints, &a.record.State
	t := &openTurn{Checkpoint: store.Checkpoint{Turn: stored.Latest.Number}}
	if c.watching {
		t.beganAt, t.watched = stored.Latest.StartedAt, true
	}
	switch {
	case c.ahead != nil && t.Turn == stored.Checkpoint.Turn+1:
		t.start, t.prepared = c.ahead, c.ahead.done()
	case c.lastEnd != nil && !c.lastEnd.done():
		// Git is still at the end of the turn before, and that snapshot serves both.
		t.start = c.lastEnd
	default:
		t.start = a.takeShot(a.dir())
	}
	// From is the turn's own start where that was seen. Counted from its snapshot, a turn that follows
	// another agent's at once would seem to overlap that one.
	t.From = stored.Latest.StartedAt
	if !c.watching {
		t.From = t.start.askedAt
	}
	for _, earlier := range c.open {
		if earlier.end == nil {
			// Its end was never seen, so it ends where this turn starts.
			earlier.end, earlier.endedAt, earlier.Until = t.start, cmp.Or(stored.Latest.RecordedAt, t.beganAt), a.stamp()
		}
		earlier.overtaken = true
	}
	c.ahead, c.closing, c.open, stored.Checkpoint = nil, false, append(c.open, t), t.Checkpoint
}

// watchTurn notes when the latest turn began and ended, and asks for its last snapshot.
func (a *Agent) watchTurn(t *openTurn) {
	c, latest := &a.checkpoints, &a.record.State.Latest
	if recordedAt := latest.RecordedAt; !recordedAt.IsZero() && (t.beganAt.IsZero() || !a.session.notBefore(recordedAt, t.beganAt)) {
		t.beganAt = recordedAt
	}
	if t.end == nil && latest.State.Ended() {
		// Without a first snapshot a last one is of no use, and the first stands in for it.
		t.end, t.Until, t.overtaken = t.start, cmp.Or(t.Until, a.stamp()), !t.watched || !c.watching
		if t.Missing == "" && t.start.Missing == "" {
			t.end = a.takeShot(cmp.Or(t.start.Root, a.dir()))
			c.lastEnd, c.closing = t.end, true
		}
		if !t.overtaken {
			t.endedAt = a.stamp()
		}
	}
	if recorded, ok := a.recordedTurn(); ok && t.end != nil && t.endedAt.IsZero() && recorded.State.Ended() {
		t.endedAt = recorded.EndedAt
	}
	t.watched = t.watched || a.link.connected && a.verdict.InTurn
}

// updateCheckpoint stores what is known of a turn's checkpoint, and reports whether that is all.
func (a *Agent) updateCheckpoint(t *openTurn) (complete bool) {
	if t.Missing == "" {
		a.takeStart(t)
	}
	// Only the transcript can tell when a turn ended that no daemon saw end.
	if t.Missing == "" && t.Start != "" && t.end != nil && t.end.done() && (!t.endedAt.IsZero() || a.firstReadIsOver()) {
		t.takeEnd()
	}
	if t.Checkpoint != t.saved {
		a.emit(SaveCheckpoint{t.Checkpoint})
		if t.Start != t.saved.Start || t.End != t.saved.End {
			a.emit(CountChanges{})
		}
		t.saved = t.Checkpoint
	}
	if t.Turn == a.record.State.Checkpoint.Turn {
		a.record.State.Checkpoint = t.Checkpoint
	}
	return t.end != nil && (t.Missing != "" || t.End != "")
}

// takeStart fills in a checkpoint's start from its first snapshot, or says why it has none.
func (a *Agent) takeStart(t *openTurn) {
	const tooLate = "the turn was over before git had recorded the files"
	start := t.start
	if !start.done() {
		if t.end != nil && a.passed(start.askedAt.Add(CheckpointWithin)) {
			t.Missing = tooLate
		}
		return
	}
	t.Root, t.Repository, t.Start, t.Missing = start.Root, start.Repository, start.Tree, start.Missing
	if t.prepared || t.Missing != "" {
		return
	}
	// The files' own times tell whether a tool can have been quicker than git.
	t.Approximate = start.late() || start.ChangedAt.After(t.beganAt)
	if t.Approximate && t.end != nil && t.end.askedAt.Before(start.doneAt) {
		t.Start, t.Missing, t.Approximate = "", tooLate, false
	}
}

// takeEnd fills in a checkpoint's end from its last snapshot, which is done.
func (t *openTurn) takeEnd() {
	switch end := t.end; {
	case end.Missing != "":
		t.Missing, t.Approximate = end.Missing, false
	case end.Root != t.Root:
		t.Missing, t.Approximate = "the agent moved to another work tree during the turn", false
	default:
		t.End = end.Tree
		mayBeLate := t.overtaken || end.late()
		changedSince := end.Tree != t.Start && end.ChangedAt.After(t.endedAt)
		t.Approximate = t.Approximate || mayBeLate && changedSince
	}
}
