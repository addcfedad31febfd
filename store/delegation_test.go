package store

import (
	"testing"
	"time"

	"agentd/rpc"
)

func TestOnlyAPersonsWordEndsAnExchange(t *testing.T) {
	s := opened(t, storeWith(t, nil))
	now := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	later := func() time.Time {
		now = now.Add(time.Second)
		return now
	}
	for _, id := range []string{"a", "b", "c"} {
		must(t, s.PutAgent(&Agent{ID: id, Name: id, CreatedAt: later()}))
	}
	send := func(from, to string) {
		m := Message{Message: rpc.Message{ID: later().String(), Agent: to, From: from, Status: rpc.StatusSending, CreatedAt: now, SentAt: now}}
		must(t, s.AddMessage(&m))
		must(t, s.CommitMessage(&m))
	}
	want := func(after string, count int) {
		t.Helper()
		if got, err := s.Exchanged("a", "b"); got != count || err != nil {
			t.Errorf("after %s, the count is %d (%v), want %d", after, got, err, count)
		}
	}
	send("a", "b")
	send("b", "a")
	send("c", "a")
	send("", "c")
	want("a message each way", 2)
	must(t, s.SaveTurn("b", Turn{Number: 1, StartedAt: later()}))
	want("a turn that is yet to be tied to its message", 2)
	must(t, s.SaveTurn("b", Turn{Number: 2, StartedAt: later()}))
	want("a typed prompt", 0)
	send("a", "b")
	want("one more", 1)
	must(t, s.SaveTurn("a", Turn{Number: 1, StartedAt: later()}))
	must(t, s.SaveTurn("a", Turn{Number: 2, StartedAt: later(), Unprompted: true}))
	want("a turn that the CLI began by itself", 1)
	must(t, s.AddMessage(&Message{Message: rpc.Message{ID: "own", Agent: "a", Key: OwnKey + "limit:1", Status: rpc.StatusQueued, CreatedAt: later()}}))
	want("agentd's own word to go on", 1)
	send("", "a")
	want("a person's message", 0)
}
