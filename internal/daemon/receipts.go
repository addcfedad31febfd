package daemon

import (
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
)

const (
	// proofWithin is how long a submitted message may go without a sign that the CLI took it.
	proofWithin = 15 * time.Second
	// commandShowsWithin is how soon a command that starts a turn or opens a menu does so.
	commandShowsWithin = 400 * time.Millisecond
	// replyWithin is how far the transcript may lag the end of a turn.
	replyWithin = 3 * time.Second
)

// receipt is the search for a message in the transcript.
type receipt struct {
	// squeezed is the whole text, in the form in which texts are compared.
	squeezed string
	// recordedAt is the start of the transcript's turn that has the message.
	recordedAt  time.Time
	submittedAt time.Time
	// joined is true for a message that went in during a turn.
	joined bool
	// promptsBefore is how many prompts the running turn had when the message was offered.
	promptsBefore int
	// leftBox is true once the input box was seen without an unconfirmed message. Text that shows there
	// later is someone else's, and from othersFrom on a prompt is taken for theirs.
	leftBox    bool
	othersFrom time.Time
	// outcome is how the turn that the daemon saw ended, at endedAt.
	outcome rpc.Turn
	endedAt time.Time
}

func receiptFor(text string) receipt { return receipt{squeezed: aca.Squeeze(aca.Clean(text))} }

// expectedTurn is a turn that should start soon.
type expectedTurn struct {
	of *message
	// after is the holder's count of turns before the message went in.
	after int
	until time.Time
}

func (q *queue) awaitsTurn() bool { return q.expected != nil }

// aheadOfTranscript is true while so many ended turns await their replies that a session, which
// keeps only its latest turns, might drop one unread. Each waits for replyWithin at most.
func (q *queue) aheadOfTranscript() bool {
	awaiting := 0
	for _, m := range q.followed {
		if m.outcome != "" && m.Status == rpc.StatusDelivered && !m.joined {
			awaiting++
		}
	}
	return awaiting >= aca.KeptTurns/2
}

// turnOf finds the transcript's turn that has the message as a prompt.
func (a *agent) turnOf(m *message) (aca.Turn, bool) {
	if !m.recordedAt.IsZero() {
		i := slices.IndexFunc(a.session.Turns, func(turn aca.Turn) bool { return turn.StartedAt.Equal(m.recordedAt) })
		if i < 0 {
			return aca.Turn{}, false
		}
		return a.session.Turns[i], true
	}
	last := a.report.Delivery
	submitted := m.Status == rpc.StatusDelivered || (m.Status == rpc.StatusSending && last.ID == m.ID && last.Outcome == holder.OutcomeSubmitted)
	for _, turn := range a.session.Turns {
		for _, prompt := range m.promptsSinceSent(turn) {
			// A CLI may add to a prompt, or join several. That counts only for a text that is known to have been submitted.
			if squeezed := aca.Squeeze(prompt); squeezed == m.squeezed || (submitted && strings.Contains(squeezed, m.squeezed)) {
				m.recordedAt, m.squeezed = turn.StartedAt, ""
				return turn, true
			}
			if m.Status == rpc.StatusUnconfirmed && !m.joined {
				// Ours would have been the very next prompt.
				return aca.Turn{}, false
			}
		}
	}
	return aca.Turn{}, false
}

// promptsSinceSent returns those prompts of a turn that could be the message's.
func (m *message) promptsSinceSent(turn aca.Turn) []string {
	switch {
	case !m.othersFrom.IsZero() && (notBefore(turn.StartedAt, m.othersFrom) || m.joined):
		return nil
	case notBefore(turn.StartedAt, m.SentAt):
		return turn.Prompts
	case m.joined && (!turn.State.Ended() || notBefore(turn.EndedAt, m.SentAt)):
		return turn.Prompts[min(max(1, m.promptsBefore), len(turn.Prompts)):]
	}
	return nil
}

