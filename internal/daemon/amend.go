package daemon

import (
	"cmp"

	"agentd/rpc"
	"agentd/store"
)

// cancelMessage withdraws a pending message, or dismisses a failed or unconfirmed one.
func (d *daemon) cancelMessage(c *call, params rpc.MessageParams) (rpc.Message, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	stored, err := d.loadMessage(params.ID)
	if err != nil {
		return rpc.Message{}, err
	}
	a, m := d.unsettled(stored)
	if m == nil || !m.Status.Pending() {
		return d.dismiss(stored)
	}
	if m.Status == rpc.StatusSending {
		c.Detach()
		d.withdraw(c, a, m)
	}
	if m.Status == rpc.StatusQueued {
		cancelled := m.Message
		cancelled.Status = rpc.StatusCancelled
		if err := d.store.CommitMessage(&cancelled); err != nil {
			return rpc.Message{}, notStored("the cancellation", err)
		}
		d.settle(a, m, rpc.StatusCancelled, "")
		d.refresh(a)
	}
	if m.Status != rpc.StatusCancelled {
		return rpc.Message{}, tooLate(m.Message)
	}
	return m.Message.Message, nil
}

// withdraw asks the holder to give a message back. It lets go of the lock meanwhile.
func (d *daemon) withdraw(c *call, a *agent, m *message) {
	// A connection that has broken is made again within lastRetryAfter.
	reachable := func() bool { return a.queue.sending != m || (!a.queue.offering && a.client() != nil) }
	if d.await(c, a.ID, 2*lastRetryAfter, reachable) != nil {
		return
	}
	to, client := a.link, a.client()
	if client == nil || a.queue.sending != m {
		return
	}
	d.mu.Unlock()
	report, _ := client.Withdraw(c, m.ID)
	d.mu.Lock()
	d.takeReport(a, to, report)
}

func (d *daemon) dismiss(stored store.Message) (rpc.Message, error) {
	if stored.Status == rpc.StatusDelivered {
		return rpc.Message{}, tooLate(stored)
	}
	stored.Dismissed = true
	if err := d.store.SaveMessage(&stored); err != nil {
		return rpc.Message{}, notStored("the change", err)
	}
	if _, m := d.unsettled(stored); m != nil {
		m.Dismissed = true
	}
	stored.Shorten()
	d.broadcastMessage(stored.Message)
	return stored.Message, nil
}

func tooLate(m store.Message) error {
	return rpc.Errorf(rpc.CodeRefused, "tooLate", "it is too late: message %s is %s", m.ID, m.Status)
}

func (d *daemon) editMessage(c *call, params rpc.MessageEditParams) (rpc.Message, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	edited, err := d.loadMessage(params.ID)
	if err != nil {
		return rpc.Message{}, err
	}
	a, m := d.unsettled(edited)
	if m == nil || m.Status != rpc.StatusQueued {
		return rpc.Message{}, tooLate(edited)
	}
	edited.Text, edited.When = cmp.Or(params.Text, edited.Text), cmp.Or(params.When, edited.When)
	// To say when is to ask for this message, whatever became of the last turn.
	edited.Paused = edited.Paused && params.When == ""
	if err := checkText(edited.Text); err != nil {
		return rpc.Message{}, err
	}
	if err := checkMessage(a.cli, rpc.SendParams{Text: edited.Text, When: edited.When, Command: edited.Command}); err != nil {
		return rpc.Message{}, err
	}
	if err := d.store.EditMessage(&edited); err != nil {
		return rpc.Message{}, notStored("the change", err)
	}
	edited.Shorten()
	m.Message = edited
	m.release(c.Conn)
	d.refresh(a)
	d.showMessage(m)
	return m.Message.Message, nil
}

func (d *daemon) retryMessage(_ *call, params rpc.MessageEditParams) (rpc.Message, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	old, err := d.loadMessage(params.ID)
	if err != nil {
		return rpc.Message{}, err
	}
	a := d.agents[old.Agent]
	switch {
	case a == nil:
		return rpc.Message{}, noAgent(old.Agent)
	case old.Status.Pending() || old.Status == rpc.StatusDelivered:
		return rpc.Message{}, rpc.Errorf(rpc.CodeRefused, "notRetriable",
			"message %s is %s; only a failed, cancelled or unconfirmed one can be retried", old.ID, old.Status)
	}
	// The key makes a second click on "retry" harmless.
	retry, err := d.enqueue(a, rpc.SendParams{
		Text: cmp.Or(params.Text, old.Text), When: cmp.Or(params.When, old.When), Command: old.Command, Key: "retry:" + old.ID,
	})
	if err == nil {
		// The retry is on disk and will go in, so this failure must not read as its own.
		_, undismissed := d.dismiss(old)
		d.logFailure("dismissing a retried message", undismissed)
	}
	return retry, err
}
