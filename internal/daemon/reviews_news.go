package daemon

import (
	"encoding/json"
	"maps"
	"slices"

	"agentd/rpc"
)

// refreshReview tells the subscribers if the lines of comments have moved. A client that asks gets any error.
func (r *runner) refreshReview() { _, _ = r.d.withReview(r.id, nil) }

// restoreReview has a new daemon learn of the comments. It also counts again where the last
// may have been killed between an undo, or a move of the mark, and the count that follows it.
func (r *runner) restoreReview() {
	r.refreshReview()
	state := r.snapshot.Load().Record.State.Review
	if undone, _ := r.d.store.LatestUndo(r.id); undone.Number > 0 || state.Inherits || (state.Through > 0 && state.Changes != nil && state.Changes.Files > 0) {
		r.recountInBackground()
	}
}

// refreshReviewsIn refreshes the reviews of a work tree whose files may have changed.
func (d *daemon) refreshReviewsIn(checkout string) {
	d.mu.Lock()
	var reviewed []*runner
	for id := range d.reviews {
		if r := d.agents[id]; r != nil && r.shown().Checkout == checkout {
			reviewed = append(reviewed, r)
		}
	}
	d.mu.Unlock()
	for _, r := range reviewed {
		r.refreshReview()
	}
}

// broadcastReview tells of a review if it has changed. The caller holds the lock.
func (d *daemon) broadcastReview(shown rpc.Review) {
	if slices.Equal(d.reviews[shown.Agent].Comments, shown.Comments) {
		return
	}
	if d.reviews[shown.Agent] = shown; len(shown.Comments) == 0 {
		delete(d.reviews, shown.Agent)
	}
	audience := audienceOf(shown.Agent)
	d.broadcast(rpc.MethodReviewDidChange, "review", shown, func(s *subscriber) bool { return s.reviews && audience(s) })
}

// tellReviews gives a new subscriber each review that has comments. The caller holds the lock.
func (d *daemon) tellReviews(s *subscriber) {
	if !s.reviews {
		return
	}
	for _, id := range slices.Sorted(maps.Keys(d.reviews)) {
		if encoded, err := json.Marshal(d.reviews[id]); err == nil && audienceOf(id)(s) {
			s.tell(notification{rpc.MethodReviewDidChange, map[string]json.RawMessage{"review": encoded}})
		}
	}
}
