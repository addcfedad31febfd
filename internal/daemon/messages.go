package daemon

import (
	"cmp"
	"errors"
	"maps"
	"time"

	"agentd/internal/agent"
	"agentd/rpc"
	"agentd/store"
)

func (d *daemon) send(_ *call, params rpc.SendParams) (sent rpc.Message, err error) {
	r, err := d.managed(params.Agent)
	if err != nil {
		return sent, err
	}
	err = r.ask(func() (err error) {
		sent, err = r.enqueue(params)
		return err
	})
	return sent, err
}

// enqueue accepts a message. When it returns without an error, the message is on disk.
func (r *runner) enqueue(params rpc.SendParams) (rpc.Message, error) {
	return r.enqueueWith(params, r.d.store.AddMessage)
}

// enqueueWith is enqueue for a message that add stores together with something else.
// The agent hears of that first, so that no step saves its state without it.
func (r *runner) enqueueWith(params rpc.SendParams, add func(*store.Message) error, stored ...agent.Input) (rpc.Message, error) {
	if params.Key != "" {
		latest := r.d.overlay(r)
		if earlier, err := r.d.store.MessageByKey(r.id, params.Key); !errors.Is(err, store.ErrNotFound) {
			return latest.preview(earlier), err
		}
	}
	params.When = cmp.Or(params.When, rpc.WhenReady)
	if err := cmp.Or(r.checkNotHandedOver(), r.agent.Admit(params)); err != nil {
		return rpc.Message{}, err
	}
	m := store.Message{Kind: r.shown().Kind, Message: rpc.Message{
		ID: newID("m-"), Agent: r.id, Text: params.Text, When: params.When, Command: params.Command,
		Key: params.Key, From: params.From, Status: rpc.StatusQueued, CreatedAt: now(),
	}}
	if err := r.setTime(&m.Message, params.At); err != nil {
		return rpc.Message{}, err
	}
	if err := r.commit("the message", func() error { return add(&m) }, append(stored, agent.Accepted{Message: m})...); err != nil {
		return rpc.Message{}, err
	}
	return r.previewOf(m.ID)
}

// previewOf returns a message of this agent as it now stands, with a long text cut.
func (r *runner) previewOf(id string) (rpc.Message, error) {
	if m, ok := r.agent.Unsettled(id); ok {
		return m.Message, nil
	}
	m, err := r.d.loadMessage(id)
	m.Shorten()
	m.Reply = ""
	return m.Message, err
}

// overlay is what the store does not know of messages. It must be taken before the store is
// read: a change that has left the overlay by then is in the store.
type overlay struct {
	runners map[string]*runner
	unsaved map[string]*store.Message
}

func (d *daemon) overlay(runners ...*runner) overlay {
	o := overlay{runners: map[string]*runner{}, unsaved: map[string]*store.Message{}}
	for _, r := range runners {
		o.runners[r.id] = r
		maps.Copy(o.unsaved, r.saver.unsaved())
	}
	return o
}

func (o overlay) on(stored store.Message) store.Message {
	if unsaved := o.unsaved[stored.ID]; unsaved != nil {
		text, truncated, reply := stored.Text, stored.Truncated, cmp.Or(unsaved.Reply, stored.Reply)
		stored = *unsaved
		stored.Text, stored.Truncated, stored.Reply = text, truncated, reply
	}
	if stored.HeldBy = ""; stored.Status == rpc.StatusQueued {
		// A message that has no hold yet is just being accepted, or is just going in.
		stored.HeldBy = rpc.HoldQueue
		if r := o.runners[stored.Agent]; r != nil {
			if hold, ok := r.holds.Load(stored.ID); ok {
				stored.HeldBy, _ = hold.(rpc.Hold)
			}
		}
	}
	return stored
}

func (o overlay) preview(stored store.Message) rpc.Message {
	m := o.on(stored).Message
	m.Reply = ""
	return m
}

