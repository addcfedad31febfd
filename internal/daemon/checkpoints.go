package daemon

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"agentd/internal/agent"
	"agentd/internal/conversation"
	"agentd/internal/git"
	"agentd/internal/git/checkpoint"
	"agentd/internal/git/gitplace"
	"agentd/rpc"
	"agentd/store"
)

const (
	// keptTurns is how many turns of an agent keep their checkpoints.
	keptTurns = 200
	// keptAfterRemoval is how long a removed agent's refs stay.
	keptAfterRemoval = 7 * 24 * time.Hour
	// settledWithin is how long a request waits for a snapshot that is being taken.
	settledWithin = 10 * time.Second
)

// counting is an agent's work on its checkpoints, which goes on beside its goroutine.
type counting struct {
	// busy is a lock on the counting and on the fields below.
	busy chan struct{}
	// droppedThrough is the latest turn whose ref is known to be gone, and started the latest that has one for its start.
	droppedThrough, started int
	// spans are those that were last to review, and changes is their count.
	spans   []checkpoint.Span
	changes rpc.Changes
	// toReview remembers the sum of the turns since the reviewed mark. It has a lock of its own, as has lister.
	toReview checkpoint.Composer
	lister   checkpoint.Lister
}

// checkpointed returns an agent and its kept checkpoints, oldest first, or the reason why it can have none.
func (d *daemon) checkpointed(ctx context.Context, nameOrID string) (*runner, []store.CheckpointRecord, error) {
	r, err := d.managed(nameOrID)
	if err != nil {
		return nil, nil, err
	}
	if cfg, _ := d.settings.current(); !cfg.Checkpoints {
		return nil, nil, errCheckpointsOff
	}
	turns, err := r.settledCheckpoints(ctx, settledWithin, r.firstKeptTurn())
	if err == nil && !slices.ContainsFunc(turns, store.CheckpointRecord.Whole) {
		_, err = d.recordedPlace(r.shown().Cwd)
	}
	return r, turns, err
}

func (r *runner) firstKeptTurn() int { return max(1, r.shown().TurnNumber-keptTurns+1) }

// settledCheckpoints returns the checkpoints from a turn on, with their counts. It gives git only so long for those.
func (r *runner) settledCheckpoints(ctx context.Context, limit time.Duration, from int) ([]store.CheckpointRecord, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_ = r.await(ctx, 0, func() bool { return r.agent.CheckpointsSettled() })
	turns, err := r.checkpoints(from)
	if slices.ContainsFunc(turns, r.uncounted) && r.recount(ctx) == nil {
		return r.checkpoints(from)
	}
	return turns, err
}

func (r *runner) checkpoints(from int) ([]store.CheckpointRecord, error) {
	// A store that cannot be written only makes the list less than up to date.
	_ = r.saver.then(func() error { return nil })
	return r.d.store.Checkpoints(r.id, from)
}

func (r *runner) uncounted(turn store.CheckpointRecord) bool {
	return turn.Whole() && turn.Changes == nil && turn.Turn >= r.firstKeptTurn()
}

// checkpointOf returns the checkpoint of a turn, which has at least its start.
func checkpointOf(r *runner, turns []store.CheckpointRecord, number int) (turn store.CheckpointRecord, err error) {
	shown := r.shown()
	if number < 1 || number > shown.TurnNumber {
		return turn, rpc.Errorf(rpc.CodeNotFound, "noTurn", "%s has no turn %d; agentd turns lists them", shown.Name, number)
	}
	turn = findCheckpoint(turns, number)
	if why := r.whyMissing(turn); why != "" {
		return turn, rpc.Errorf(rpc.CodeRefused, "noCheckpoint", "turn %d of %s has no checkpoint: %s", number, shown.Name, why)
	}
	return turn, nil
}

func findCheckpoint(turns []store.CheckpointRecord, number int) (turn store.CheckpointRecord) {
	if i, found := slices.BinarySearchFunc(turns, number, func(t store.CheckpointRecord, n int) int { return t.Turn - n }); found {
		return turns[i]
	}
	turn.Turn, turn.Missing = number, "no daemon saw it run"
	return turn
}

// whyMissing says why a turn has no checkpoint. It is empty for one that has, or that runs and has its start.
func (r *runner) whyMissing(turn store.CheckpointRecord) string {
	switch {
	case turn.Turn < r.firstKeptTurn():
		return fmt.Sprintf("only the latest %d turns keep theirs", keptTurns)
	case turn.Missing == "" && (turn.Start == "" || turn.End == "" && !turn.Until.IsZero()):
		return "git has not finished recording the files"
	}
	return turn.Missing
}

