package daemon

import (
	"cmp"
	"context"

	"agentd/holder"
	"agentd/internal/agent"
	"agentd/rpc"
	"agentd/store"
)

// amend runs a change to a message on its agent's goroutine, and returns the message as it then stands.
func (d *daemon) amend(id string, change func(r *runner, m store.Message) error) (amended rpc.Message, err error) {
	r, err := d.ownerOf(id)
	if err != nil {
		return amended, err
	}
	if r == nil {
		orphan, _ := d.loadMessage(id)
		return amended, tooLate(orphan)
	}
	var handedOver bool
	err = r.ask(func() error {
		m, err := d.loadMessage(id)
		if handedOver = err == nil && m.Agent != r.id; handedOver {
			return nil
		}
		if err == nil {
			err = change(r, m)
		}
		if err == nil {
			amended, err = r.previewOf(id)
		}
		return err
	})
	if handedOver {
		return d.amend(id, change)
	}
	return amended, err
}

func tooLate(m store.Message) error {
	return rpc.Errorf(rpc.CodeRefused, "tooLate", "it is too late: message %s is %s", m.ID, m.Status)
}

// cancelMessage withdraws a pending message, or dismisses a failed or unconfirmed one.
func (d *daemon) cancelMessage(c *call, params rpc.MessageParams) (rpc.Message, error) {
	if r, err := d.ownerOf(params.ID); err == nil && r == nil {
		return d.dismissOrphan(params.ID)
	}
	var withHolder *runner
	cancelled, err := d.amend(params.ID, func(r *runner, m store.Message) error {
		switch m.Status {
		case rpc.StatusSending:
			withHolder = r
			return nil
		case rpc.StatusQueued:
			return r.cancel(m)
		}
		return r.dismiss(m)
	})
	if withHolder == nil {
		return cancelled, err
	}
	c.Detach()
	withHolder.withdraw(c, params.ID)
	return d.amend(params.ID, func(r *runner, m store.Message) error {
		if m.Status == rpc.StatusCancelled {
			return nil
		}
		return r.cancel(m)
	})
}

func (r *runner) cancel(m store.Message) error {
	if m.Status != rpc.StatusQueued {
		return tooLate(m)
	}
	m.Status = rpc.StatusCancelled
	return r.commit("the cancellation", func() error { return r.d.store.CommitMessage(&m) }, agent.Cancelled{ID: m.ID})
}

// withdraw asks the holder to give a message back. The message's status tells how that went.
func (r *runner) withdraw(ctx context.Context, id string) {
	if r.await(ctx, 2*reconnectWithin, func() bool { return r.agent.CanWithdraw(id) }) == nil {
		_ = r.viaHolder(ctx, func(ctx context.Context, client *holder.Client) (holder.Report, error) {
			return client.Withdraw(ctx, id)
		})
	}
}

func (r *runner) dismiss(m store.Message) error {
	if m.Status == rpc.StatusDelivered {
		return tooLate(m)
	}
	m.Dismissed = true
	return r.commit("the change", func() error { return r.d.store.SaveMessage(&m) }, agent.Dismissed{Message: m})
}

// dismissOrphan dismisses a message whose agent has been removed.
func (d *daemon) dismissOrphan(id string) (rpc.Message, error) {
	m, err := d.loadMessage(id)
	if err != nil || m.Status == rpc.StatusDelivered {
		return rpc.Message{}, cmp.Or(err, tooLate(m))
	}
	m.Dismissed = true
	if err := d.store.SaveMessage(&m); err != nil {
		return rpc.Message{}, notStored("the change", err)
	}
	m.Shorten()
	return m.Message, nil
}

func (d *daemon) editMessage(c *call, params rpc.MessageEditParams) (rpc.Message, error) {
	return d.amend(params.ID, func(r *runner, m store.Message) error {
		if m.Status != rpc.StatusQueued {
			return tooLate(m)
		}
		m.Text, m.When = cmp.Or(params.Text, m.Text), cmp.Or(params.When, m.When)
		// To say when is to ask for this message, whatever became of the last turn.
		if params.When != "" || params.At != "" {
			m.Paused = false
			if err := r.setTime(&m.Message, params.At); err != nil {
				return err
			}
		}
		if err := agent.CheckMessage(r.snapshot.Load().CLI, rpc.SendParams{Text: m.Text, When: m.When, Command: m.Command}); err != nil {
			return err
		}
		return r.commit("the change", func() error { return d.store.EditMessage(&m) }, agent.Edited{Message: m, By: c.Conn})
	})
}

// holdMessage keeps a queued message from going in while a person edits it.
func (d *daemon) holdMessage(c *call, params rpc.MessageParams) (rpc.Message, error) {
	var text string
	held, err := d.amend(params.ID, func(r *runner, m store.Message) error {
		if m.Status != rpc.StatusQueued {
			return tooLate(m)
		}
		text = m.Text
		r.step(agent.Held{ID: m.ID, By: c.Conn})
		go func() {
			select {
			case <-c.Conn.Done():
				r.post(func() { r.step(agent.Released{ID: m.ID, By: c.Conn}) })
			case <-r.ended:
			}
		}()
		return nil
	})
	held.Text, held.Truncated = text, false
	return held, err
}

func (d *daemon) releaseMessage(c *call, params rpc.MessageParams) (rpc.Message, error) {
	return d.amend(params.ID, func(r *runner, m store.Message) error {
		r.step(agent.Released{ID: m.ID, By: c.Conn})
		return nil
	})
}
