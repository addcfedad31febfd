package agent

import (
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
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
	// outcome is how the message's turn was seen to end, at endedAt. The transcript may yet say otherwise.
	outcome rpc.Turn
	endedAt time.Time
}

func receiptFor(text string) receipt { return receipt{squeezed: aca.Squeeze(aca.Clean(text))} }

// turnOf finds the transcript's turn that has the message as a prompt.
func (a *Agent) turnOf(m *message) (aca.Turn, bool) {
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
		for _, prompt := range m.promptsSinceSent(&a.session, turn) {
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
func (m *message) promptsSinceSent(s *session, turn aca.Turn) []string {
	switch {
	case !m.othersFrom.IsZero() && (s.notBefore(turn.StartedAt, m.othersFrom) || m.joined):
		return nil
	case s.notBefore(turn.StartedAt, m.SentAt):
		return turn.Prompts
	case m.joined && (!turn.State.Ended() || s.notBefore(turn.EndedAt, m.SentAt)):
		return turn.Prompts[min(max(1, m.promptsBefore), len(turn.Prompts)):]
	}
	return nil
}

// watchBox notes when a person's text has taken an unconfirmed message's place in the input box,
// so that typing the same words does not prove it.
func (a *Agent) watchBox(m *message) {
	box := a.report.View.Box
	m.leftBox = m.leftBox || box == state.BoxEmpty
	if m.othersFrom.IsZero() && m.leftBox && box == state.BoxDraft {
		m.othersFrom = a.stamp()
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
