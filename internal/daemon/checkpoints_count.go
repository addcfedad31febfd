package daemon

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"agentd/internal/agent"
	"agentd/internal/conversation"
	"agentd/internal/git/checkpoint"
	"agentd/rpc"
	"agentd/store"
)

// counting is an agent's work on its checkpoints, which goes on beside its goroutine.
type counting struct {
	// busy is a lock on the counting and on the fields below. It is a channel so that a wait for it can be cancelled.
	busy chan struct{}
	// droppedThrough is the latest turn whose ref is known to be gone.
	// started is the latest turn whose first snapshot got a ref while the turn still ran.
	droppedThrough, started int
	// spans are those that were last to review, and changes is their count.
	spans   []checkpoint.Span
	changes rpc.Changes
	// toReview remembers the sum of the turns since the reviewed mark. It has a lock of its own, as has lister.
	toReview checkpoint.Composer
	lister   checkpoint.Lister
}

func (r *runner) uncounted(turn store.CheckpointRecord) bool {
	return turn.Whole() && turn.Changes == nil && turn.Turn >= r.firstKeptTurn()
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

// keep gives a turn's trees a ref, so that git does not collect them.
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

// countToReview counts what the turns after the reviewed mark have changed. It asks git only if those differ from last time.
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

// count adds up the files and lines that some spans of changes come to together.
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

// observedOverlap reports whether a session that agentd does not run was active in a turn's work tree during it.
func (r *runner) observedOverlap(turn store.Checkpoint) bool {
	own := r.shown()
	return slices.ContainsFunc(r.d.library.Observed(turn.From), func(session conversation.Observed) bool {
		other := r.d.placed(session)
		// Until the agent is bound, such a session may be its own.
		return other.Checkout == turn.Root && !other.Sidechain && other.LastActivity.After(turn.From) && (own.Transcript != nil || other.Kind != own.Kind)
	})
}
