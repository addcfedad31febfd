package agent

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
)

func TestGates(t *testing.T) {
	for name, c := range map[string]struct {
		screen           state.Screen
		ready, overtakes rpc.Hold
	}{
		"an empty box":      {state.Screen{Box: state.BoxEmpty}, "", ""},
		"a turn":            {state.Screen{Box: state.BoxEmpty, Turn: true}, rpc.HoldTurn, ""},
		"a draft":           {state.Screen{Box: state.BoxDraft}, rpc.HoldDraft, rpc.HoldDraft},
		"a draft in a turn": {state.Screen{Box: state.BoxDraft, Turn: true}, rpc.HoldTurn, rpc.HoldDraft},
		"a question":        {state.Screen{Box: state.BoxEmpty, Question: &rpc.Question{}}, rpc.HoldQuestion, rpc.HoldQuestion},
		"a blocked signal":  {state.Screen{Box: state.BoxEmpty, Signal: state.SignalBlocked}, rpc.HoldQuestion, rpc.HoldQuestion},
		"a menu":            {state.Screen{Box: state.BoxEmpty, Menu: true}, rpc.HoldUnknown, rpc.HoldUnknown},
		"an unknown screen": {state.Screen{}, rpc.HoldUnknown, rpc.HoldUnknown},
		"the start":         {state.Screen{Box: state.BoxEmpty, Starting: true}, rpc.HoldStarting, rpc.HoldStarting},
	} {
		for when, want := range map[rpc.When]rpc.Hold{rpc.WhenReady: c.ready, rpc.WhenNow: c.overtakes} {
			w := newWorld(plainCLI())
			w.report.View.Screen = c.screen
			w.tell()
			if got := w.holds[w.send("hello", when)]; got != want || (len(w.offers) == 1) != (want == "") {
				t.Errorf("%s, when %s: held by %q after %d offers, want %q", name, when, got, len(w.offers), want)
			}
		}
	}
}

func TestReadyDoesNotFlashBetweenMessages(t *testing.T) {
	w := newWorld(plainCLI())
	w.beginTurn()
	w.send("next", rpc.WhenReady)
	var finished bool
	w.watch = func(a rpc.Agent) {
		if finished = finished || a.Turn == rpc.TurnCompleted; a.Ready {
			t.Errorf("it reads ready with %d queued", a.Queued)
		}
	}
	w.endTurn(rpc.TurnCompleted)
	w.takeOffer(holder.OutcomeSubmitted)
	w.beginTurn()
	if !finished {
		t.Error("the first turn's end was not published")
	}
}

func TestLateProof(t *testing.T) {
	typed := func(prompts ...string) func(*world) {
		return func(w *world) {
			for _, prompt := range prompts {
				w.recordedTurn(prompt)
			}
		}
	}
	for name, c := range map[string]struct {
		then func(*world)
		want rpc.Status
	}{
		"its own prompt":         {typed("yes"), rpc.StatusDelivered},
		"one that contains it":   {typed("say yes"), rpc.StatusUnconfirmed},
		"its words after others": {typed("hello", "yes"), rpc.StatusUnconfirmed},
		"its words from a draft": {func(w *world) {
			w.report.View.Box = state.BoxDraft
			w.tell()
			w.report.View.Box = state.BoxEmpty
			w.recordedTurn("yes")
		}, rpc.StatusUnconfirmed},
		"its retry": {func(w *world) {
			w.send("yes", rpc.WhenReady)
			w.takeOffer(holder.OutcomeSubmitted)
			w.recordedTurn("yes")
		}, rpc.StatusUnconfirmed},
	} {
		w := newWorld(cliWithTranscript())
		id := w.send("yes", rpc.WhenReady)
		w.takeOffer(holder.OutcomeUnconfirmed)
		if c.then(w); w.message(id).Status != c.want {
			t.Errorf("%s: the message is %s, want %s", name, w.message(id).Status, c.want)
		}
	}
}

func TestTurnsAreNumbered(t *testing.T) {
	w := newWorld(cliWithTranscript())
	sent := func(text string) string {
		id := w.send(text, rpc.WhenReady)
		w.takeOffer(holder.OutcomeSubmitted)
		w.recordedTurn(text)
		return id
	}
	first := sent("one")
	w.recordedTurn("typed")
	w.agent = nil
	w.recordedTurn("typed with no daemon")
	w.recordedTurn("and again")
	w.wait(time.Second)
	w.startDaemon()
	w.wait(time.Minute)
	last := sent("five")

	var got, want []string
	for i, message := range []string{first, "", "", "", last} {
		turn := w.turns[i+1]
		got = append(got, fmt.Sprint(turn.State, turn.Message, turn.RecordedAt))
		want = append(want, fmt.Sprint(rpc.TurnCompleted, message, w.session.Turns[i].StartedAt))
	}
	if !slices.Equal(got, want) || w.shown.TurnNumber != 5 {
		t.Errorf("the latest is turn %d, and they are\n%q, want\n%q", w.shown.TurnNumber, got, want)
	}
	if one, five := w.message(first), w.message(last); one.TurnNumber != 1 || five.TurnNumber != 5 || five.Reply != "re: five" {
		t.Errorf("the messages are %+v and %+v", one, five)
	}
}

