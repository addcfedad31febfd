package testrig

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"agentd/rpc"
)

// Events is a subscription to agent/event.
type Events struct {
	Conn *rpc.Conn
	s    *Sandbox

	mu    sync.Mutex
	heard []string
}

// Events subscribes to events. The subscription ends with the daemon.
func (s *Sandbox) Events() *Events {
	s.t.Helper()
	e := &Events{s: s}
	e.Conn = s.Connect(func(_ context.Context, req *rpc.Request) (any, error) {
		var event rpc.AgentEvent
		if req.Method == rpc.MethodAgentEvent && req.Decode(&event) == nil {
			e.mu.Lock()
			defer e.mu.Unlock()
			e.heard = append(e.heard, string(event.Type)+": "+event.Text)
		}
		return nil, nil
	})
	s.must(e.Conn.Call(context.Background(), rpc.MethodAgentSubscribe, rpc.SubscribeParams{Events: true}, nil))
	return e
}

// Await waits for as many events as it is given, which must be those, each as "TYPE: TEXT".
func (e *Events) Await(want ...string) {
	e.s.t.Helper()
	var heard []string
	e.s.Eventually(fmt.Sprintf("the events %q", want), func() bool {
		e.mu.Lock()
		defer e.mu.Unlock()
		heard = slices.Clone(e.heard)
		return len(heard) >= len(want)
	})
	if !slices.Equal(heard, want) {
		e.s.Fatalf("the events are %q, want %q", heard, want)
	}
}
