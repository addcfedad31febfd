package agent

import (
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
	recordedAt time.Time
	// place is the message's index among that turn's prompts.
	place       int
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

// turnOf finds the transcript's turn that has the message as a prompt, and notes it in the receipt.
func (a *Agent) turnOf(m *message) (aca.Turn, bool) {
	if !m.recordedAt.IsZero() {
		return m.findAgain(a.session.Turns)
	}
	last := a.report.Delivery
	submitted := m.Status == rpc.StatusDelivered || (m.Status == rpc.StatusSending && last.ID == m.ID && last.Outcome == holder.OutcomeSubmitted)
	for _, turn := range a.session.Turns {
		prompts := m.promptsSinceSent(&a.session, turn)
		for i, prompt := range prompts {
			// A CLI may add to a prompt, or join several. That counts only for a text that is known to have been submitted.
			if squeezed := aca.Squeeze(prompt); squeezed == m.squeezed || (submitted && strings.Contains(squeezed, m.squeezed)) {
				m.recordedAt, m.place, m.squeezed = turn.StartedAt, len(turn.Prompts)-len(prompts)+i, ""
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

// findAgain returns the turn of a prompt that was found before. OpenCode stores a prompt that comes during
// a turn at once, and only later records tell whether it joined that turn or started the next.
func (m *message) findAgain(turns []aca.Turn) (aca.Turn, bool) {
	for i, turn := range turns {
		if !turn.StartedAt.Equal(m.recordedAt) {
			continue
		}
		if m.place < len(turn.Prompts) || i+1 == len(turns) {
			return turn, true
		}
		m.recordedAt, m.place = turns[i+1].StartedAt, m.place-len(turn.Prompts)
	}
	for _, turn := range turns {
		// Its own turn has gone, so it is the latest prompt of the one that ran at its time.
		if len(turn.Prompts) > 1 && turn.StartedAt.Before(m.recordedAt) && (!turn.State.Ended() || turn.EndedAt.After(m.recordedAt)) {
			m.recordedAt, m.place = turn.StartedAt, len(turn.Prompts)-1
			return turn, true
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
		// A message that joined is neither the turn's first prompt nor one from before its offer.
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