func TestATurnNeverTakesTheRecordOfTheOneBefore(t *testing.T) {
	for name, c := range map[string]struct{ pastSecond, lasts time.Duration }{
		"began on a whole second":      {0, 5 * time.Millisecond},
		"ended in its own millisecond": {7 * time.Millisecond, 0},
	} {
		w := newWorld(cliWithTranscript())
		began := w.now.Truncate(time.Second).Add(time.Second + c.pastSecond)
		for range 2 {
			w.beginTurn()
			// Each step takes a millisecond.
			w.wait(began.Add(c.lasts - time.Millisecond).Sub(w.now))
			w.endTurn(rpc.TurnCompleted)
			w.session.Begin(began)
			w.session.End(rpc.TurnCompleted, began.Add(c.lasts))
			w.readTranscript()
			began = began.Add(20 * time.Millisecond)
		}
		if w.shown.TurnNumber != 2 || w.turns[1].RecordedAt.Equal(w.turns[2].RecordedAt) {
			t.Errorf("after a turn that %s, the turns are %+v", name, w.turns)
		}
	}
}

func TestTheQueueDoesNotOutrunTheTranscript(t *testing.T) {
	w := newWorld(cliWithTranscript())
	for range aca.KeptTurns {
		w.send("hello", rpc.WhenReady)
	}
	turns := 0
	for ; len(w.offers) > 0; turns++ {
		w.takeOffer(holder.OutcomeSubmitted)
		w.beginTurn()
		w.endTurn(rpc.TurnCompleted)
	}
	if turns < 2 || turns >= aca.KeptTurns {
		t.Errorf("%d turns ran before the transcript had any", turns)
	}
}

func TestASecondErrorAboveADraftIsNoCompletedTurn(t *testing.T) {
	w := newWorld(plainCLI())
	w.beginTurn()
	w.endTurn(rpc.TurnError)
	w.beginTurn()
	w.report.View.Box = state.BoxDraft
	if w.endTurn(rpc.TurnError); w.shown.Turn != rpc.TurnError {
		t.Errorf("the turn is %s", w.shown.Turn)
	}
}

func TestALimitThatEndsWhileTheDaemonIsFrozenIsPutOff(t *testing.T) {
	w := newWorld(plainCLI())
	id := w.send("hello", rpc.WhenReady)
	w.takeOffer(holder.OutcomeSubmitted)
	w.now = w.now.Add(2 * ProofWithin)
	w.step(Tick{})
	if w.beginTurn(); w.message(id).Status != rpc.StatusDelivered {
		t.Errorf("the message is %s", w.message(id).Status)
	}
}

func TestAMessageThatAnUnknownScreenHoldsIsToldOf(t *testing.T) {
	w := newWorld(plainCLI())
	w.report.View.Box = state.BoxAbsent
	w.tell()
	var events []rpc.EventType
	before := w.shown
	w.watch = func(after rpc.Agent) {
		if event := EventOf(&before, &after); event != nil {
			events = append(events, event.Type)
		}
		before = after
	}
	w.send("hello", rpc.WhenReady)
	if w.wait(29 * time.Second); len(events) > 0 || w.shown.NeedsYou {
		t.Errorf("too soon: %v", events)
	}
	if w.wait(time.Hour); !slices.Equal(events, []rpc.EventType{rpc.EventStuck}) || !w.shown.NeedsYou || w.shown.Stuck != rpc.HoldUnknown {
		t.Errorf("the events are %v, and the agent is %+v", events, w.shown)
	}
}

func TestAMessageWhoseBoxHasGoneAfterThePasteIsStuck(t *testing.T) {
	w := newWorld(plainCLI())
	w.send("hello", rpc.WhenReady)
	w.report.View.Box = state.BoxAbsent
	w.takeOffer(holder.OutcomePending)
	if w.wait(time.Minute); w.shown.Stuck != rpc.HoldUnknown {
		t.Errorf("the agent is %+v", w.shown)
	}
}