func (d *daemon) listMessages(_ *call, params rpc.MessageListParams) (rpc.MessageList, error) {
	list := rpc.MessageList{Messages: []rpc.Message{}}
	var id string
	if params.Agent != "" {
		shown, err := d.find(params.Agent)
		if err != nil {
			return list, err
		}
		id = shown.ID
	} else if !params.Local {
		list.Messages = append(list.Messages, d.currentHosts().Messages(params)...)
	}
	latest := d.overlay(d.runners()...)
	history, err := d.store.History(id, params.Open)
	for _, stored := range history {
		list.Messages = append(list.Messages, latest.preview(stored))
	}
	return list, err
}

func (d *daemon) getMessage(_ *call, params rpc.MessageParams) (rpc.Message, error) {
	stored, err := d.loadMessage(params.ID)
	return stored.Message, err
}

// loadMessage returns a message as it now stands, with its whole text and its reply.
func (d *daemon) loadMessage(id string) (store.Message, error) {
	r, err := d.ownerOf(id)
	if err != nil {
		return store.Message{}, err
	}
	var latest overlay
	if r != nil {
		latest = d.overlay(r)
	}
	stored, err := d.store.Message(id)
	return latest.on(stored), err
}

// ownerOf returns the agent of a message, or nil if that has been removed.
func (d *daemon) ownerOf(message string) (*runner, error) {
	id, err := d.store.AgentOfMessage(message)
	if errors.Is(err, store.ErrNotFound) {
		err = rpc.Errorf(rpc.CodeNotFound, "noMessage", "there is no message %.40q; agentd messages NAME lists them", message)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.agents[id], err
}

func (d *daemon) continueQueue(_ *call, params rpc.AgentParams) (rpc.Agent, error) {
	return d.change(params.Agent, func(r *runner) error {
		if shown := r.shown(); !shown.Paused && shown.Status != rpc.AgentLimited {
			return nil
		}
		return r.commit("the change", func() error { return d.store.Unpause(r.id) }, agent.Continued{})
	})
}

func (d *daemon) waitForMessage(c *call, params rpc.MessageWaitParams) (rpc.Message, error) {
	goal := cmp.Or(params.For, "delivered")
	if goal != "delivered" && goal != "reply" {
		return rpc.Message{}, rpc.Errorf(rpc.CodeInvalidParams, "badGoal", "cannot wait for %.40q; use delivered or reply", goal)
	}
	limit, err := timeoutOf(params.TimeoutMs)
	if err != nil {
		return rpc.Message{}, err
	}
	r, err := d.ownerOf(params.ID)
	if r == nil {
		return d.getMessage(c, rpc.MessageParams{ID: params.ID})
	}
	var m store.Message
	var stranded bool
	began := time.Now()
	if err == nil {
		err = r.await(c, limit, func() (done bool) {
			var unsettled bool
			m, unsettled = r.agent.Unsettled(params.ID)
			snapshot := r.snapshot.Load()
			stranded = m.Status == rpc.StatusQueued && snapshot.Agent.Process == rpc.ProcessExited && !snapshot.Changing
			return !unsettled || stranded || (!m.Status.Pending() && (goal == "delivered" || m.Turn != rpc.TurnRunning))
		})
	}
	if heir, _ := d.ownerOf(params.ID); heir != nil && heir != r {
		// It has gone to another agent with a handoff.
		if limit > 0 {
			params.TimeoutMs = max(1, (limit - time.Since(began)).Milliseconds())
		}
		return d.waitForMessage(c, params)
	}
	switch shown := r.shown(); {
	case errors.Is(err, errTimedOut) && m.HeldBy != "":
		return rpc.Message{}, rpc.Errorf(rpc.CodeTimeout, "timeout", "timed out: message %s is held by %s", m.ID, m.HeldBy)
	case errors.Is(err, errTimedOut):
		return rpc.Message{}, rpc.Errorf(rpc.CodeTimeout, "timeout", "timed out: message %s is %s, and %s is %s", m.ID, m.Status, shown.Name, standing(&shown))
	case err != nil && rpc.AsError(err).Reason != "noAgent":
		return rpc.Message{}, err
	case stranded:
		return rpc.Message{}, rpc.Errorf(rpc.CodeFailed, "exited",
			"%s exited before message %s went in; it stays queued for agentd resume %s", shown.Name, m.ID, shown.Name)
	}
	return d.getMessage(c, rpc.MessageParams{ID: params.ID})
}
