package agent

import (
	"testing"
	"time"

	"agentd/rpc"
	"agentd/store"
)

func TestAFirstMessageWaitsForTheToolsButNotForEver(t *testing.T) {
	for connects, within := range map[bool]time.Duration{true: toolsWithin, false: serverWithin} {
		w := newWorld(plainCLI())
		w.step(Launched{Record: w.record, AwaitsServer: true})
		w.step(HolderConnected{Report: w.nextReport()})
		m := store.Message{Kind: w.cli.Kind, Message: rpc.Message{ID: "m-1", Text: "hello", When: rpc.WhenReady, Status: rpc.StatusQueued, CreatedAt: w.now}}
		w.messages = append(w.messages, m)
		w.step(Accepted{m})
		if connects {
			w.step(ServerConnected{})
		}
		if len(w.offers) > 0 || w.holds[m.ID] != rpc.HoldStarting || w.due.Sub(w.now) > within {
			t.Fatalf("connects: %v; the message is held by %q for %v, with %d offers", connects, w.holds[m.ID], w.due.Sub(w.now), len(w.offers))
		}
		for end := w.now.Add(within + time.Second); len(w.offers) == 0 && !w.due.IsZero() && w.due.Before(end); {
			w.now = w.due
			w.step(Tick{})
		}
		if len(w.offers) != 1 {
			t.Errorf("connects: %v; after %v there are %d offers", connects, within, len(w.offers))
		}
	}
}
