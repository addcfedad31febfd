package faults

import (
	"context"
	"database/sql"
	"testing"

	_ "modernc.org/sqlite"

	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestALockedStoreHoldsUpOnlyThoseWhoWrite(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	agents := startFakes(s, 2, fake.Faults{})
	writer, other := agents[0], agents[1]
	other.Send("hold gate").AwaitDelivered()
	conn := s.Connect(nil)

	db, err := sql.Open("sqlite", "file:"+pathsOf(s).Store+"?_txlock=immediate&_pragma=busy_timeout(60000)")
	must(t, err)
	defer func() { must(t, db.Close()) }()
	lock, err := db.Begin()
	must(t, err)
	// Each waits 5 s for the store, one after the other. So the last goes in only if the reads below did not wait for them.
	for range 20 {
		conn.Notify(rpc.MethodAgentSend, rpc.SendParams{Agent: writer.ID, Text: "hello", Key: "once"})
	}

	s.Release("gate")
	other.Await("done", func(a rpc.Agent) bool { return a.Status == rpc.AgentDone })
	for method, params := range map[string]any{
		rpc.MethodAgentList: nil, rpc.MethodDaemonStatus: nil, rpc.MethodMessageList: nil, rpc.MethodAgentGet: rpc.AgentParams{Agent: writer.ID},
	} {
		must(t, conn.Call(context.Background(), method, params, nil))
	}
	must(t, lock.Rollback())
	writer.AwaitScreen("You said: hello")
	writer.WantPrompts("hello")
}

func TestAFrozenHolderHoldsUpOnlyRequestsAboutItsAgent(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	agents := startFakes(s, 2, fake.Faults{})
	frozen, other, conn := agents[0], agents[1], s.Connect(nil)
	thaw := s.Freeze(holderOf(t, frozen))
	for _, text := range []string{"one ", "two ", "three"} {
		conn.Notify(rpc.MethodAgentKeys, rpc.KeysParams{Agent: frozen.Name, Text: text})
	}
	conn.Notify(rpc.MethodAgentKeys, rpc.KeysParams{Agent: frozen.ID, Keys: []string{"Enter"}})
	must(t, conn.Call(context.Background(), rpc.MethodAgentGet, rpc.AgentParams{Agent: frozen.ID}, nil))
	must(t, conn.Call(context.Background(), rpc.MethodAgentSend, rpc.SendParams{Agent: other.ID, Text: "hello"}, nil))
	other.WantPrompts("hello")
	thaw()
	frozen.AwaitScreen("You said: one two three")
}
