package agent

import (
	"testing"
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
)

func TestATurnsEndWaitsForATranscriptThatLags(t *testing.T) {
	for name, c := range map[string]struct {
		then func(*world)
		want rpc.Turn
	}{
		"the record comes": {func(w *world) { w.session.SeemsEnded(w.now); w.readTranscript() }, rpc.TurnCompleted},
		"a failure is taken back": {func(w *world) {
			w.session.Apply(aca.Event{Kind: aca.EventFailure, Guessed: true, At: w.now})
			w.readTranscript()
			w.session.SeemsEnded(w.now)
			w.readTranscript()
		}, rpc.TurnCompleted},
		"it never comes":   {func(w *world) { w.wait(time.Minute) }, rpc.TurnInterrupted},
		"a prompt is back": {func(w *world) { w.report.View.Box = state.BoxDraft; w.tell() }, rpc.TurnInterrupted},
	} {
		cli := cliWithTranscript()
		cli.ShowsTurns, cli.Transcripts.Lag = true, 20*time.Second
		w := newWorld(cli)
		w.wait(time.Second)
		w.session.Prompted("go", w.now)
		w.beginTurn()
		w.readTranscript()
		w.send("next", rpc.WhenReady)
		w.report.View.Turn, w.report.View.Signal, w.report.View.Still = false, state.SignalNone, true
		w.tell()
		if w.wait(10 * time.Second); w.shown.Turn != rpc.TurnRunning || len(w.offers) > 0 {
			t.Errorf("%s: too soon the turn is %s, with %d offers", name, w.shown.Turn, len(w.offers))
		}
		if c.then(w); w.shown.Turn != c.want {
			t.Errorf("%s: the turn is %s", name, w.shown.Turn)
		}
	}
}

func TestAReplyIsGivenUpOnlyOnceTheTranscriptHasBeenRead(t *testing.T) {
	for name, c := range map[string]struct {
		then func(*world)
		want string
	}{
		"the reading was late": {func(w *world) {
			w.session.Prompted("go", w.message("m-0").SentAt)
			w.session.Said("done", w.now)
			w.session.End(rpc.TurnCompleted, w.now)
			w.readTranscript()
		}, "done"},
		"the file lacks it": {func(w *world) { w.asOf = w.askedAt; w.readTranscript() }, ""},
		"the disk hangs":    {func(w *world) { w.wait(readWithin) }, ""},
	} {
		w := newWorld(cliWithTranscript())
		w.path = "/session.jsonl"
		w.readTranscript()
		id := w.send("go", rpc.WhenReady)
		w.takeOffer(holder.OutcomeSubmitted)
		w.beginTurn()
		w.endTurn(rpc.TurnCompleted)
		w.wait(4 * ReplyWithin)
		// This update was on its way before the question.
		if w.readTranscript(); w.message(id).Turn != rpc.TurnRunning {
			t.Errorf("%s: the reply was given up with the transcript unread", name)
		}
		if c.then(w); w.message(id).Turn != rpc.TurnCompleted || w.message(id).Reply != c.want {
			t.Errorf("%s: the message is %+v", name, w.message(id).Message)
		}
	}
}

func TestAMessageFollowsItsPromptIntoTheNextTurn(t *testing.T) {
	w := newWorld(cliWithTranscript())
	w.path = "/session.jsonl"
	id := w.send("ours", rpc.WhenReady)
	w.takeOffer(holder.OutcomeSubmitted)
	w.session.Prompted("a person's", w.now)
	before, oursAt := w.session.Clone(), w.now.Add(time.Millisecond)
	w.session.Prompted("ours", oursAt)
	w.beginTurn()
	w.readTranscript()

	w.wait(time.Second)
	w.session = before
	w.session.Said("re: a person's", w.now)
	w.session.End(rpc.TurnCompleted, w.now)
	w.session.Prompted("ours", oursAt)
	w.readTranscript()
	w.wait(time.Second)
	w.session.Said("re: ours", w.now)
	w.session.End(rpc.TurnCompleted, w.now)
	w.readTranscript()
	w.endTurn(rpc.TurnCompleted)
	if got := w.message(id); got.Reply != "re: ours" || got.TurnNumber != 2 {
		t.Errorf("the message is %+v", got.Message)
	}
}

func TestAMessageFollowsItsPromptIntoTheTurnBefore(t *testing.T) {
	w := newWorld(cliWithTranscript())
	w.path = "/session.jsonl"
	w.session.Prompted("a person's", w.now)
	before := w.session.Clone()
	w.wait(time.Second)
	id := w.send("ours", rpc.WhenReady)
	w.takeOffer(holder.OutcomeSubmitted)
	oursAt := w.now
	w.session.Begin(oursAt)
	w.session.Prompted("ours", oursAt)
	w.beginTurn()
	w.readTranscript()

	w.wait(time.Second)
	w.session = before
	w.session.Prompted("ours", oursAt)
	w.session.Said("re: both", w.now)
	w.session.End(rpc.TurnCompleted, w.now)
	w.readTranscript()
	w.endTurn(rpc.TurnCompleted)
	if got := w.message(id); got.Reply != "re: both" || got.Turn != rpc.TurnCompleted {
		t.Errorf("the message is %+v", got.Message)
	}
}
