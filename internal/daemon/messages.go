package daemon

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/holder"
	"agentd/rpc"
	"agentd/store"
)

const maxKeyBytes = 256

func (d *daemon) send(_ *call, params rpc.SendParams) (rpc.Message, error) {
	a, err := d.lockManaged(params.Agent)
	if err != nil {
		return rpc.Message{}, err
	}
	defer d.mu.Unlock()
	return d.enqueue(a, params)
}

// enqueue accepts a message. When it returns without an error, the message is on disk.
func (d *daemon) enqueue(a *agent, params rpc.SendParams) (rpc.Message, error) {
	if params.Key != "" {
		if earlier, err := d.store.MessageByKey(a.ID, params.Key); !errors.Is(err, store.ErrNotFound) {
			return d.upToDate(earlier).Message, err
		}
	}
	params.When = cmp.Or(params.When, rpc.WhenReady)
	if err := checkText(params.Text); err != nil {
		return rpc.Message{}, err
	}
	if err := a.checkRunning(); err != nil {
		return rpc.Message{}, err
	}
	if err := checkMessage(a.cli, params); err != nil {
		return rpc.Message{}, err
	}
	if a.queue.length() >= rpc.MaxQueued {
		return rpc.Message{}, rpc.Errorf(rpc.CodeRefused, "queueFull",
			"%s already has the limit of 1,000 queued messages; wait, or cancel some", a.Name)
	}
	m := &message{Message: store.Message{Kind: a.report.Kind, Message: rpc.Message{
		ID: newID("m-"), Agent: a.ID, Text: params.Text, When: params.When, Command: params.Command,
		Key: params.Key, Status: rpc.StatusQueued, CreatedAt: now(),
	}}}
	if err := d.store.AddMessage(&m.Message); err != nil {
		return rpc.Message{}, notStored("the message", err)
	}
	m.Shorten()
	a.queue.waiting = append(a.queue.waiting, m)
	a.State.Unseen = false
	d.refresh(a)
	return m.Message.Message, nil
}

func notStored(what string, err error) error {
	return rpc.Errorf(rpc.CodeFailed, "notStored", "%s was not accepted, because the store could not be written: %v", what, err)
}

func checkSize(text string) error {
	if len(text) > rpc.MaxMessageBytes {
		return rpc.Errorf(rpc.CodeInvalidParams, "messageTooLarge",
			"the text has %d bytes, over the limit of 1 MiB; put it in a file and name that", len(text))
	}
	return nil
}

func checkText(text string) error {
	if strings.TrimSpace(text) == "" {
		return rpc.Errorf(rpc.CodeInvalidParams, "emptyMessage", "the message is empty")
	}
	return checkSize(text)
}

// checkMessage refuses what this CLI could never be given.
func checkMessage(cli *aca.CLI, params rpc.SendParams) error {
	switch {
	case len(params.Key) > maxKeyBytes:
		return rpc.Errorf(rpc.CodeInvalidParams, "keyTooLong", "the key is over the limit of %d bytes", maxKeyBytes)
	case !slices.Contains([]rpc.When{rpc.WhenReady, rpc.WhenNow, rpc.WhenInterrupt}, params.When):
		return rpc.Errorf(rpc.CodeInvalidParams, "badWhen", "when is %.40q; use ready, now or interrupt", params.When)
	case params.When == rpc.WhenNow && !cli.Input.SendsInTurn:
		return rpc.Errorf(rpc.CodeRefused, "notInTurn",
			"%s cannot be sent to during a turn, because a dialog could open and take the Enter; use --when ready or interrupt", cli.Name)
	case params.When == rpc.WhenInterrupt && len(cli.Input.Interrupt) == 0:
		return rpc.Errorf(rpc.CodeRefused, "noInterrupt", "no interrupt key is known for %s; use --when ready", cli.Name)
	}
	_, err := holder.Compose(cli, params.Text, params.Command)
	return err
}

func (a *agent) checkRunning() error {
	switch a.report.Process {
	case rpc.ProcessExited:
		return rpc.Errorf(rpc.CodeRefused, "exited", "%s has exited; bring it back with agentd resume %s", a.Name, a.Name)
	case rpc.ProcessShell:
		return rpc.Errorf(rpc.CodeRefused, "shell", "%s is at a shell prompt, where text would run as a command; start an agent in it first", a.Name)
	}
	return nil
}

// upToDate adds what the store does not keep, or has not yet taken.
func (d *daemon) upToDate(stored store.Message) store.Message {
	_, live := d.unsettled(stored)
	if live == nil {
		return stored
	}
	latest := live.Message
	latest.Text, latest.Truncated, latest.Reply = stored.Text, stored.Truncated, stored.Reply
	return latest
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
	d.mu.Lock()
	defer d.mu.Unlock()
	history, err := d.store.History(id, params.Open)
	for _, stored := range history {
		list.Messages = append(list.Messages, d.upToDate(stored).Message)
	}
	return list, err
}

func (d *daemon) getMessage(_ *call, params rpc.MessageParams) (rpc.Message, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	stored, err := d.loadMessage(params.ID)
	return stored.Message, err
}

func (d *daemon) loadMessage(id string) (store.Message, error) {
	stored, err := d.store.Message(id)
	if errors.Is(err, store.ErrNotFound) {
		err = rpc.Errorf(rpc.CodeNotFound, "noMessage", "there is no message %.40q; agentd messages NAME lists them", id)
	}
	if _, live := d.unsettled(stored); live != nil {
		stored.Reply = live.reply
	}
	return d.upToDate(stored), err
}

// unsettled returns a stored message's agent and its live form, as far as they exist.
func (d *daemon) unsettled(stored store.Message) (*agent, *message) {
	if a := d.agents[stored.Agent]; a != nil {
		return a, a.queue.find(stored.ID)
	}
	return nil, nil
}

func (d *daemon) continueQueue(_ *call, params rpc.AgentParams) (rpc.Agent, error) {
	return d.change(params.Agent, func(a *agent) error {
		if !a.queue.paused() {
			return nil
		}
		if err := d.store.Unpause(a.ID); err != nil {
			return notStored("the change", err)
		}
		d.unpause(a)
		return nil
	})
}
