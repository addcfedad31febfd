package agent

import (
	"slices"
	"testing"
	"time"

	"agentd/holder"
	"agentd/rpc"
	"agentd/store"
)

func (w *world) sendAt(text string, at time.Time, reset bool) (id string) {
	m := store.Message{Kind: w.cli.Kind, Message: rpc.Message{
		ID: text, Text: text, When: rpc.WhenReady, Status: rpc.StatusQueued, CreatedAt: w.now, At: at, AtReset: reset,
	}}
	w.messages = append(w.messages, m)
	w.step(Accepted{m})
	return m.ID
}

// drain gives each offered message a whole turn, and returns their texts.
func (w *world) drain() (texts []string) {
	for len(w.offers) > 0 {
		texts = append(texts, w.takeOffer(holder.OutcomeSubmitted).Text)
		w.beginTurn()
		w.endTurn(rpc.TurnCompleted)
	}
	return texts
}

func TestAMessageJoinsTheLineAtItsTime(t *testing.T) {
	w := newWorld(plainCLI())
	soon := w.now.Add(time.Hour)
	w.sendAt("later", soon.Add(time.Hour), false)
	w.sendAt("sooner", soon, false)
	w.sendAt("reset", soon.Add(2*time.Hour), true)
	w.send("plain", rpc.WhenReady)
	if got := w.drain(); !slices.Equal(got, []string{"plain"}) {
		t.Fatalf("%q went in at once", got)
	}
	w.startDaemon()
	if w.holds["sooner"] != rpc.HoldTime || w.holds["reset"] != rpc.HoldLimit || w.shown.Stuck != "" || !w.agent.Alarm().Equal(soon) {
		t.Fatalf("the holds are %v, stuck is %q, and the alarm is at %v", w.holds, w.shown.Stuck, w.agent.Alarm())
	}

	// The machine sleeps through all three times.
	w.now = soon.Add(5 * time.Hour)
	w.step(Tick{})
	w.wait(2 * catchUpWithin)
	if got := w.drain(); !slices.Equal(got, []string{"reset", "sooner", "later"}) || !w.agent.Alarm().IsZero() {
		t.Errorf("%q went in, and the alarm is at %v", got, w.agent.Alarm())
	}
}

func TestAnEarlierFailureDoesNotPauseATimedMessage(t *testing.T) {
	w := newWorld(plainCLI())
	w.beginTurn()
	behind := w.send("behind", rpc.WhenReady)
	w.sendAt("timed", w.now.Add(time.Hour), false)
	w.endTurn(rpc.TurnError)
	if w.wait(59 * time.Minute); len(w.offers) > 0 || w.holds[behind] != rpc.HoldPaused {
		t.Fatalf("the offers are %v, and the holds %v", w.offers, w.holds)
	}
	w.wait(2 * time.Minute)
	if got := w.drain(); !slices.Equal(got, []string{"timed", "behind"}) {
		t.Errorf("%q went in", got)
	}
}
