package top

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client"
	"agentd/internal/system/home"
	"agentd/rpc"
)

// feed follows the daemon. It gathers changes until the dashboard asks, so neither a burst
// nor a long attach holds the daemon up.
type feed struct {
	stop    context.CancelFunc
	changed chan struct{}
	ended   chan error

	mu     sync.Mutex
	agents map[string]rpc.Agent
	synced bool
	// mail counts the changes to messages, and the connections, between which some are missed.
	mail int
	// reviews has the comments of each agent, and events those that have not been handed over.
	reviews map[string][]rpc.Comment
	events  map[string]rpc.AgentEvent
}

// news is the feed's latest state, or the error that ended it.
type news struct {
	from    *feed
	agents  []rpc.Agent
	mail    int
	reviews map[string][]rpc.Comment
	events  []rpc.AgentEvent
	err     error
}

func follow(ctx context.Context, paths home.Paths, window time.Duration) *feed {
	f := &feed{
		changed: make(chan struct{}, 1), ended: make(chan error, 1),
		agents: map[string]rpc.Agent{}, reviews: map[string][]rpc.Comment{}, events: map[string]rpc.AgentEvent{},
	}
	ctx, f.stop = context.WithCancel(ctx)
	go func() {
		params := rpc.SubscribeParams{WindowMinutes: window.Minutes(), All: window == 0, Events: true, Reviews: true}
		f.ended <- client.Watch(ctx, paths, params, client.Watcher{
			OnAgent:   func(a rpc.Agent) { f.change(func() { f.agents[a.ID] = a }) },
			OnRemove:  func(a rpc.Agent) { f.change(func() { delete(f.agents, a.ID) }) },
			OnMessage: func(rpc.Message) { f.change(func() { f.mail++ }) },
			OnEvent:   func(e rpc.AgentEvent) { f.change(func() { f.events[e.Agent.ID] = e }) },
			OnReview:  func(r rpc.Review) { f.change(func() { f.reviews[r.Agent] = r.Comments }) },
			OnSynced:  func() { f.change(func() { f.synced, f.mail = true, f.mail+1; clear(f.reviews) }) },
		})
	}()
	return f
}

func (f *feed) change(apply func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if apply(); f.synced {
		select {
		case f.changed <- struct{}{}:
		default:
		}
	}
}

// next waits for news.
func (f *feed) next() tea.Msg {
	select {
	case err := <-f.ended:
		return news{from: f, err: err}
	case <-f.changed:
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	defer clear(f.events)
	return news{
		from: f, agents: slices.Collect(maps.Values(f.agents)), mail: f.mail,
		reviews: maps.Clone(f.reviews), events: slices.Collect(maps.Values(f.events)),
	}
}
