package daemon

import (
	"cmp"
	"context"
	"slices"

	"agentd/internal/agent"
	"agentd/internal/git/checkpoint"
	"agentd/store"
)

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

// standingSince returns the turns after a mark that are not undone. It leaves out those that ran in another
// repository than the latest, since git cannot add them to it.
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
