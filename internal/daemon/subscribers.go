package daemon

import (
	"encoding/json"

	"agentd/internal/agent"
	"agentd/rpc"
)

// subscriber is a client that follows changes. Its connection drops it if it falls behind.
type subscriber struct {
	conn *rpc.Conn
	seq  uint64
	// early holds what happens before the client has its first list, and is nil after.
	early []notification
	// keepsOld is true if its window is wider than the one that the library keeps.
	keepsOld bool
	// local is true if it wants only this machine's agents.
	local bool
	// events is true if it asked for agent/event.
	events bool
	// reviews is true if it asked for review/didChange.
	reviews bool
	// asker is set for an agent, which hears only of its project.
	asker *asker
}

// notification is one change. Its fields are encoded once for all subscribers.
type notification struct {
	method string
	fields map[string]json.RawMessage
}

// tell numbers a notification and sends it, or keeps it until the client has its first list.
func (s *subscriber) tell(n notification) {
	if s.early != nil {
		s.early = append(s.early, n)
		return
	}
	s.seq++
	params := map[string]any{"seq": s.seq}
	for name, value := range n.fields {
		params[name] = value
	}
	s.conn.Notify(n.method, params)
}

func (d *daemon) subscribe(c *call, params rpc.SubscribeParams) (rpc.Subscription, error) {
	// Every refusal comes before an earlier subscription is replaced.
	if err := checkWindow(params.WindowMinutes); err != nil {
		return rpc.Subscription{}, err
	}
	cfg, _ := d.settings.current()
	s := &subscriber{
		conn: c.Conn, early: []notification{}, local: params.Local, events: params.Events, reviews: params.Reviews,
		asker: c.asker, keepsOld: params.All || params.WindowMinutes > cfg.WindowMinutes,
	}
	d.mu.Lock()
	if err := c.Err(); err != nil {
		// The client has left, and may already have been cleaned up after.
		d.mu.Unlock()
		return rpc.Subscription{}, err
	}
	if earlier := d.subscribers[c.Conn]; earlier != nil {
		s.seq = earlier.seq
	}
	d.subscribers[c.Conn] = s
	for id := range d.observed {
		d.tallyObserved(id)
	}
	d.tellReviews(s)
	d.mu.Unlock()

	d.addClientRoots(c)
	agents, err := d.roster(rpc.ListParams{WindowMinutes: params.WindowMinutes, All: params.All, Local: params.Local})
	c.AfterReply(func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		early := s.early
		s.early = nil
		for _, n := range early {
			s.tell(n)
		}
	})
	return rpc.Subscription{Agents: agents, Seq: s.seq}, err
}

// broadcast sends a notification with one field to some subscribers. Like every broadcast, it needs the lock held.
func (d *daemon) broadcast(method, field string, value any, to func(*subscriber) bool) {
	d.broadcastFields(method, map[string]any{field: value}, to)
}

func (d *daemon) broadcastFields(method string, fields map[string]any, to func(*subscriber) bool) {
	if len(d.subscribers) == 0 {
		return
	}
	n := notification{method, map[string]json.RawMessage{}}
	for name, value := range fields {
		encoded, err := json.Marshal(value)
		if err != nil {
			d.logFailure("encoding a notification", err)
			return
		}
		n.fields[name] = encoded
	}
	for _, s := range d.subscribers {
		if to(s) && (s.asker == nil || d.mayHear(s.asker, method, fields)) {
			s.tell(n)
		}
	}
}

func everyone(*subscriber) bool { return true }

// broadcastAgent tells of an agent's change. Before is empty for one that is new to this daemon.
func (d *daemon) broadcastAgent(before, after *rpc.Agent) {
	d.broadcast(rpc.MethodAgentDidChange, "agent", after, audienceOf(after.ID))
	if event := agent.EventOf(before, after); event != nil {
		audience := audienceOf(after.ID)
		d.broadcastFields(rpc.MethodAgentEvent, map[string]any{"type": event.Type, "text": event.Text, "agent": after},
			func(s *subscriber) bool { return s.events && audience(s) })
		d.notifier.tell(event)
	}
	d.wakeWaiters(after.ID)
}

func (d *daemon) broadcastRemoval(id string, to func(*subscriber) bool) {
	delete(d.reviews, id)
	d.broadcast(rpc.MethodAgentDidRemove, "id", id, to)
	d.wakeWaiters(id)
}

func (d *daemon) broadcastMessage(m rpc.Message) {
	d.broadcast(rpc.MethodMessageDidChange, "message", m, audienceOf(m.ID))
}
