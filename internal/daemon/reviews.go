package daemon

import (
	"cmp"
	"slices"

	"agentd/internal/agent"
	"agentd/internal/review"
	"agentd/rpc"
	"agentd/store"
)

func (d *daemon) getReview(_ *call, params rpc.AgentParams) (rpc.Review, error) {
	return d.withReview(params.Agent, nil)
}

func (d *daemon) addComment(_ *call, params rpc.CommentParams) (rpc.Comment, error) {
	var id int
	shown, err := d.changeReview(params.Agent, func(stored *store.Review, root string) (err error) {
		if params.Path, err = worktreePath(root, params.Path); err == nil {
			id, err = review.Add(stored, root, params, now())
		}
		return err
	})
	return commentOf(shown, id), err
}

func (d *daemon) editComment(_ *call, params rpc.CommentEditParams) (rpc.Comment, error) {
	shown, err := d.changeReview(params.Agent, func(stored *store.Review, _ string) error {
		return review.Edit(stored, params.Comment, params.Text)
	})
	return commentOf(shown, params.Comment), err
}

func (d *daemon) deleteComment(_ *call, params rpc.CommentDeleteParams) (rpc.Review, error) {
	return d.changeReview(params.Agent, func(stored *store.Review, _ string) error { return review.Delete(stored, params.Comment) })
}

func (d *daemon) discardReview(_ *call, params rpc.AgentParams) (rpc.Review, error) {
	return d.changeReview(params.Agent, func(stored *store.Review, _ string) error {
		stored.Comments = nil
		return nil
	})
}

func (d *daemon) sendReview(c *call, params rpc.ReviewSendParams) (sent rpc.Message, err error) {
	_, err = d.withReview(params.Agent, func(r *runner, stored *store.Review) error {
		shown := r.shown()
		if len(stored.Comments) == 0 {
			return rpc.Errorf(rpc.CodeRefused, "noComments", "the review of %s has no comments; agentd comment %s PATH:LINE TEXT adds one", shown.Name, shown.Name)
		}
		var elsewhere string
		if root := r.reviewRoot(); root != shown.Cwd {
			elsewhere = root
		}
		text := review.Message(params.Text, review.Show(*stored, r.reviewRoot()), elsewhere)
		stored.Comments = nil
		if sent, err = r.enqueueReview(text, *stored, params.Through); err == nil {
			d.logFailure("counting changes", r.recount(c))
		}
		return err
	})
	return sent, err
}

// enqueueReview accepts a review's message. One write stores it, empties the review and moves the mark.
func (r *runner) enqueueReview(text string, left store.Review, through int) (sent rpc.Message, err error) {
	err = r.ask(func() (err error) {
		marked := r.marked(through)
		sent, err = r.enqueueWith(rpc.SendParams{Text: text}, func(m *store.Message) error { return r.d.store.SendReview(&marked, m, left) },
			agent.Reviewed{Through: marked.State.Review.Through})
		return err
	})
	return sent, err
}

func (d *daemon) acceptReview(c *call, params rpc.ReviewAcceptParams) (rpc.Agent, error) {
	r, _, err := d.checkpointed(c, params.Agent)
	if err != nil {
		return rpc.Agent{}, err
	}
	err = r.markReviewed(c, params.Through)
	return r.shown(), err
}

// changeReview stores what change makes of a review, unless it refuses.
func (d *daemon) changeReview(nameOrID string, change func(stored *store.Review, root string) error) (rpc.Review, error) {
	return d.withReview(nameOrID, func(r *runner, stored *store.Review) error {
		if err := change(stored, r.reviewRoot()); err != nil {
			return err
		}
		if err := r.write(func() error { return d.store.PutReview(r.id, *stored) }); err != nil {
			return notStored("the change to the review", err)
		}
		return nil
	})
}

// withReview lets act, if there is one, have an agent's review to itself. It then tells the subscribers how the review stands.
func (d *daemon) withReview(nameOrID string, act func(*runner, *store.Review) error) (rpc.Review, error) {
	r, err := d.managed(nameOrID)
	if err != nil {
		return rpc.Review{}, err
	}
	r.reviewing.Lock()
	defer r.reviewing.Unlock()
	stored, err := d.store.Review(r.id)
	if err == nil && act != nil {
		err = act(r, &stored)
	}
	if err != nil {
		return rpc.Review{}, err
	}
	shown := rpc.Review{Agent: r.id, Comments: review.Show(stored, r.reviewRoot())}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.agents[r.id] != nil {
		d.broadcastReview(shown)
	}
	return shown, nil
}

// reviewRoot is the folder that the paths of comments start from.
func (r *runner) reviewRoot() string {
	shown := r.shown()
	return cmp.Or(shown.Checkout, shown.Cwd)
}

func commentOf(shown rpc.Review, id int) (comment rpc.Comment) {
	if i := slices.IndexFunc(shown.Comments, func(c rpc.Comment) bool { return c.ID == id }); i >= 0 {
		comment = shown.Comments[i]
	}
	return comment
}
