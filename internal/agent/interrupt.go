package agent

import (
	"time"

	"agentd/internal/state"
	"agentd/rpc"
)

// recordedWithin is how long an interrupt waits for a new turn's prompt to reach the transcript.
const recordedWithin = 3 * time.Second

// CanInterrupt reports whether the CLI would act on its interrupt keys now.
func (a *Agent) CanInterrupt() bool { return !a.turn.tooYoung }

// tooSoonToInterrupt reports whether a turn's one interrupt would be wasted now. The holder
// presses no key for a turn that it does not see, and a CLI may draw a turn before it can end it.
func (a *Agent) tooSoonToInterrupt() bool {
	if a.verdict.HeldBy != rpc.HoldTurn {
		return false
	}
	if recorded, ok := a.recordedTurn(); a.session.binding.SessionID != "" && (!ok || len(recorded.Prompts) == 0) &&
		!a.passed(a.turn.beganAt.Add(recordedWithin)) {
		return true
	}
	onScreen := state.Merge(state.Evidence{Process: a.report.Process, View: a.report.View})
	return !onScreen.InTurn
}
