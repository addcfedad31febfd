package daemon

import (
	"cmp"
	"maps"

	"agentd/rpc"
	"agentd/store"
)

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

// on returns a stored message with its unsaved changes, and with what holds it, which is never stored.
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

// preview is like on, but leaves out the reply.
func (o overlay) preview(stored store.Message) rpc.Message {
	m := o.on(stored).Message
	m.Reply = ""
	return m
}
