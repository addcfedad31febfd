package agent

import (
	"time"

	"agentd/internal/state"
	"agentd/rpc"
)

// stuckAfter has the holds that only a person can end, each with how long it must last to count.
// A draft may be a key that is about to be taken back, and an unknown screen is often a redraw.
var stuckAfter = map[rpc.Hold]time.Duration{
	rpc.HoldExited:   0,
	rpc.HoldPaused:   0,
	rpc.HoldDraft:    time.Second,
	rpc.HoldUnknown:  30 * time.Second,
	rpc.HoldStarting: 30 * time.Second,
}

// stuck follows what holds an agent's queue.
type stuck struct {
	hold  rpc.Hold
	since time.Time
	// shown is hold, once that has lasted long enough to need a person.
	shown rpc.Hold
}

// trackStuck notes what holds the next message, and shows that once it is clear that only a person can end it.
func (a *Agent) trackStuck() {
	var hold rpc.Hold
	if view := &a.report.View; a.queue.sending != nil && view.Box == state.BoxAbsent && view.Question == nil {
		// The holder has pasted it, and waits for the box to come back.
		hold = rpc.HoldUnknown
	} else if next := a.queue.front; next != nil {
		hold = a.holdOn(next)
	} else if a.queue.paused() && !a.limit.holds && !a.queue.busy() && a.verdict.HeldBy != rpc.HoldTurn && a.verdict.HeldBy != rpc.HoldQuestion {
		// A turn that completes would end the pause by itself.
		hold = rpc.HoldPaused
	}
	if hold != a.stuck.hold {
		a.stuck = stuck{hold: hold, since: a.now}
	}
	if after, needsPerson := stuckAfter[hold]; needsPerson && a.passed(a.stuck.since.Add(after)) {
		a.stuck.shown = hold
	}
}
