package daemon

import (
	"encoding/json"

	"agentd/internal/transcript"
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
}

// notification is one change. Its value is encoded once for all subscribers.
type notification struct {
	method, field string
	value         json.RawMessage
}

func (s *subscriber) tell(n notification) {
	if s.early != nil {
		s.early = append(s.early, n)
		return
	}
	s.seq++
	s.conn.Notify(n.method, map[string]any{"seq": s.seq, n.field: n.value})
}

func (d *daemon) subscribe(c *call, params rpc.SubscribeParams) (rpc.Subscription, error) {
	cfg, _ := d.settings.current()
	s := &subscriber{conn: c.Conn, early: []notification{}, local: params.Local, keepsOld: params.All || params.WindowMinutes > cfg.WindowMinutes}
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
	d.mu.Unlock()

	d.addClientRoots(c)
	agents, err := d.roster(rpc.ListParams{WindowMinutes: params.WindowMinutes, All: params.All, Local: params.Local})
	c.AfterReply(func() {
		d.mu.Lock()
		defer d.mu.Unlock()
		if err != nil {
			delete(d.subscribers, c.Conn)
			return
		}
		early := s.early
		s.early = nil
		for _, n := range early {
			s.tell(n)
		}
	})
	return rpc.Subscription{Agents: agents, Seq: s.seq}, err
}

func (d *daemon) broadcast(method, field string, value any, to func(*subscriber) bool) {
	if len(d.subscribers) == 0 {
		return
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		d.logFailure("encoding a notification", err)
		return
	}
	for _, s := range d.subscribers {
		if to(s) {
			s.tell(notification{method, field, encoded})
		}
	}
}

func everyone(*subscriber) bool { return true }

// broadcastAgent tells of an agent's change. Before is empty for one that is new to this daemon.
func (d *daemon) broadcastAgent(before, after *rpc.Agent) {
	d.broadcast(rpc.MethodAgentDidChange, "agent", after, audienceOf(after.ID))
	d.notifier.consider(before, after)
	d.wakeWaiters(after.ID)
}

func (d *daemon) broadcastRemoval(id string, to func(*subscriber) bool) {
	d.broadcast(rpc.MethodAgentDidRemove, "id", id, to)
	d.wakeWaiters(id)
}

func (d *daemon) broadcastMessage(m rpc.Message) {
	d.broadcast(rpc.MethodMessageDidChange, "message", m, audienceOf(m.ID))
}

func (d *daemon) observedChanged(session transcript.Observed) {
	after := d.placed(session)
	d.mu.Lock()
	defer d.mu.Unlock()
	before := d.observed[after.ID]
	d.observed[after.ID] = after
	d.broadcastAgent(&before, &after)
}

func (d *daemon) observedGone(id string) {
	_, onlyOld := d.library.Find(id)
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.observed, id)
	d.broadcastRemoval(id, func(s *subscriber) bool { return !onlyOld || !s.keepsOld })
}