// watchBox notes when a person's text has taken an unconfirmed message's place in the input box,
// so that typing the same words does not prove it.
func (a *agent) watchBox(m *message) {
	box := a.report.View.Box
	m.leftBox = m.leftBox || box == state.BoxEmpty
	if m.othersFrom.IsZero() && m.leftBox && box == state.BoxDraft {
		m.othersFrom = now()
	}
}

// closeProofs keeps the prompt of a message that is now offered, such as a retry, from proving an earlier one.
func (q *queue) closeProofs(at time.Time) {
	for _, m := range q.followed {
		if m.Status == rpc.StatusUnconfirmed && m.othersFrom.IsZero() {
			m.othersFrom = at
		}
	}
}

// trackDelivery follows the message that is with the holder.
func (d *daemon) trackDelivery(a *agent) {
	q := &a.queue
	if m := q.sending; m != nil && (a.link == nil || (a.link.client != nil && !q.offering)) {
		d.takeOutcome(a, m)
	}
	if expected := q.expected; expected != nil {
		turn, recorded := a.turnOf(expected.of)
		if a.report.Turns > expected.after || (recorded && turn.State.Ended()) || !a.running() || a.passed(expected.until) {
			q.expected = nil
		}
	}
	d.failMisdirected(a)
}

func (d *daemon) takeOutcome(a *agent, m *message) {
	delivery := a.report.Delivery
	// An exit code from the store is not the holder's last word.
	holderDied := a.link == nil && (a.report.ExitCode == nil || a.report.Seq == 0)
	_, recorded := a.turnOf(m)
	switch {
	case delivery.ID != m.ID && !holderDied, delivery.Outcome == holder.OutcomeRefused && !holderDied:
		d.requeue(a, m)
	case recorded && (delivery.Outcome != holder.OutcomePending || a.verdict.InTurn || a.link == nil):
		d.markDelivered(a, m)
	case delivery.ID != m.ID, delivery.Outcome == holder.OutcomeRefused, delivery.Outcome == holder.OutcomePending && a.link == nil:
		d.markUnconfirmed(a, m, "the agent's holder died while the message went in")
	case delivery.Outcome == holder.OutcomePending:
	case delivery.Outcome == holder.OutcomeWithdrawn:
		d.settle(a, m, rpc.StatusCancelled, "")
	case delivery.Outcome == holder.OutcomeFailed:
		d.settle(a, m, rpc.StatusFailed, delivery.Reason)
	case delivery.Outcome != holder.OutcomeSubmitted:
		d.markUnconfirmed(a, m, delivery.Reason)
	case delivery.Turnless || delivery.Joined || delivery.Echoed || a.report.Turns > delivery.Turns:
		d.markDelivered(a, m)
	default:
		if m.submittedAt.IsZero() {
			m.submittedAt = time.Now()
		}
		if a.link == nil || a.passed(m.submittedAt.Add(proofWithin)) {
			d.markUnconfirmed(a, m, "the text left the input box, but no turn and no transcript entry followed")
		}
	}
}

func (d *daemon) markDelivered(a *agent, m *message) {
	q, delivery := &a.queue, a.report.Delivery
	m.Turn, m.joined = rpc.TurnRunning, delivery.Joined
	a.State.LastSend = m.SentAt
	q.retryAfter = 0
	switch {
	case delivery.Turnless:
		q.expected = &expectedTurn{of: m, after: delivery.Turns, until: time.Now().Add(commandShowsWithin)}
	case !delivery.Joined:
		q.expected = &expectedTurn{of: m, after: delivery.Turns, until: time.Now().Add(proofWithin)}
	}
	q.followed = append(q.followed, m)
	d.settle(a, m, rpc.StatusDelivered, "")
}

