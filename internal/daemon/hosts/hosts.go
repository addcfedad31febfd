// Package hosts joins the daemons of other machines to this one, each through a command
// such as ssh. It mirrors their own agents as HOST/agent, never those that they mirror
// in turn, so machines may list each other.
package hosts

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"agentd/internal/config"
	"agentd/rpc"
)

// answerWithin is the longest that a list waits for any host.
const answerWithin = 500 * time.Millisecond

// Events are called one at a time for each host, with no lock of this package held.
type Events struct {
	// Agent gets an empty before for an agent that is new to this daemon.
	Agent   func(before, after *rpc.Agent)
	Removed func(id string)
	Message func(rpc.Message)
	Review  func(rpc.Review)
}

// Hosts is the set of other machines.
type Hosts struct {
	ctx    context.Context
	env    []string
	events Events
	ended  sync.WaitGroup

	mu    sync.Mutex
	links map[string]*link
}

// New returns an empty set, whose connections end with ctx. Env is the daemon's.
func New(ctx context.Context, env rpc.Env, events Events) *Hosts {
	return &Hosts{ctx: ctx, env: transportEnv(env), events: events, links: map[string]*link{}}
}

// Wait returns once ctx has ended and every connection's command has.
func (h *Hosts) Wait() { h.ended.Wait() }

// Configure connects to the hosts that are new or changed, and drops those that are gone.
func (h *Hosts) Configure(configured map[string]config.Host) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for name, l := range h.links {
		if !reflect.DeepEqual(configured[name], l.host) {
			l.stop()
		}
	}
	for name, host := range configured {
		old := h.links[name]
		if h.ctx.Err() != nil || (old != nil && old.ctx.Err() == nil) {
			continue
		}
		l := newLink(h, name, host)
		h.links[name] = l
		h.ended.Go(func() {
			if old != nil {
				// Its removals must come before the new link's agents.
				<-old.ended
			}
			l.run()
		})
	}
}

func (h *Hosts) live() []*link {
	h.mu.Lock()
	defer h.mu.Unlock()
	var links []*link
	for _, name := range slices.Sorted(maps.Keys(h.links)) {
		if l := h.links[name]; l.ctx.Err() == nil {
			links = append(links, l)
		}
	}
	return links
}

// List says how each host is.
func (h *Hosts) List() []rpc.Host {
	list := []rpc.Host{}
	for _, l := range h.live() {
		l.awaitFirstTry()
		list = append(list, l.status())
	}
	return list
}

// Agents returns the hosts' agents from the mirrors. For another window than the
// default it asks the hosts, and takes the mirror of any that is slow.
func (h *Hosts) Agents(params rpc.ListParams) []rpc.Agent {
	params.Filter, params.Local = "all", true
	return gather(h, func(ctx context.Context, l *link) []rpc.Agent {
		l.awaitFirstTry()
		var list rpc.AgentList
		if (!params.All && params.WindowMinutes == 0) || l.callNow(ctx, rpc.MethodAgentList, params, &list) != nil {
			return l.mirrored()
		}
		for i := range list.Agents {
			l.qualifyAgent(&list.Agents[i])
		}
		return list.Agents
	})
}

// Messages returns the messages of the hosts that answer in time.
func (h *Hosts) Messages(params rpc.MessageListParams) []rpc.Message {
	params.Local = true
	return gather(h, func(ctx context.Context, l *link) []rpc.Message {
		var list rpc.MessageList
		if l.callNow(ctx, rpc.MethodMessageList, params, &list) != nil {
			return nil
		}
		l.qualifyMessages(&list)
		return list.Messages
	})
}

// gather asks all hosts at once, so that a slow one delays no other.
func gather[T any](h *Hosts, ask func(context.Context, *link) []T) []T {
	links := h.live()
	ctx, cancel := context.WithTimeout(h.ctx, answerWithin)
	defer cancel()
	answers := make([][]T, len(links))
	var asking sync.WaitGroup
	for i, l := range links {
		asking.Go(func() { answers[i] = ask(ctx, l) })
	}
	asking.Wait()
	return slices.Concat(answers...)
}
