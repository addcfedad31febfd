package bench

import (
	"context"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/rpc"
)

// subscriber is a client that notes when each change reaches it.
type subscriber struct {
	s       *testrig.Sandbox
	changes chan change
}

type change struct {
	agent rpc.Agent
	at    time.Time
}

func subscribe(b *testing.B, s *testrig.Sandbox) *subscriber {
	const moreThanAnyRunMakes = 10_000
	sub := &subscriber{s: s, changes: make(chan change, moreThanAnyRunMakes)}
	conn := s.Connect(func(_ context.Context, req *rpc.Request) (any, error) {
		var told rpc.AgentChange
		if req.Method == rpc.MethodAgentDidChange && req.Decode(&told) == nil {
			sub.changes <- change{told.Agent, time.Now()}
		}
		return nil, nil
	})
	must(b, conn.Call(b.Context(), rpc.MethodAgentSubscribe, nil, nil))
	return sub
}

// await returns when the first fitting change after a time arrived.
func (sub *subscriber) await(after time.Time, fits func(rpc.Agent) bool) time.Time {
	timeout := time.After(testrig.Patience)
	for {
		select {
		case c := <-sub.changes:
			if c.at.After(after) && fits(c.agent) {
				return c.at
			}
		case <-timeout:
			sub.s.Fatalf("gave up waiting for a change to reach the subscriber")
		}
	}
}
