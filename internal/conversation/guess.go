package conversation

import (
	"slices"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// A turn's start and end in a transcript must be this near to the agent's to count as the same.
const (
	startSlack = 2 * time.Second
	endSlack   = 5 * time.Second
)

// message is a text as aca.Squeeze gives it, and when it was sent.
type message struct {
	text string
	at   time.Time
}

// in reports whether a session has the message as a prompt, from after it was sent.
func (m message) in(e *entry) bool {
	if m.text == "" || e == nil || e.session == nil {
		return false
	}
	return slices.ContainsFunc(e.session.Turns, func(turn aca.Turn) bool {
		current := !turn.State.Ended() || turn.EndedAt.After(m.at)
		return current && slices.ContainsFunc(turn.Prompts, func(prompt string) bool { return aca.Squeeze(prompt) == m.text })
	})
}

// guess is the last resort, for a CLI that does not name its session.
func (f *Follower) guess() {
	var free, prompted, fresh []*entry
	for e := range f.l.warm {
		if e.cli == f.agent.CLI && f.mayTake(e) {
			free = append(free, e)
		}
	}
	for _, e := range free {
		if f.sent.in(e) && !f.sent.in(f.entry) && !f.hasRival(func(r *Follower) bool { return r.sent.in(e) && !r.sent.in(r.entry) }) {
			prompted = append(prompted, e)
		}
		if !f.predates(e) && f.mayMoveTo(e) {
			fresh = append(fresh, e)
		}
	}
	if len(prompted) == 1 {
		f.take(prompted[0], byPrompt)
		return
	}
	if len(fresh) == 0 {
		return
	}
	f.markContested(fresh)
	if len(fresh) > 1 || fresh[0].contested {
		fresh = slices.DeleteFunc(fresh, func(e *entry) bool { return !f.aloneInStep(e) })
	}
	if len(fresh) == 1 {
		f.take(fresh[0], byDirectory)
	} else if f.binding == (rpc.Transcript{}) {
		f.why = "the agent's directory has several new sessions or several runs of this CLI, and nothing tells them apart yet"
	}
}

func (f *Follower) take(e *entry, by string) {
	if f.sent.in(f.entry) {
		f.sent = message{} // It would lead back to the session that is being left.
	}
	f.move(rpc.Transcript{Path: e.path, SessionID: e.key.id, BoundBy: by}, explain(by))
}

// mayTake reports whether a session is in the agent's directory, and nobody else's.
func (f *Follower) mayTake(e *entry) bool {
	if e.session == nil || e.session.Sidechain || !f.sharesDirectory(e) || e == f.entry {
		return false
	}
	for other := range f.l.followers {
		if other.entry == e || other.key() == e.key {
			return false
		}
	}
	pid := f.l.liveOf(e).PID
	return pid == 0 && f.l.ended[e.key].IsZero() || pid == f.agent.PID
}

// sharesDirectory is also true for a session that names no directory.
func (f *Follower) sharesDirectory(e *entry) bool {
	cwd := e.session.Cwd
	return cwd == "" || cwd == f.agent.Cwd || resolve(cwd) == f.agent.Cwd
}

// predates reports whether a session is older than the agent. A time in whole seconds has been rounded down.
func (f *Follower) predates(e *entry) bool {
	started := f.agent.StartedAt.Truncate(time.Millisecond)
	if e.session.StartedAt.Nanosecond() == 0 {
		started = started.Truncate(time.Second)
	}
	return e.session.StartedAt.Before(started)
}

// mayMoveTo reports whether a session can be what /new has put in the place of the present one.
func (f *Follower) mayMoveTo(e *entry) bool {
	if _, retired := f.l.retired[e.key]; retired {
		return false
	}
	began := e.session.StartedAt
	if f.entry != nil && f.entry.session != nil {
		s := f.entry.session
		if began.Before(latest(s.StartedAt, latest(s.Latest().StartedAt, s.Latest().EndedAt))) {
			return false
		}
		if len(s.Calls) > 0 {
			// What begins during a call is a second CLI that the call runs. But a plan's question runs
			// nothing, and its answer may carry the turn on in a new session.
			return len(s.Calls) == 1 && s.Calls[0].Plan != "" && e.session.Cwd != ""
		}
	}
	if len(e.session.Turns) == 0 {
		return e.session.Cwd != ""
	}
	// With a binding to lose or no directory to go by, the agent must have been seen to start that turn.
	return f.binding == (rpc.Transcript{}) && e.session.Cwd != "" || f.startedTurnAt(e.session.Latest().StartedAt)
}

// startedTurnAt reports whether the agent stirred at that time, other than to end the turn of its present session.
func (f *Follower) startedTurnAt(at time.Time) bool {
	var ended time.Time
	if f.entry != nil && f.entry.session != nil {
		ended = f.entry.session.Latest().EndedAt
	}
	return slices.ContainsFunc(f.moments, func(moment time.Time) bool {
		return moment.Sub(at).Abs() < min(startSlack, moment.Sub(ended))
	})
}

func (f *Follower) stirredAt(at time.Time, slack time.Duration) bool {
	return slices.ContainsFunc(f.moments, func(moment time.Time) bool { return moment.Sub(at).Abs() < slack })
}

// aloneInStep reports whether a session's latest turn began and ended with this agent's, and no other's.
func (f *Follower) aloneInStep(e *entry) bool {
	turn := e.session.Latest()
	return turn.State.Ended() && f.stirredAt(turn.StartedAt, startSlack) && f.stirredAt(turn.EndedAt, endSlack) &&
		!f.hasRival(func(r *Follower) bool { return r.stirredAt(turn.StartedAt, startSlack) })
}

// hasRival reports whether another agent that fits must guess in the same directory.
func (f *Follower) hasRival(fits func(*Follower) bool) bool {
	for r := range f.l.followers {
		if r != f && r.agent.PID != 0 && !r.identified && r.agent.CLI == f.agent.CLI && r.agent.Cwd == f.agent.Cwd && fits(r) {
			return true
		}
	}
	return false
}

// markContested marks sessions for good if another run of the CLI in this directory may have begun them.
func (f *Follower) markContested(entries []*entry) {
	if !slices.ContainsFunc(entries, func(e *entry) bool { return !e.contested }) {
		return
	}
	if f.hasRival(func(*Follower) bool { return true }) || runsIn(f.agent.Cwd, f.agent.CLI, f.l.managedPIDs(f.agent.CLI)) {
		for _, e := range entries {
			e.contested = true
		}
	}
}
