package agent

import (
	"time"

	"agentd/rpc"
	"agentd/store"
)

// firstReadWithin bounds how long a slow transcript keeps a restored agent's queue waiting.
const firstReadWithin = 10 * time.Second

func (in Restored) apply(a *Agent) {
	a.link = link{exists: true}
	for _, stored := range in.Unsettled {
		a.restoreMessage(stored)
	}
	a.restoreCheckpoints()
	// The sessions are claimed at once, before they can be taken for observed ones.
	a.session.kind = a.record.Launch.Kind
	for _, binding := range in.Bindings {
		a.session.moveTo(binding.Transcript)
		a.session.kind = binding.Kind
	}
	if a.follow(0); a.session.followed {
		a.session.readBy = a.now.Add(firstReadWithin)
	}
}

// restoreMessage puts a stored message back where the last daemon had it: waiting, with the holder, or followed.
func (a *Agent) restoreMessage(stored store.Message) {
	q, state, m := &a.queue, &a.record.State, &message{Message: stored}
	if m.Status != rpc.StatusQueued {
		m.receipt = receiptFor(m.Text)
		m.joined = m.When == rpc.WhenNow
	}
	m.Shorten()
	m.shown = m.Message.Message
	if !m.Status.Pending() {
		q.followed = append(q.followed, m)
		if !m.joined && m.SentAt.After(state.TurnEndedAt) && state.Turn != rpc.TurnRunning {
			q.expected = &expectedTurn{of: m, after: state.Turns, until: m.SentAt.Add(ProofWithin)}
		}
		return
	}
	q.waiting = append(q.waiting, m)
	if m.Status != rpc.StatusSending {
		return
	}
	// Two are stored as sending if the earlier one's outcome could not be written. The holder remembers only the later.
	if earlier := q.sending; earlier != nil {
		if m.SentAt.Before(earlier.SentAt) {
			earlier, m = m, earlier
		}
		a.settle(earlier, rpc.StatusUnconfirmed, "its outcome was not stored")
	}
	q.sending = m
}

// restoreCheckpoints takes up what an earlier daemon had stored of the latest turn and the next.
func (a *Agent) restoreCheckpoints() {
	c, stored := &a.checkpoints, &a.record.State
	restore := func(from store.Checkpoint) *shot {
		result := FilesRecorded{Root: from.Root, Repository: from.Repository, Tree: from.Start, Missing: from.Missing}
		if from.Start == "" && from.Missing == "" {
			result.Missing = "the daemon stopped before git had recorded the files"
		}
		return &shot{result, from.From, a.stamp()}
	}
	if stored.NextCheckpoint.Start != "" {
		c.ahead = restore(stored.NextCheckpoint)
	}
	switch latest := stored.Checkpoint; {
	case latest.Turn != 0 && (latest.Until.IsZero() || latest.End == "" && latest.Missing == ""):
		c.open = []*openTurn{{Checkpoint: latest, saved: latest, start: restore(latest), prepared: true}}
	case latest.Whole() && stored.Review.Counted < latest.Turn:
		a.emit(CountChanges{})
	}
}
