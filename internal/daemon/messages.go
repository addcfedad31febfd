package daemon

import (
	"cmp"
	"errors"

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
	return d.runnerOf(id), err
}

func (d *daemon) continueQueue(_ *call, params rpc.AgentParams) (rpc.Agent, error) {
	return d.change(params.Agent, func(r *runner) error {
		if shown := r.shown(); !shown.Paused && shown.Status != rpc.AgentLimited {
			return nil
		}
		return r.commit("the change", func() error { return d.store.Unpause(r.id) }, agent.Continued{})
	})
}