// addCheckpoints tells each turn of a managed agent what it changed.
func (d *daemon) addCheckpoints(ctx context.Context, nameOrID string, summaries []rpc.TurnSummary) error {
	r, err := d.managed(nameOrID)
	if err != nil {
		return nil //nolint:nilerr // An observed session has turns, but no checkpoints.
	}
	turns, err := r.settledCheckpoints(ctx, agent.CheckpointWithin, 0)
	for i := range summaries {
		s := &summaries[i]
		turn := findCheckpoint(turns, s.Number)
		s.Changes, s.NoCheckpoint = turn.Changes, r.whyMissing(turn)
		s.Approximate, s.Shared, s.Undone = turn.Approximate, turn.Shared, turn.Undone.All
	}
	return err
}

// gitOf returns a git that has a checkpoint's trees, even if its work tree has gone.
func (d *daemon) gitOf(c store.Checkpoint) (git.Git, error) {
	g, err := d.gitIn(c.Root)
	if gitplace.Of(c.Root).Repository != c.Repository {
		g = g.At(c.Repository, "")
	}
	return g, err
}

// markReviewed moves the reviewed mark up to a turn, or with 0 to the latest that has ended. It never moves back.
func (r *runner) markReviewed(ctx context.Context, through int) error {
	err := r.ask(func() error {
		record := r.marked(through)
		return r.commit("the review", func() error { return r.d.store.PutAgent(&record) }, agent.Reviewed{Through: record.State.Review.Through})
	})
	if err == nil {
		r.d.logFailure("counting changes", r.recount(ctx))
	}
	return err
}

// marked returns the agent's record with the mark that markReviewed would give it. It runs on the agent's goroutine.
func (r *runner) marked(through int) store.Agent {
	ended, record := r.agent.LastEndedTurn(), r.agent.Record()
	record.State.Review.Through = max(min(cmp.Or(through, ended), ended), record.State.Review.Through)
	record.State.Review.Inherits = false
	return record
}

func (r *runner) recountInBackground() {
	r.d.inBackground(func(ctx context.Context) {
		if err := r.recount(ctx); !isClosed(r.ended) && r.d.ctx.Err() == nil {
			r.d.logFailure("counting changes", err)
		}
	})
}

// recount gives each checkpoint its ref and its counts, and the agent the count of what is to review.
// It works from the store, so it also finishes what a daemon that was killed left undone.
func (r *runner) recount(ctx context.Context) error {
	select {
	case r.counting.busy <- struct{}{}:
		defer func() { <-r.counting.busy }()
	case <-ctx.Done():
		return ctx.Err()
	}
	turns, err := r.checkpoints(r.firstKeptTurn())
	review := r.snapshot.Load().Record.State.Review
	counted := agent.ChangesCounted{Changes: review.Changes}
	var group errgroup.Group
	group.SetLimit(4)
	for _, turn := range turns {
		switch {
		case r.uncounted(turn):
			group.Go(func() error { return r.keepAndCount(ctx, turn) })
		case turn.Start != "" && turn.Until.IsZero() && turn.Turn > r.counting.started:
			r.counting.started = turn.Turn
			group.Go(func() error { return r.keep(ctx, turn, turn.Start) })
		}
		if turn.Whole() {
			counted.Through = turn.Turn
		}
	}
	if ended := slices.DeleteFunc(append(r.inherited(), turns...), func(t store.CheckpointRecord) bool { return !t.Whole() }); len(ended) > 0 {
		var changes rpc.Changes
		if changes, err = r.countToReview(ctx, ended, review.Through); err == nil {
			counted.Changes = &changes
		}
	}
	err = errors.Join(err, group.Wait())
	return errors.Join(err, r.tell(counted), r.dropOldRefs(ctx))
}

func (r *runner) keep(ctx context.Context, turn store.CheckpointRecord, trees ...string) error {
	g, err := r.d.gitOf(turn.Checkpoint)
	if err != nil {
		return err
	}
	return checkpoint.Keep(ctx, g, checkpoint.TurnRef(r.id, turn.Turn), fmt.Sprintf("agentd: checkpoint of turn %d of %s", turn.Turn, r.shown().Name), trees...)
}

func (r *runner) keepAndCount(ctx context.Context, turn store.CheckpointRecord) error {
	var keeping errgroup.Group
	keeping.Go(func() error { return r.keep(ctx, turn, turn.Start, turn.End) })
	changes, err := r.count(ctx, turn.Checkpoint, new(checkpoint.Composer), []checkpoint.Span{{From: turn.Start, To: turn.End}})
	if err = errors.Join(err, keeping.Wait()); err != nil {
		return err
	}
	return r.d.store.SaveChanges(r.id, turn.Turn, changes, turn.Shared || r.observedOverlap(turn.Checkpoint))
}

