package agent

import (
	"cmp"
	"slices"
	"time"

	"agentd/aca"
	"agentd/holder"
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
	// The holder remembers only the latest. An earlier one's outcome could not be written.
	if earlier := q.sending; earlier != nil {
		if m.SentAt.Before(earlier.SentAt) {
			earlier, m = m, earlier
		}
		a.settle(earlier, rpc.StatusUnconfirmed, "its outcome was not stored")
	}
	q.sending = m
}

func (in Launched) apply(a *Agent) {
	kind := in.Record.Launch.Kind
	a.record, a.saved, a.link, a.changing = in.Record, in.Record.State, link{exists: true}, false
	a.report, a.cli = holder.Report{Kind: kind, Process: rpc.ProcessStarting}, a.clis(kind)
	a.session.kind, a.server = kind, server{awaited: in.AwaitsServer}
	a.bind(in.Binding)
	// While the CLI starts, git does the slow part of the first turn's snapshot.
	a.takeShot(a.dir())
}

func (in Changing) apply(a *Agent) { a.changing = in.On }

func (Removed) apply(a *Agent) {
	q := &a.queue
	for _, m := range slices.Clone(q.waiting) {
		a.settle(m, rpc.StatusCancelled, store.RemovedReason)
	}
	for _, m := range q.followed {
		if m.Turn == rpc.TurnRunning {
			m.Turn = cmp.Or(m.outcome, rpc.TurnInterrupted)
			a.saveAndPublish(m)
		}
	}
	q.followed = nil
}

func (in Renamed) apply(a *Agent) { a.record.Name = in.Name }

// NextRun is what a resume needs to know of an exited agent.
type NextRun struct {
	Record store.Agent
	// Session is the latest conversation, and is empty if the next run's CLI could not go on with it.
	Session rpc.Transcript
	// HadTurn is true if that conversation had a turn, even if its transcript has gone.
	HadTurn bool
}

// NextRun says how to resume the agent.
func (a *Agent) NextRun() NextRun {
	next, s := NextRun{Record: a.record}, &a.session
	launch, state := &next.Record.Launch, &next.Record.State
	if a.report.InShell {
		state.Dir = ""
	} else if launch.Kind == aca.Generic && s.binding.Path != "" {
		// A wrapper's CLI has shown what it is.
		launch.Kind = s.kind
	}
	if s.kind != launch.Kind || a.clis(launch.Kind).Transcripts == nil {
		return next
	}
	next.Session = s.binding
	// After /clear, the agent's last turn may be an earlier conversation's.
	next.HadTurn = (s.binding.SessionID != "" && s.binding.SessionID == state.Prompted) ||
		(len(s.earlier) == 0 && (state.Turn == rpc.TurnRunning || state.Turn.Ended()))
	return next
}
