package daemon

import (
	"cmp"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// seenWithin is how long after its first entry a turn may show on the screen.
const seenWithin = 2 * time.Second

// reply gives the reply of the latest turn on the live branch, and never another turn's.
func (d *daemon) reply(c *call, params rpc.AgentParams) (rpc.Reply, error) {
	c.Detach()
	a, err := d.lockManaged(params.Agent)
	if err != nil {
		observed, ok := d.library.Find(params.Agent)
		if !ok {
			return rpc.Reply{}, err
		}
		turn := observed.Current
		if !observed.Rewound {
			turn.State = observed.Agent.Turn
		}
		return replyOf(observed.Agent.Name, turn, observed.Rewound)
	}
	defer d.mu.Unlock()
	// The file lags the turn's end, and a new daemon's first look at it.
	_ = d.await(c, a.ID, replyWithin, func() bool { return a.session.follower == nil || a.transcriptCaughtUp() })
	turn, rewound := a.currentTurn()
	return replyOf(a.Name, turn, rewound)
}

// transcriptCaughtUp reports whether the transcript has all that it will say of an ended turn.
func (a *agent) transcriptCaughtUp() bool {
	if a.session.why == "" {
		return false
	}
	if a.State.Turn != rpc.TurnCompleted && a.State.Turn != rpc.TurnError {
		return true
	}
	if recorded, ok := a.recordedTurn(); ok {
		return recorded.State.Ended()
	}
	return !a.turnUnrecorded()
}

// turnUnrecorded reports whether the agent's latest turn is missing from the transcript.
func (a *agent) turnUnrecorded() bool {
	s := &a.session
	if _, recorded := a.recordedTurn(); recorded || a.State.Turn == rpc.TurnNone || a.State.Turn == "" {
		return false
	}
	switch {
	case a.State.Turn == rpc.TurnRunning:
		return true
	case s.RewoundAt.After(a.State.TurnAfter) && s.Rewound(), s.movedAt.After(a.State.TurnAfter), a.report.View.Cut.At.After(a.State.TurnEndedAt):
		return false // the turn is on another branch, or in another session
	case a.State.Turn != rpc.TurnCompleted:
		return true
	}
	// The CLI's own work, such as a compaction, looks like a turn and leaves entries of other sorts.
	return !s.LastActivity.After(a.State.TurnAfter) || s.LastActivity.Before(a.turn.beganAt.Add(-seenWithin))
}

// cutUnrecorded reports whether the screen has shown a rewind or a new conversation
// that the transcript does not have yet.
func (a *agent) cutUnrecorded() bool {
	s, at := &a.session, a.report.View.Cut.At
	recorded := s.Rewound() && !a.report.View.Cut.Cleared && s.RewoundAt.After(at.Add(-seenWithin))
	return !at.IsZero() && !recorded && at.After(s.Latest().StartedAt) && at.After(s.StartedAt) && at.After(s.movedAt)
}

// currentTurn returns the latest turn on the live branch, and whether a rewind has made it that.
func (a *agent) currentTurn() (turn aca.Turn, rewound bool) {
	s, cleared := a.session.Clone(), false
	if cut := aca.Cut(a.report.View.Cut); a.cutUnrecorded() {
		s.Rewind(cut.Leaves(s.Branch()), cut.At)
		cleared = cut.Cleared
	}
	turn = s.Current()
	_, recorded := a.recordedTurn()
	switch expected := a.queue.expected; {
	case expected != nil && !expected.of.Command && a.State.Turn != rpc.TurnRunning && !notBefore(turn.StartedAt, expected.of.SentAt):
		return aca.Turn{State: rpc.TurnRunning}, false
	case a.turnUnrecorded():
		return aca.Turn{State: a.State.Turn}, false
	case recorded && !s.Rewound() && (turn.Guessed || !turn.State.Ended()) && a.State.Turn != rpc.TurnNone:
		turn.State = cmp.Or(a.State.Turn, turn.State)
	}
	return turn, s.Rewound() && !cleared
}

func replyOf(name string, turn aca.Turn, rewound bool) (rpc.Reply, error) {
	if turn.Reply != "" {
		reply := rpc.Reply{Text: turn.Reply, Turn: turn.State}
		if turn.State == rpc.TurnError {
			reply.Failure = &rpc.Failure{Kind: rpc.FailureOther, Text: turn.Failure}
		}
		return reply, nil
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
