package agent

import (
	"cmp"
	"strings"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// seenWithin is how long after its first entry a turn may show on the screen.
const seenWithin = 2 * time.Second

// Reply gives the reply of the latest turn on the live branch, and never another turn's.
func (a *Agent) Reply() (rpc.Reply, error) {
	turn, rewound := a.currentTurn()
	return ReplyOf(a.record.Name, turn, rewound)
}

// TranscriptCaughtUp reports whether the transcript has all that it will say of an ended turn.
func (a *Agent) TranscriptCaughtUp() bool {
	if !a.session.followed || a.session.why == "" {
		// why is empty until the transcript has first been looked for.
		return !a.session.followed
	}
	if a.record.State.Turn != rpc.TurnCompleted && a.record.State.Turn != rpc.TurnError {
		return true
	}
	if recorded, ok := a.recordedTurn(); ok {
		return recorded.State.Ended()
	}
	return !a.turnUnrecorded()
}

// turnUnrecorded reports whether the agent's latest turn is missing from the transcript.
func (a *Agent) turnUnrecorded() bool {
	s := &a.session
	if _, recorded := a.recordedTurn(); recorded || a.record.State.Turn == rpc.TurnNone || a.record.State.Turn == "" {
		return false
	}
	switch {
	case a.record.State.Turn == rpc.TurnRunning:
		return true
	case s.RewoundAt.After(a.record.State.TurnAfter) && s.Rewound(), s.movedAt.After(a.record.State.TurnAfter), a.report.View.Cut.At.After(a.record.State.TurnEndedAt):
		return false // the turn is on another branch, or in another session
	case a.record.State.Turn != rpc.TurnCompleted:
		return true
	}
	// The CLI's own work, such as a compaction, looks like a turn and leaves entries of other sorts.
	return !s.LastActivity.After(a.record.State.TurnAfter) || s.LastActivity.Before(a.turn.beganAt.Add(-seenWithin))
}

// cutUnrecorded reports whether the screen has shown a rewind or a new conversation
// that the transcript does not have yet.
func (a *Agent) cutUnrecorded() bool {
	s, at := &a.session, a.report.View.Cut.At
	recorded := s.Rewound() && !a.report.View.Cut.Cleared && s.RewoundAt.After(at.Add(-seenWithin))
	return !at.IsZero() && !recorded && at.After(s.Latest().StartedAt) && at.After(s.StartedAt) && at.After(s.movedAt)
}

// currentTurn returns the latest turn on the live branch, and whether a rewind has made it that.
func (a *Agent) currentTurn() (turn aca.Turn, rewound bool) {
	s, cleared := a.session.Clone(), false
	if cut := aca.Cut(a.report.View.Cut); a.cutUnrecorded() {
		s.Rewind(cut.Leaves(s.Branch()), cut.At)
		cleared = cut.Cleared
	}
	turn = s.Current()
	_, recorded := a.recordedTurn()
	switch expected := a.queue.expected; {
	case expected != nil && !expected.of.Command && a.record.State.Turn != rpc.TurnRunning && !a.session.notBefore(turn.StartedAt, expected.of.SentAt):
		return aca.Turn{State: rpc.TurnRunning}, false
	case a.turnUnrecorded():
		return aca.Turn{State: a.record.State.Turn}, false
	case recorded && !s.Rewound() && (turn.Guessed || !turn.State.Ended()) && a.record.State.Turn != rpc.TurnNone:
		turn.State = cmp.Or(a.record.State.Turn, turn.State)
	}
	return turn, s.Rewound() && !cleared
}

// ReplyOf returns a turn's reply, or an error that says why it has none.
func ReplyOf(name string, turn aca.Turn, rewound bool) (rpc.Reply, error) {
	if turn.Reply != "" {
		return rpc.Reply{Text: turn.Reply, Turn: turn.State, Failure: turn.Why()}, nil
	}
	var why string
	switch {
	case turn.State == rpc.TurnRunning:
		why = "its turn is running and has said nothing yet"
	case turn.State == rpc.TurnInterrupted:
		why = "its latest turn was interrupted before it said anything"
	case turn.State == rpc.TurnError:
		why = "its latest turn failed: " + cmp.Or(turn.Failure, "agentd peek shows the error")
	case turn.State == rpc.TurnCompleted:
		why = "no transcript has any text of its latest turn; agentd trace shows its binding"
	case rewound:
		why = "its conversation was rewound, to the start or to a turn that agentd cannot tell"
	default:
		why = "no transcript has a turn of its present conversation yet; agentd trace shows its binding"
	}
	return rpc.Reply{}, rpc.Errorf(rpc.CodeNotFound, "noReply", "%s has no reply: %s", name, why)
}

// FailedPrompt returns what the latest turn was asked, if it failed and the transcript has that.
func (a *Agent) FailedPrompt() string {
	if recorded, ok := a.recordedTurn(); ok && a.record.State.Turn == rpc.TurnError {
		return strings.Join(recorded.Prompts, "\n\n")
	}
	return ""
}
