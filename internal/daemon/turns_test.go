package daemon

import (
	"testing"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

func TestASecondErrorAboveADraftIsNoCompletedTurn(t *testing.T) {
	a := &agent{cli: &aca.CLI{}, turn: turn{afterError: true}}
	a.report.Process = rpc.ProcessRunning
	a.report.View = state.View{Screen: state.Screen{Box: state.BoxDraft, Ended: rpc.TurnError}, Finished: true}
	if got := a.turnOutcome(); got != rpc.TurnError {
		t.Errorf("the turn is %s", got)
	}
}

func TestTheQueueDoesNotOutrunTheTranscript(t *testing.T) {
	a, next := &agent{verdict: state.State{Ready: true}}, &message{}
	next.When = rpc.WhenReady
	for a.holdOn(next, next) == "" {
		if len(a.queue.followed) == aca.KeptTurns-1 {
			t.Fatal("the next turn may push out a reply that is yet to be read")
		}
		ended := &message{receipt: receipt{outcome: rpc.TurnCompleted}}
		ended.Status = rpc.StatusDelivered
		a.queue.followed = append(a.queue.followed, ended)
	}
	if len(a.queue.followed) < 2 {
		t.Error("a transcript's usual lag holds the queue")
	}
}
