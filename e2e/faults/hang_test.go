package faults

import (
	"context"
	"database/sql"
	"testing"

	_ "modernc.org/sqlite"

	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// pending makes a request that is not expected to be answered yet.
func pending(conn *rpc.Conn, method string, params any) <-chan error {
	answered := make(chan error, 1)
	go func() { answered <- conn.Call(context.Background(), method, params, nil) }()
	return answered
}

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
	// Each waits 5 s for the store, one after the other.
	var sent <-chan error
	for range 20 {
		sent = pending(conn, rpc.MethodAgentSend, rpc.SendParams{Agent: writer.ID, Text: "hello", Key: "once"})
	}

	s.Release("gate")
	other.Await("done", func(a rpc.Agent) bool { return a.Status == rpc.AgentDone })
	for _, method := range []string{rpc.MethodAgentList, rpc.MethodDaemonStatus, rpc.MethodAgentGet, rpc.MethodMessageList} {
		params := rpc.AgentParams{Agent: writer.ID}
		if method == rpc.MethodMessageList {
			params.Agent = other.ID
		}
		must(t, conn.Call(context.Background(), method, params, nil))
	}
	must(t, lock.Rollback())
	<-sent
	wantPrompts(t, s, writer, "hello")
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
	wantPrompts(t, s, other, "hello")
	thaw()
	frozen.AwaitScreen("You said: one two three")
}
