package agent

import (
	"cmp"
	"time"

	"agentd/holder"
	"agentd/rpc"
)

// After a refusal that the holder's reports do not explain, offers come ever more rarely.
const firstRetryAfter, lastRetryAfter = 20 * time.Millisecond, 2 * time.Second

// takeNext starts the next message on its way, if all its gates are open. It is first stored as sending,
// and MarkedSending then makes the offer, which waits for the snapshot of the files.
func (a *Agent) takeNext() *MarkSending {
	q := &a.queue
	if !a.verdict.Ready && !a.verdict.ReadyInTurn && !q.busy() {
		q.retryAt, q.retryAfter = time.Time{}, 0
	}
	m := q.next()
	if a.limit.holds {
		// A person's try does not wait behind the messages that wait for the reset.
		m = cmp.Or(q.nextOf(func(m *message) bool { return limitGate(a, m) == "" }), m)
	}
	if q.front = m; m == nil || !a.link.connected || a.changing || a.holdOn(m) != "" || !a.passed(q.retryAt) {
		return nil
	}
	m.SentAt = a.stamp()
	a.prepareCheckpoint(m)
	q.marking = m
	q.front = q.next()
	// The agent stops being ready now, and not at the holder's next report.
	a.holdForOwnMessages()
	marked := m.Message
	marked.Status, marked.HeldBy = rpc.StatusSending, ""
	return &MarkSending{marked}
}

func (in MarkedSending) apply(a *Agent) {
	q, m := &a.queue, a.queue.marking
	q.marking, q.sending, q.offering = nil, m, true
	m.Status, m.receipt = rpc.StatusSending, receiptFor(in.Text)
	m.promptsBefore = len(a.session.Latest().Prompts)
	q.closeProofs(m.SentAt)
	a.checkpoints.offer = &holder.Offer{ID: m.ID, Kind: m.Kind, Text: in.Text, When: m.When, Command: m.Command}
}

func (NotMarked) apply(a *Agent) {
	m := a.queue.marking
	a.queue.marking = nil
	a.requeue(m)
}

func (in OfferAnswered) apply(a *Agent) {
	a.queue.offering = false
	a.link.connected = a.link.connected && !in.Broken
	HolderReported{in.Report}.apply(a)
}

// requeue puts back a message of which nothing is in the agent.
func (a *Agent) requeue(m *message) {
	q := &a.queue
	m.Status, m.SentAt, m.receipt, q.sending = rpc.StatusQueued, time.Time{}, receipt{}, nil
	a.save(m)
	q.retryAfter = min(max(2*q.retryAfter, firstRetryAfter), lastRetryAfter)
	q.retryAt = a.now.Add(q.retryAfter)
}

// CanWithdraw reports whether the holder can be asked to give a message back, or no longer has it.
func (a *Agent) CanWithdraw(id string) bool {
	q := &a.queue
	return q.sending == nil || q.sending.ID != id || (!q.offering && a.link.connected)
}
