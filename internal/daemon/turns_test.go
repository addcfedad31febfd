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
