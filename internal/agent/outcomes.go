package agent

import (
	"slices"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// ReplyWithin is how far the transcript may lag the end of a turn.
const ReplyWithin = 3 * time.Second

// turnBegan forgets how the last turn ended for a message that joined it, since the CLI may have kept it for the new one.
func (q *queue) turnBegan() {
	for _, m := range q.followed {
		if m.joined {
			m.outcome = ""
		}
	}
}

// turnEnded notes the end of a turn for the messages that are in it. Their replies may come later.
func (q *queue) turnEnded(outcome rpc.Turn, at time.Time) {
	for _, m := range q.followed {
		if m.outcome == "" {
			m.outcome, m.endedAt = outcome, at
		}
	}
}

// trackReplies ends each delivered message's turn, with its reply.
func (a *Agent) trackReplies() {
	a.queue.followed = slices.DeleteFunc(a.queue.followed, func(m *message) bool {
		turn, recorded := a.turnOf(m)
		if m.Status == rpc.StatusUnconfirmed {
			if !recorded {
				a.watchBox(m)
				return false
			}
			// The transcript has it after all.
			m.Status, m.Reason, m.Turn, a.record.State.LastSend = rpc.StatusDelivered, "", rpc.TurnRunning, m.SentAt
			a.saveAndPublish(m)
		}
		outcome := a.outcomeOf(m, turn, recorded)
		if outcome == rpc.TurnRunning || a.checkpoints.closing {
			return false
		}
		if !recorded && !m.joined && outcome != rpc.TurnNone {
			// The CLI changed the text beyond recognition, so its turn is told by time.
			turn = a.session.firstTurnSince(m.SentAt)
		}
		m.Turn, m.Reply = outcome, turn.Reply
		a.saveAndPublish(m)
		return true
	})
}

// outcomeOf says how a delivered message's turn ended, or that it has not.
func (a *Agent) outcomeOf(m *message, turn aca.Turn, recorded bool) rpc.Turn {
	idle := a.record.State.Turn != rpc.TurnRunning && a.queue.expected == nil && a.heardFrom()
	switch {
	case recorded && turn.State.Ended() && (m.outcome != "" || idle || !turn.StartedAt.Equal(a.session.Latest().StartedAt)):
		return turn.State
	case m.outcome == "" && idle:
		// No turn followed, or it ended while no daemon ran.
		m.outcome, m.endedAt = rpc.TurnNone, a.now
		if a.record.State.TurnEndedAt.After(m.SentAt) {
			m.outcome = a.record.State.Turn
		}
	case m.outcome == "":
		return rpc.TurnRunning
	}
	// The turn is over on the screen. The transcript gets a while to bring its reply.
	within := ReplyWithin
	if m.outcome == rpc.TurnCompleted && a.session.binding.Path != "" {
		within = max(within, a.transcriptLag())
	}
	if a.cli.Transcripts != nil && m.outcome != rpc.TurnInterrupted && !m.Command && (!a.firstReadIsOver() || !a.readThrough(m.endedAt.Add(within))) {
		return rpc.TurnRunning
	}
	return m.outcome
}
