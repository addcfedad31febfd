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
	// pending have no result yet, and asked counts all.
	pending []*shot
	asked   int
	// ahead is for the turn that the message on its way will start. Offer waits for it until offerBy.
	ahead   *shot
	offer   *holder.Offer
	offerBy time.Time
	// open are the turns whose checkpoints may yet change, and lastEnd is the snapshot at the latest end.
	open    []*openTurn
	lastEnd *shot
	// closing is true while clients are not told of a turn's end. Once told, they may edit files and ask what it changed.
	closing bool
	// watching is true if the holder was connected at the last step, so that what it tells now is new.
	watching bool
}

// openTurn is a turn whose checkpoint is not complete.
type openTurn struct {
	store.Checkpoint
	saved      store.Checkpoint
	start, end *shot
	// prepared is true if start was done before the turn began, or was judged by an earlier daemon.
	prepared bool
	// beganAt and endedAt are zero where no daemon saw them and no transcript tells. Watched is true once the turn was seen to run.
	beganAt, endedAt time.Time
	watched          bool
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

func (a *Agent) takeShot(dir string) *shot {
	c := &a.checkpoints
	c.asked++
	s := &shot{FilesRecorded: FilesRecorded{ID: c.asked}, askedAt: a.stamp()}
	c.pending = append(c.pending, s)
	a.emit(RecordFiles{ID: s.ID, Dir: dir})
	return s
}

// restoreCheckpoints takes up what an earlier daemon had stored of the latest turn and the next.
func (a *Agent) restoreCheckpoints() {
	c, stored := &a.checkpoints, &a.record.State
	restore := func(from store.Checkpoint) *shot {
		result := FilesRecorded{Root: from.Root, Repository: from.Repository, Tree: from.Start, Missing: from.Missing}
		if from.Start == "" && from.Missing == "" {
			result.Missing = "the daemon stopped before git had recorded the files"
		}
		return &shot{result, from.From, a.stamp()}
	}
	if stored.NextCheckpoint.Start != "" {
		c.ahead = restore(stored.NextCheckpoint)
	}
	switch latest := stored.Checkpoint; {
	case latest.Turn != 0 && (latest.Until.IsZero() || latest.End == "" && latest.Missing == ""):
		c.open = []*openTurn{{Checkpoint: latest, saved: latest, start: restore(latest), prepared: true}}
	case latest.Whole() && stored.Review.Counted < latest.Turn:
		a.emit(CountChanges{})
	}
}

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
		t.start = c.lastEnd
	default:
		t.start = a.takeShot(a.dir())
	}
	// A turn that follows another agent's at once does not overlap it for the time that git took.
	t.From = stored.Latest.StartedAt
	if !c.watching {
		t.From = t.start.askedAt
	}
	for _, earlier := range c.open {
		if earlier.end == nil {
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
	if t.Missing == "" && t.Start != "" && t.end != nil && t.end.done() && (!t.endedAt.IsZero() || a.passed(a.session.readBy)) {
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

func (t *openTurn) takeEnd() {
	switch end := t.end; {
	case end.Missing != "":
		t.Missing, t.Approximate = end.Missing, false
	case end.Root != t.Root:
		t.Missing, t.Approximate = "the agent moved to another work tree during the turn", false
	default:
		t.End = end.Tree
		t.Approximate = t.Approximate || (t.overtaken || end.late()) && end.Tree != t.Start && end.ChangedAt.After(t.endedAt)
	}
}