func (d *daemon) markUnconfirmed(a *agent, m *message, reason string) {
	// Only the latest is watched for late proof.
	a.queue.followed = slices.DeleteFunc(a.queue.followed, func(old *message) bool { return old.Status == rpc.StatusUnconfirmed })
	m.joined = m.When == rpc.WhenNow
	a.queue.followed = append(a.queue.followed, m)
	// In this order, a daemon that dies in between has released nothing.
	d.pause(a, time.Time{})
	d.settle(a, m, rpc.StatusUnconfirmed, reason)
}

// failMisdirected fails the queued messages of a program that another has replaced.
func (d *daemon) failMisdirected(a *agent) {
	if a.report.Seq == 0 || a.report.Process == rpc.ProcessExited {
		return
	}
	for _, m := range slices.Clone(a.queue.waiting) {
		if m.Status == rpc.StatusQueued && (m.Kind != a.report.Kind || a.report.Process == rpc.ProcessShell) {
			d.settle(a, m, rpc.StatusFailed, "another program has taken the place of the "+m.Kind+" agent that it was sent to")
		}
	}
}

func (q *queue) turnBegan() {
	for _, m := range q.followed {
		// The CLI may have kept it for this turn.
		if m.joined {
			m.outcome = ""
		}
	}
}

func (q *queue) turnEnded(outcome rpc.Turn) {
	for _, m := range q.followed {
		if m.outcome == "" {
			m.outcome, m.endedAt = outcome, time.Now()
		}
	}
}

// trackReplies ends each delivered message's turn, with its reply.
func (d *daemon) trackReplies(a *agent) {
	a.queue.followed = slices.DeleteFunc(a.queue.followed, func(m *message) bool {
		turn, recorded := a.turnOf(m)
		if m.Status == rpc.StatusUnconfirmed {
			if !recorded {
				a.watchBox(m)
				return false
			}
			m.Status, m.Reason, m.Turn, a.State.LastSend = rpc.StatusDelivered, "", rpc.TurnRunning, m.SentAt
			d.saveMessage(a, m)
		}
		outcome := a.outcomeOf(m, turn, recorded)
		if outcome == rpc.TurnRunning {
			return false
		}
		if !recorded && !m.joined && outcome != rpc.TurnNone {
			// The CLI changed the text beyond recognition, so its turn is told by time.
			turn = a.session.firstTurnSince(m.SentAt)
		}
		m.Turn, m.reply = outcome, turn.Reply
		d.saveMessage(a, m)
		return true
	})
}

// outcomeOf says how a delivered message's turn ended, or that it has not.
func (a *agent) outcomeOf(m *message, turn aca.Turn, recorded bool) rpc.Turn {
	idle := a.State.Turn != rpc.TurnRunning && a.queue.expected == nil && a.heardFrom()
	switch {
	case recorded && turn.State.Ended() && (m.outcome != "" || idle || !turn.StartedAt.Equal(a.session.Latest().StartedAt)):
		return turn.State
	case m.outcome == "" && idle:
		// No turn followed, or it ended while no daemon ran.
		m.outcome, m.endedAt = rpc.TurnNone, time.Now()
		if a.State.TurnEndedAt.After(m.SentAt) {
			m.outcome = a.State.Turn
		}
	case m.outcome == "":
		return rpc.TurnRunning
	}
	if a.cli.Transcripts != nil && m.outcome != rpc.TurnInterrupted && !m.Command && (a.transcriptUnread() || !a.passed(m.endedAt.Add(replyWithin))) {
		return rpc.TurnRunning
	}
	return m.outcome
}

// holdForOwnMessages keeps the agent from reading as ready, or as having a person's draft,
// between our paste and the start of its turn.
func (a *agent) holdForOwnMessages() {
	// The transcript may prove a message delivered before the screen has caught up.
	typing := a.report.Delivery.Outcome == holder.OutcomePending
	a.verdict.Draft = a.verdict.Draft && !typing
	if typing || a.queue.sending != nil || a.queue.expected != nil {
		a.holdAsTurn("a message is going in, and its turn is about to start")
	}
}
