package agent

import (
	"time"

	"agentd/rpc"
)

// trackClosing lets clients hear of a turn's end once its last snapshot is done and its changes are counted,
// or after CheckpointWithin.
func (a *Agent) trackClosing() {
	c, stored := &a.checkpoints, &a.record.State
	if !c.closing {
		return
	}
	// The count is stale if it lacks this turn, unless the turn changed nothing and there is a count.
	stale := stored.Review.Counted < stored.Checkpoint.Turn && (stored.Checkpoint.Start != stored.Checkpoint.End || stored.Review.Changes == nil)
	// The count is not worth holding up the next turn for.
	awaitsCount := stale && !a.queue.busy() && a.queue.next() == nil
	waits := stored.Checkpoint.Missing == "" && (!c.lastEnd.done() || awaitsCount)
	c.closing = waits && !a.passed(c.lastEnd.askedAt.Add(CheckpointWithin))
}

// showAsRunning keeps a turn's end from clients while it is closing.
func (a *Agent) showAsRunning(shown *rpc.Agent) {
	if a.checkpoints.closing && a.running() && shown.Activity != rpc.ActivityWaiting {
		shown.Turn, shown.Activity, shown.Doing = rpc.TurnRunning, rpc.ActivityWorking, rpc.DoingThinking
		shown.Ready, shown.HeldBy, shown.Unseen, shown.Failure, shown.Stuck = false, rpc.HoldTurn, false, nil, ""
		shown.ContinuesAt = time.Time{}
	}
}
