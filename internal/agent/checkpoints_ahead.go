package agent

import (
	"time"

	"agentd/holder"
	"agentd/rpc"
	"agentd/store"
)

// reusedWithin is how old a turn's last snapshot may be to serve as the next turn's first.
const reusedWithin = 100 * time.Millisecond

// prepareCheckpoint has the files recorded for the turn that a message is about to start.
func (a *Agent) prepareCheckpoint(m *message) {
	c := &a.checkpoints
	c.ahead, c.offerBy = nil, a.now.Add(CheckpointWithin)
	switch end := c.lastEnd; {
	case a.record.State.Turn == rpc.TurnRunning:
		// A message that joins or interrupts a turn needs none yet.
	case end != nil && !m.CreatedAt.After(end.askedAt) && (!end.done() || a.now.Sub(end.doneAt) < reusedWithin):
		// The message was queued behind the turn that has just ended, so one snapshot serves both.
		c.ahead = end
	default:
		c.ahead = a.takeShot(a.dir())
	}
}

// trackAhead lets a message go once the files are recorded, and drops a snapshot that no turn has followed.
func (a *Agent) trackAhead() {
	c, q := &a.checkpoints, &a.queue
	if c.offer != nil && (c.ahead == nil || c.ahead.done() || a.passed(c.offerBy)) {
		a.emit(Offer{*c.offer})
		c.offer = nil
	}
	if !q.busy() && q.expected == nil && a.heardFrom() && a.report.Delivery.Outcome != holder.OutcomePending {
		c.ahead = nil
	}
	// The snapshot is stored, in case the daemon dies before the turn is seen.
	var next store.Checkpoint
	if s := c.ahead; s != nil && s.Tree != "" {
		next = store.Checkpoint{Root: s.Root, Repository: s.Repository, Start: s.Tree, From: s.askedAt}
	}
	a.record.State.NextCheckpoint = next
}

// takeBackOffer returns a message to the queue if the holder goes while it waits for git.
func (a *Agent) takeBackOffer() {
	if c := &a.checkpoints; c.offer != nil && !a.link.connected {
		c.offer, a.queue.offering = nil, false
		a.requeue(a.queue.sending)
	}
}
