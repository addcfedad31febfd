package agent

import "agentd/rpc"

func (in ChangesCounted) apply(a *Agent) {
	review := &a.record.State.Review
	review.Counted, review.Changes = max(review.Counted, in.Through), in.Changes
}

func (in Reviewed) apply(a *Agent) {
	review := &a.record.State.Review
	review.Through, review.Inherits = max(review.Through, in.Through), false
}

// LastEndedTurn returns the number of the latest turn that is over, or 0.
func (a *Agent) LastEndedTurn() int {
	latest := a.record.State.Latest
	if latest.State == rpc.TurnRunning {
		return latest.Number - 1
	}
	return latest.Number
}
