package agent

import (
	"slices"
	"testing"
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
	"agentd/store"
)

func limitedWorld(continues bool) *world {
	w := newWorld(cliWithTranscript())
	w.continues = continues
	w.beginRecorded("the job")
	w.send("one", rpc.WhenReady)
	w.hitLimit(time.Hour)
	w.send("two", rpc.WhenReady)
	return w
}

func (w *world) beginRecorded(prompt string) {
	w.wait(time.Second)
	w.session.Begin(w.now)
	w.session.Prompted(prompt, w.now)
	w.beginTurn()
	w.readTranscript()
}

// hitLimit ends the running turn. The screen tells first, and without a span no reset is known.
func (w *world) hitLimit(resetsIn time.Duration) {
	failure := aca.Event{Kind: aca.EventFailure, Text: "usage limit", At: w.now}
	if resetsIn != 0 {
		failure.ResetsAt = w.now.Add(resetsIn)
	}
	w.endTurn(rpc.TurnError)
	w.session.Apply(failure)
	w.readTranscript()
}

// runQueue completes a turn for each offer, and returns their texts.
func (w *world) runQueue() (texts []string) {
	for len(w.offers) > 0 {
		texts = append(texts, w.takeOffer(holder.OutcomeSubmitted).Text)
		w.recordedTurn(texts[len(texts)-1])
	}
	return texts
}

func (w *world) wantRun(t *testing.T, want ...string) {
	t.Helper()
	if got := w.runQueue(); !slices.Equal(got, want) {
		t.Fatalf("%q went in, want %q; the holds are %v", got, want, w.holds)
	}
}

func TestOneMessageGoesOnAfterTheResetThroughRestartsAndSleep(t *testing.T) {
	w := limitedWorld(true)
	w.wait(59 * time.Minute)
	w.startDaemon()
	w.wantRun(t)
	if a := w.shown; a.Status != rpc.AgentLimited || a.NeedsYou || !a.ContinuesAt.After(a.Failure.ResetsAt) || !w.agent.Alarm().Equal(a.Failure.ResetsAt) {
		t.Fatalf("the agent is %+v, and the alarm is at %v", a, w.agent.Alarm())
	}
	w.now = w.now.Add(9 * time.Hour)
	w.step(Tick{})
	w.wait(time.Second + catchUpWithin)
	w.wantRun(t, GoOnText, "one", "two")
	w.startDaemon()
	w.wait(time.Hour)
	w.wantRun(t)
}

func TestByDefaultALimitIsOnlyToldOf(t *testing.T) {
	w := newWorld(cliWithTranscript())
	var events []rpc.EventType
	before := w.shown
	w.watch = func(after rpc.Agent) {
		if event := EventOf(&before, &after); event != nil {
			events = append(events, event.Type)
		}
		before = after
	}
	w.beginRecorded("the job")
	behind := w.send("behind", rpc.WhenReady)
	w.hitLimit(time.Hour)
	before = rpc.Agent{}
	w.startDaemon()
	w.step(Seen{})
	w.wait(2 * time.Hour)
	// To switch it on later wakes no agent that a person has been told of.
	w.continues = true
	w.step(Tick{})
	w.wantRun(t)
	if !slices.Equal(events, []rpc.EventType{rpc.EventLimited, rpc.EventReset}) || w.holds[behind] != rpc.HoldPaused || w.shown.Status != rpc.AgentFailed {
		t.Errorf("the events are %v, the holds %v, and the status is %s", events, w.holds, w.shown.Status)
	}
}

func TestNoWordIsSentIfSomeoneHasGoneOn(t *testing.T) {
	for name, goOn := range map[string]func(*world){
		"a person, early": func(w *world) { w.recordedTurn("by hand") },
		"a person, with no daemon": func(w *world) {
			w.agent, w.now = nil, w.now.Add(2*time.Hour)
			w.recordedTurn("by hand")
			w.startDaemon()
		},
		"a person who typed at the reset": func(w *world) {
			w.report.View.Box = state.BoxDraft
			w.tell()
			w.wait(2 * time.Hour)
			w.report.View.Box = state.BoxEmpty
			w.recordedTurn("by hand")
		},
		"a person, as the word was offered": func(w *world) {
			w.wait(time.Hour + time.Minute)
			w.report.View.Turn = true
			w.takeOffer(holder.OutcomeRefused)
			w.recordedTurn("by hand")
		},
		"the CLI, after a sleep": func(w *world) {
			w.report.View.GoesOn = true
			w.tell()
			w.now = w.now.Add(9 * time.Hour)
			w.step(Tick{})
			w.wait(2 * time.Minute)
			w.report.View.GoesOn = false
			w.recordedTurn("its own word")
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := limitedWorld(true)
			goOn(w)
			w.wait(5 * time.Second)
			w.wantRun(t, "one", "two")
			w.wait(3 * time.Hour)
			w.wantRun(t)
		})
	}
}

func TestACLIThatFailsToGoOnIsToldTo(t *testing.T) {
	w := limitedWorld(true)
	w.report.View.GoesOn = true
	w.tell()
	w.wait(time.Hour + ownWithin + time.Second)
	w.report.View.GoesOn = false
	w.wantRun(t, GoOnText, "one", "two")
}

