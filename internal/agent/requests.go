package agent

import (
	"slices"

	"agentd/rpc"
)

func (in Accepted) apply(a *Agent) {
	m := &message{Message: in.Message}
	m.Shorten()
	a.queue.waiting = append(a.queue.waiting, m)
	a.record.State.Unseen = false
}

func (in Cancelled) apply(a *Agent) { a.settle(a.queue.find(in.ID), rpc.StatusCancelled, "") }

func (in Dismissed) apply(a *Agent) {
	m := a.queue.find(in.Message.ID)
	if m == nil {
		m = &message{Message: in.Message}
		m.Shorten()
	}
	m.Dismissed = true
	a.publishMessage(m, false)
}

func (in Edited) apply(a *Agent) {
	m := a.queue.find(in.Message.ID)
	m.Message = in.Message
	m.Shorten()
	Released{m.ID, in.By}.apply(a)
}

func (in Held) apply(a *Agent) {
	if m := a.queue.find(in.ID); !slices.Contains(m.editors, in.By) {
		m.editors = append(m.editors, in.By)
	}
}

func (in Released) apply(a *Agent) {
	for _, m := range a.queue.waiting {
		if in.ID == "" || in.ID == m.ID {
			m.editors = slices.DeleteFunc(m.editors, func(editor Editor) bool { return editor == in.By })
		}
	}
}

func (Seen) apply(a *Agent) { a.record.State.See() }

func (in Checked) apply(a *Agent) {
	stored := &a.record.State
	if in.Check.Due {
		// An earlier check's failure stands until the next turn begins.
		in.Check.Failure = stored.Check.Failure
	} else if in.Check.Failure != "" {
		stored.Unseen = true
	}
	stored.Check = in.Check
}

func (in Renamed) apply(a *Agent) { a.record.Name = in.Name }
