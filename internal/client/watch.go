package client

import (
	"context"
	"maps"
	"reflect"
	"slices"

	"agentd/internal/system/home"
	"agentd/rpc"
)

// Watcher takes the changes that Watch sees, one at a time. Any function may be nil.
type Watcher struct {
	// OnAgent gets each agent, then each change to one.
	OnAgent func(rpc.Agent)
	// OnRemove gets the last state of an agent that has left the list.
	OnRemove func(rpc.Agent)
	// OnMessage gets changes to messages. Those between two connections are missed.
	OnMessage func(rpc.Message)
	// OnEvent and OnReview get what the subscription asks for. Each connection gives the reviews again, after OnSynced.
	OnEvent  func(rpc.AgentEvent)
	OnReview func(rpc.Review)
	// OnSynced follows the list of agents that each connection starts with.
	OnSynced func()
}

// Watch reports changes until ctx ends. It outlives the daemon: after reconnecting it
// reports whatever differs from what it last said.
func Watch(ctx context.Context, paths home.Paths, params rpc.SubscribeParams, w Watcher) error {
	m := mirror{Watcher: w, agents: map[string]rpc.Agent{}}
	return persist(ctx, paths, func() error { return m.follow(ctx, paths, params) })
}

// mirror is what a Watcher has been told.
type mirror struct {
	Watcher
	agents map[string]rpc.Agent
}

func (m *mirror) follow(ctx context.Context, paths home.Paths, params rpc.SubscribeParams) error {
	// The first notifications come after the reply but may be read before Call returns.
	notifications := make(chan *rpc.Request)
	conn, err := Connect(ctx, paths, func(ctx context.Context, req *rpc.Request) (any, error) {
		select {
		case notifications <- req:
		case <-ctx.Done():
		}
		return nil, nil
	})
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	var start rpc.Subscription
	if err := conn.Call(ctx, rpc.MethodAgentSubscribe, params, &start); err != nil {
		return err
	}
	m.sync(start.Agents)
	for {
		select {
		case req := <-notifications:
			m.apply(req)
		case <-conn.Done():
			return rpc.ErrClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (m *mirror) sync(agents []rpc.Agent) {
	gone := maps.Clone(m.agents)
	for _, agent := range agents {
		delete(gone, agent.ID)
		m.update(agent)
	}
	for _, id := range slices.Sorted(maps.Keys(gone)) {
		m.remove(id)
	}
	if m.OnSynced != nil {
		m.OnSynced()
	}
}

func (m *mirror) apply(req *rpc.Request) {
	switch req.Method {
	case rpc.MethodAgentDidChange:
		var change rpc.AgentChange
		if req.Decode(&change) == nil {
			m.update(change.Agent)
		}
	case rpc.MethodAgentDidRemove:
		var removal rpc.AgentRemoval
		if req.Decode(&removal) == nil {
			m.remove(removal.ID)
		}
	case rpc.MethodMessageDidChange:
		var change rpc.MessageChange
		if m.OnMessage != nil && req.Decode(&change) == nil {
			m.OnMessage(change.Message)
		}
	case rpc.MethodAgentEvent:
		var event rpc.AgentEvent
		if m.OnEvent != nil && req.Decode(&event) == nil {
			m.OnEvent(event)
		}
	case rpc.MethodReviewDidChange:
		var change rpc.ReviewChange
		if m.OnReview != nil && req.Decode(&change) == nil {
			m.OnReview(change.Review)
		}
	}
}

func (m *mirror) update(agent rpc.Agent) {
	changed := !reflect.DeepEqual(m.agents[agent.ID], agent)
	m.agents[agent.ID] = agent
	if changed && m.OnAgent != nil {
		m.OnAgent(agent)
	}
}

func (m *mirror) remove(id string) {
	last, known := m.agents[id]
	delete(m.agents, id)
	if known && m.OnRemove != nil {
		m.OnRemove(last)
	}
}
