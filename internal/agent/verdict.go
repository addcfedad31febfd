package agent

import (
	"time"

	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
)

// evidence gathers what state.Merge weighs: the process, the screen and the transcript.
func (a *Agent) evidence() state.Evidence {
	evidence := state.Evidence{Process: a.report.Process, View: a.report.View, ShowsTurns: a.cli.ShowsTurns}
	// A turn that an earlier run left open says nothing about this one.
	if latest := a.session.Latest(); !latest.StartedAt.Before(a.record.State.StartedAt.Truncate(time.Second)) {
		evidence.Transcript = state.Transcript{Turn: latest.State, StartedAt: latest.StartedAt, Doing: a.sessionAhead().Doing()}
	}
	return evidence
}

// holdAsTurn overrules a verdict that would let a message in too early, and has the agent count as in a turn.
// A verdict that names a stronger reason to wait, such as a question, stands.
func (a *Agent) holdAsTurn(why string) {
	verdict := &a.verdict
	if verdict.HeldBy != "" && verdict.HeldBy != rpc.HoldDraft && verdict.HeldBy != rpc.HoldUnknown {
		return
	}
	verdict.Ready, verdict.ReadyInTurn, verdict.HeldBy, verdict.Why = false, false, rpc.HoldTurn, why
	if a.record.State.Turn == rpc.TurnRunning {
		verdict.Activity, verdict.Doing = rpc.ActivityWorking, rpc.DoingThinking
	}
}

// holdForOwnMessages keeps the agent from reading as ready, or as having a person's draft,
// between our paste and the start of its turn.
func (a *Agent) holdForOwnMessages() {
	// The transcript may prove a message delivered before the screen has caught up.
	typing := a.report.Delivery.Outcome == holder.OutcomePending
	a.verdict.Draft = a.verdict.Draft && !typing
	if typing || a.queue.busy() || a.queue.expected != nil {
		a.holdAsTurn("a message is going in, and its turn is about to start")
	}
}
