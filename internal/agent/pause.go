package agent

import (
	"slices"
	"time"

	"agentd/rpc"
)

// pauseOrGoOn keeps queued messages from following a turn that went wrong.
func (a *Agent) pauseOrGoOn() {
	switch {
	case !a.running() || (a.record.State.Turn == rpc.TurnInterrupted && a.turn.madeWay):
	case a.record.State.Turn == rpc.TurnCompleted:
		a.unpause()
	default:
		a.pause(a.turn.overAt)
	}
}

// pause holds the messages that had been queued by a given time. The zero time stands for now.
func (a *Agent) pause(by time.Time) {
	for _, m := range a.queue.waiting {
		if !m.Paused && !m.early && m.Status == rpc.StatusQueued && (by.IsZero() || !m.CreatedAt.After(by)) {
			m.Paused = true
			a.save(m)
		}
	}
}

func (a *Agent) unpause() {
	for _, m := range a.queue.waiting {
		if m.Paused {
			m.Paused = false
			a.save(m)
		}
	}
}

func (q *queue) paused() bool {
	return slices.ContainsFunc(q.waiting, func(m *message) bool { return m.Paused })
}

func (Continued) apply(a *Agent) {
	a.unpause()
	if a.limit.holds && len(a.queue.waiting) > 0 {
		a.record.State.Limit.Overruled = true
	}
}