func (r *runner) countToReview(ctx context.Context, ended []store.CheckpointRecord, mark int) (rpc.Changes, error) {
	last, spans := &r.counting, spansOf(standingSince(ended, mark))
	if !slices.EqualFunc(spans, last.spans, checkpoint.Span.Equal) {
		changes, err := r.count(ctx, ended[len(ended)-1].Checkpoint, &last.toReview, spans)
		if err != nil {
			return changes, err
		}
		last.spans, last.changes = spans, changes
	}
	return last.changes, nil
}

func (r *runner) count(ctx context.Context, in store.Checkpoint, composer *checkpoint.Composer, spans []checkpoint.Span) (rpc.Changes, error) {
	g, err := r.d.gitOf(in)
	if err != nil || !slices.ContainsFunc(spans, func(s checkpoint.Span) bool { return s.From != s.To }) {
		return rpc.Changes{}, err
	}
	difference, err := composer.Compose(ctx, g, spans...)
	if err != nil {
		return rpc.Changes{}, err
	}
	files, err := r.counting.lister.Files(ctx, difference)
	return checkpoint.Total(files), err
}

// standingSince returns the turns after a mark that are not undone. Those in another repository than the latest cannot be added to it.
func standingSince(turns []store.CheckpointRecord, mark int) []store.CheckpointRecord {
	return slices.DeleteFunc(slices.Clone(turns), func(t store.CheckpointRecord) bool {
		return t.Turn <= mark || t.Undone.All || t.Repository != turns[len(turns)-1].Repository
	})
}

func spansOf(turns []store.CheckpointRecord) (spans []checkpoint.Span) {
	for _, turn := range turns {
		if turn.Start != turn.End {
			spans = append(spans, checkpoint.Span{From: turn.Start, To: turn.End, Without: turn.Undone.Paths})
		}
	}
	return spans
}

// observedOverlap reports whether a session that agentd does not run was active in a turn's work tree during it.
func (r *runner) observedOverlap(turn store.Checkpoint) bool {
	own := r.shown()
	return slices.ContainsFunc(r.d.library.Observed(turn.From), func(session conversation.Observed) bool {
		other := r.d.placed(session)
		// Until the agent is bound, such a session may be its own.
		return other.Checkout == turn.Root && !other.Sidechain && other.LastActivity.After(turn.From) && (own.Transcript != nil || other.Kind != own.Kind)
	})
}

// dropOldRefs deletes the refs of the turns that are no longer kept.
func (r *runner) dropOldRefs(ctx context.Context) error {
	through := r.firstKeptTurn() - 1
	if through <= r.counting.droppedThrough {
		return nil
	}
	// A new daemon looks a little way back, since the last may have been killed before it had dropped them.
	turns, err := r.d.store.Checkpoints(r.id, max(r.counting.droppedThrough+1, through-keptTurns))
	refs := map[string][]string{}
	for _, turn := range turns {
		if turn.Turn <= through {
			refs[turn.Repository] = append(refs[turn.Repository], checkpoint.TurnRef(r.id, turn.Turn))
		}
	}
	for repository, names := range refs {
		err = errors.Join(err, r.d.dropRefs(ctx, repository, names...))
	}
	if err == nil {
		r.counting.droppedThrough = through
	}
	return err
}

func (d *daemon) dropRefs(ctx context.Context, repository string, refs ...string) error {
	if _, err := os.Stat(repository); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	g, err := d.gitIn(repository)
	if err != nil {
		return err
	}
	return checkpoint.Drop(ctx, g.At(repository, ""), refs...)
}

// sweepCheckpoints starts the week of the agents that have been removed, and deletes the refs of those whose week is over.
func (d *daemon) sweepCheckpoints(ctx context.Context) {
	d.closeUnusedRecorders()
	abandoned, err := d.store.AbandonedCheckpoints(now(), keptAfterRemoval)
	d.logFailure("sweeping checkpoints", err)
	for _, a := range abandoned {
		if len(d.heirsOf(a.Agent)) > 0 {
			continue
		}
		if err = d.dropRefs(ctx, a.Repository, checkpoint.Refs(a.Agent)); err == nil {
			err = d.store.DeleteCheckpoints(a)
		}
		d.logFailure("sweeping checkpoints", err)
	}
}