func TestAMessageForTheResetTakesTheWordsPlace(t *testing.T) {
	w := limitedWorld(true)
	w.step(Cancelled{ID: w.messages[1].ID})
	w.sendAt("mine", w.shown.Failure.ResetsAt, true)
	w.wait(2 * time.Hour)
	w.wantRun(t, "mine", "one")
}

func TestALimitsMenuIsLeftAlone(t *testing.T) {
	w := limitedWorld(true)
	w.report.View.Box, w.report.View.Question = state.BoxAbsent, &rpc.Question{ID: "q", Text: "Pay for more?"}
	w.tell()
	if w.wait(time.Minute); w.shown.Status != rpc.AgentLimited || !w.shown.NeedsYou {
		t.Errorf("the agent is %+v", w.shown)
	}
	if w.wait(5 * time.Hour); len(w.messages) != 2 || w.shown.Status != rpc.AgentWaiting {
		t.Fatalf("the messages are %v, and the status is %s", w.messages, w.shown.Status)
	}
	w.report.View.Box, w.report.View.Question = state.BoxEmpty, nil
	w.tell()
	w.wantRun(t, GoOnText, "one", "two")
}

func TestTriesComeEverMoreRarelyAndEnd(t *testing.T) {
	for first, resetsIn := range map[time.Duration]time.Duration{firstBackoff: -time.Minute, 2 * blindBackoff: 0} {
		w := limitedWorld(true)
		var waits []time.Duration
		for !w.shown.ContinuesAt.IsZero() && len(waits) <= maxTries {
			waits = append(waits, w.shown.ContinuesAt.Sub(w.now).Round(5*time.Second))
			w.wait(w.shown.ContinuesAt.Sub(w.now) + time.Second)
			if offer := w.takeOffer(holder.OutcomeSubmitted); offer.Text != GoOnText {
				t.Fatalf("%q went in", offer.Text)
			}
			w.beginRecorded(GoOnText)
			w.hitLimit(resetsIn)
			w.startDaemon()
		}
		if len(waits) != maxTries || waits[1] != first || waits[2] != 2*first || waits[maxTries-1] != lastBackoff || w.shown.Stuck != rpc.HoldPaused {
			t.Errorf("the waits are %v, and stuck is %q", waits, w.shown.Stuck)
		}
	}
}

func TestTheScreensResetCountsFromWhenItFirstShowed(t *testing.T) {
	w := newWorld(plainCLI())
	w.beginTurn()
	w.report.View.Failure, w.report.View.GoesOn = "Usage limit reached. It will reset in 2 hours", true
	w.tell()
	want := w.shown.Failure.ResetsAt
	w.wait(time.Hour)
	w.startDaemon()
	if a := w.shown; a.Status != rpc.AgentLimited || !a.Failure.ResetsAt.Equal(want) || want.Sub(w.now).Round(time.Minute) != time.Hour {
		t.Errorf("the agent is %s with %+v at %v", a.Status, a.Failure, w.now)
	}
	w.report.View.Failure, w.report.View.GoesOn = "", false
	if w.tell(); w.shown.Status != rpc.AgentWorking || w.shown.Failure != nil {
		t.Errorf("the agent is %s with %+v", w.shown.Status, w.shown.Failure)
	}
}

func TestALateCountOfARefusedTurnDoesNotLetTheQueueGo(t *testing.T) {
	w := newWorld(cliWithTranscript())
	w.wait(time.Second)
	w.session.Begin(w.now)
	w.session.Fail("usage limit; resets in 1h", w.now)
	w.readTranscript()
	w.wait(2 * shownWithin)
	w.send("behind", rpc.WhenReady)
	w.report.Turns++
	w.tell()
	w.wait(time.Minute)
	if w.wantRun(t); w.shown.Status != rpc.AgentLimited || w.shown.TurnNumber != 1 {
		t.Errorf("the agent is %s after turn %d", w.shown.Status, w.shown.TurnNumber)
	}
}

func TestATurnThatTheCLIBeginsByItselfIsStoredAsUnprompted(t *testing.T) {
	w := newWorld(cliWithTranscript())
	w.recordedTurn("typed")
	w.wait(time.Second)
	w.session.Begin(w.now)
	w.beginTurn()
	w.readTranscript()
	if len(w.turns) != 2 || w.turns[1].Unprompted || !w.turns[2].Unprompted {
		t.Errorf("the turns are %+v", w.turns)
	}
}

func TestATryPassesTheMessagesThatALimitHolds(t *testing.T) {
	for name, mark := range map[string]func(*rpc.Message){
		"a retry":   func(m *rpc.Message) { m.Key = RetryKey + "m-0" },
		"a command": func(m *rpc.Message) { m.Command = true },
		"a time":    func(m *rpc.Message) { m.At = m.CreatedAt },
	} {
		w := limitedWorld(false)
		w.wait(time.Minute)
		try := store.Message{Kind: w.cli.Kind, Message: rpc.Message{ID: "try", Text: name, When: rpc.WhenReady, Status: rpc.StatusQueued, CreatedAt: w.now}}
		mark(&try.Message)
		w.messages = append(w.messages, try)
		w.step(Accepted{try})
		w.wantRun(t, name, "one", "two")
	}
}
