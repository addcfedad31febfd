package agent

import (
	"slices"
	"time"

	"agentd/holder"
	"agentd/rpc"
)

const (
	// ProofWithin is how long a submitted message may go without a sign that the CLI took it.
	ProofWithin = 15 * time.Second
	// commandShowsWithin is how soon a command that starts a turn or opens a menu does so.
	commandShowsWithin = 400 * time.Millisecond
)

// expectedTurn is a turn that should start soon.
type expectedTurn struct {
	of *message
	// after is the holder's count of turns before the message went in.
	after int
	until time.Time
}

// trackDelivery follows the message that is with the holder.
func (a *Agent) trackDelivery() {
	q := &a.queue
	if m := q.sending; m != nil && (!a.link.exists || (a.link.connected && !q.offering)) {
		a.takeOutcome(m)
	}
	if expected := q.expected; expected != nil {
		turn, recorded := a.turnOf(expected.of)
		if a.report.Turns > expected.after || (recorded && turn.State.Ended()) || !a.running() || a.passed(expected.until) {
			q.expected = nil
		}
	}
	a.failMisdirected()
}

// takeOutcome decides the fate of the message that is with the holder, from the holder's report and the transcript.
// The report names only the latest message that the holder was offered.
func (a *Agent) takeOutcome(m *message) {
	delivery := a.report.Delivery
	// An exit code from the store is not the holder's last word.
	holderDied := !a.link.exists && (a.report.ExitCode == nil || a.report.Seq == 0)
	_, recorded := a.turnOf(m)
	notTaken := delivery.ID != m.ID || delivery.Outcome == holder.OutcomeRefused
	switch {
	case notTaken && !holderDied:
		// The holder never got the offer or has refused it, so nothing was typed.
		a.requeue(m)
	case recorded && (delivery.Outcome != holder.OutcomePending || a.verdict.InTurn || !a.link.exists):
		// The transcript has the prompt.
		a.markDelivered(m)
	case notTaken, delivery.Outcome == holder.OutcomePending && !a.link.exists:
		a.markUnconfirmed(m, "the agent's holder died while the message went in")
	case delivery.Outcome == holder.OutcomePending:
		// The holder is still typing.
	case delivery.Outcome == holder.OutcomeWithdrawn:
		a.settle(m, rpc.StatusCancelled, "")
	case delivery.Outcome == holder.OutcomeFailed:
		a.settle(m, rpc.StatusFailed, delivery.Reason)
	case delivery.Outcome != holder.OutcomeSubmitted:
		a.markUnconfirmed(m, delivery.Reason)
	case delivery.Turnless || delivery.Joined || delivery.Echoed || a.report.Turns > delivery.Turns:
		// It was submitted. Either it starts no turn of its own, or the screen has shown that the CLI took it.
		a.markDelivered(m)
	default:
		// It was submitted, and the proof is yet to come.
		if m.submittedAt.IsZero() {
			m.submittedAt = a.now
		}
		if !a.link.exists || a.passed(m.submittedAt.Add(ProofWithin)) {
			a.markUnconfirmed(m, "the text left the input box, but no turn and no transcript entry followed")
		}
	}
}

// markDelivered settles a message that went in, and holds the next one back until its turn shows.
func (a *Agent) markDelivered(m *message) {
	q, delivery := &a.queue, a.report.Delivery
	m.Turn, m.joined = rpc.TurnRunning, delivery.Joined
	a.record.State.LastSend = m.SentAt
	q.retryAfter = 0
	switch {
	case delivery.Turnless:
		q.expected = &expectedTurn{of: m, after: delivery.Turns, until: a.now.Add(commandShowsWithin)}
	case !delivery.Joined:
		q.expected = &expectedTurn{of: m, after: delivery.Turns, until: a.now.Add(ProofWithin)}
	}
	q.followed = append(q.followed, m)
	a.settle(m, rpc.StatusDelivered, "")
}

// markUnconfirmed settles a message that may or may not have gone in, and pauses those behind it.
func (a *Agent) markUnconfirmed(m *message, reason string) {
	// Only the latest is watched for late proof.
	a.queue.followed = slices.DeleteFunc(a.queue.followed, func(old *message) bool { return old.Status == rpc.StatusUnconfirmed })
	m.joined = m.When == rpc.WhenNow
	a.queue.followed = append(a.queue.followed, m)
	// The pause is stored first, so that a daemon that dies in between lets no later message go.
	a.pause(time.Time{})
	a.settle(m, rpc.StatusUnconfirmed, reason)
}

// failMisdirected fails the queued messages of a program that another has replaced.
func (a *Agent) failMisdirected() {
	if a.report.Seq == 0 || a.report.Process == rpc.ProcessExited {
		return
	}
	for _, m := range slices.Clone(a.queue.waiting) {
		if m.Status == rpc.StatusQueued && (m.Kind != a.report.Kind || a.report.Process == rpc.ProcessShell) {
			a.settle(m, rpc.StatusFailed, "another program has taken the place of the "+m.Kind+" agent that it was sent to")
		}
	}
}
