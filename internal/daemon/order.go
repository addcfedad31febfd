package daemon

import (
	"sync"
	"time"

	"agentd/rpc"
)

// connectionHeldFor is how long a request may hold up its connection. Nearly all are done by
// then, so that a read which follows a change sees it.
const connectionHeldFor = 250 * time.Millisecond

// lanes keeps one connection's requests about each agent in order, while those about others pass.
type lanes struct {
	mu sync.Mutex
	// last has, by agent name, a channel that closes when the latest request has taken effect.
	last map[string]chan struct{}
}

// enterLane returns once the connection's earlier requests about the same agent have taken effect.
// The caller must end with c.leaveLane.
func (d *daemon) enterLane(c *call) {
	// Request.Detach lets the connection read on, but this request keeps its place in its lane.
	timer := time.AfterFunc(connectionHeldFor, c.Request.Detach)
	c.leaveLane = func() { timer.Stop() }
	name, known := d.subjectOf(c)
	// Reading an agent's state waits for nothing but the agent's start.
	if name == "" || (known && c.Method == rpc.MethodAgentGet) {
		return
	}
	l, mine := c.lanes, make(chan struct{})
	l.mu.Lock()
	earlier := l.last[name]
	l.last[name] = mine
	l.mu.Unlock()
	c.leaveLane = sync.OnceFunc(func() {
		timer.Stop()
		close(mine)
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.last[name] == mine {
			delete(l.last, name)
		}
	})
	if earlier != nil {
		c.Request.Detach()
		<-earlier
	}
}

// subjectOf returns the name of the agent that a request is about, and whether there is such an agent yet.
func (d *daemon) subjectOf(c *call) (name string, known bool) {
	var params struct{ Agent, Name string }
	_ = c.Decode(&params) // The method itself reports bad params.
	if c.Method == rpc.MethodAgentStart {
		return params.Name, false
	}
	if r := d.runnerNamed(params.Agent); r != nil {
		return r.shown().Name, true
	}
	return params.Agent, false
}

// Detach lets all later requests go on, also those about the same agent. A request that waits calls it first.
func (c *call) Detach() {
	if c.leaveLane != nil {
		c.leaveLane()
	}
	c.Request.Detach()
}
