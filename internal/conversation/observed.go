package conversation

import (
	"cmp"
	"path/filepath"
	"reflect"
	"strings"
	"time"
	"unicode"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

// Observed is a session that no managed agent holds.
type Observed struct {
	// Agent lacks Project and Branch.
	Agent rpc.Agent
	// Reply is the text of the latest turn on the live branch. Outside the window only Find gives it.
	Reply string
	// Current is that turn, and Rewound is true if a rewind has made it the latest. Only Find gives them.
	Current aca.Turn
	Rewound bool
}

// settle brings an entry's observed state up to date, and sets the alarm for its next change.
func (l *Library) settle(e *entry) {
	if e.session == nil {
		return
	}
	c := clock{now: time.Now()}
	l.track(e, l.describe(e, &c))
	listed := l.listed(e, &c)
	agent := l.describe(e, &c)
	inWindow := !c.past(agent.LastActivity.Add(l.opts.Window)) || busy(agent)
	if listed && inWindow && !l.putAway(e) {
		l.publish(e, Observed{Agent: agent, Reply: e.session.Current().Reply})
	} else {
		l.withdraw(e)
	}
	if !inWindow && c.past(e.modified.Add(l.opts.Window)) && !l.claimed(e) {
		l.cool(e)
		return
	}
	l.warm[e] = true
	e.alarm.set(l.loop, c.next, func() {
		if l.has(e) {
			l.settle(e)
		}
	})
}

// settleSession settles the entries of a session whose process or owner has changed.
func (l *Library) settleSession(key sessionKey) {
	for _, e := range l.sessions[key] {
		l.settle(e)
	}
}

// clock answers whether times have passed, and keeps the earliest that has not.
type clock struct{ now, next time.Time }

func (c *clock) past(at time.Time) bool {
	if !at.After(c.now) {
		return true
	}
	if c.next.IsZero() || at.Before(c.next) {
		c.next = at
	}
	return false
}

// busy is true for a live process in a turn, which stays in the window however silent it is.
func busy(agent rpc.Agent) bool { return agent.PID != 0 && active(agent) }

func active(agent rpc.Agent) bool { return agent.Matches("active") }

// listed reports whether a session is one to show at all.
func (l *Library) listed(e *entry, c *clock) bool {
	if e.session == nil || l.live(e) != e || l.claimed(e) || !c.past(e.withheld) {
		return false
	}
	if len(e.session.Turns) > 0 {
		return true
	}
	// Without a turn there is no telling whose it is, and without a directory nothing to show.
	return e.withheld.IsZero() && e.session.Cwd != ""
}

// putAway reports whether a session shows only in a list of all sessions.
func (l *Library) putAway(e *entry) bool {
	return e.session.Sidechain || e.session.Archived || !l.retired[e.key].IsZero()
}

// track notes the starts and ends of turns.
func (l *Library) track(e *entry, agent rpc.Agent) {
	turn, before := e.session.Latest(), e.turn
	e.turn = shownTurn{agent.Turn, turn.StartedAt, turn.EndedAt}
	// Another look at the same turn may meet it at another line, but finds the same end.
	sameEnd := turn.State.Ended() && before.ended.Equal(turn.EndedAt)
	isNew := before.state != "" && !before.started.Equal(turn.StartedAt) && !sameEnd && !e.session.Rewound()
	for _, since := range []map[sessionKey]time.Time{l.retired, l.ended} {
		if at, ok := since[e.key]; ok && (turn.StartedAt.After(at) || isNew && time.Since(at) > l.delays.lag) {
			delete(since, e.key)
			e.turn.state = l.describe(e, &clock{now: time.Now()}).Turn
		}
	}
	switch {
	case e.turn == before:
	case !e.turn.state.Ended() || !turn.State.Ended() || agent.Sidechain || l.claimed(e) || !l.retired[e.key].IsZero():
		e.unseen = false
	case before.state == rpc.TurnRunning || isNew || before.state == "" && turn.EndedAt.After(l.opened):
		e.unseen = true
	}
	if e.turn.state == rpc.TurnRunning && (isNew || before.state == "") {
		l.wantHolder(e)
	}
}

func (l *Library) publish(e *entry, o Observed) {
	if e.published != nil && reflect.DeepEqual(*e.published, o) {
		return
	}
	e.published = &o
	if l.opts.OnObserved != nil {
		l.outbox.merge(e.id, func() { l.opts.OnObserved(o) })
	}
}

func (l *Library) withdraw(e *entry) {
	if e.published != nil && l.opts.OnGone != nil {
		l.outbox.merge(e.id, func() { l.opts.OnGone(e.id) })
	}
	e.published = nil
}

// describe returns the observed state of an entry that has been read.
func (l *Library) describe(e *entry, c *clock) rpc.Agent {
	s := e.session
	agent := rpc.Agent{
		ID: e.id, Kind: e.cli.Kind, Cwd: s.Cwd, Title: s.Title, Model: s.Model, Sidechain: s.Sidechain,
		Unseen: e.unseen, LastActivity: s.LastActivity.UTC(),
		Transcript: &rpc.Transcript{Path: e.path, SessionID: e.key.id},
	}
	if parent := l.parent(e); parent != nil && parent.session != nil {
		agent.Cwd = cmp.Or(parent.session.Cwd, s.Cwd)
	}
	if context := s.Context; context != (rpc.Context{}) {
		agent.Context = &context
	}
	// A new file may be read before it says where it runs. From then on the name stays.
	if e.name == "" && agent.Cwd != "" {
		e.name = cmp.Or(slug(agent.Cwd), e.cli.Kind) + "-" + e.tag
	}
	agent.Name = cmp.Or(e.name, e.cli.Kind+"-"+e.tag)
	l.judge(&agent, e, c)
	noteLimits(&agent, s, c)
	agent.StateSince = agent.StateSince.UTC()
	return agent
}

func (l *Library) parent(e *entry) *entry {
	if !e.session.Sidechain {
		return nil
	}
	return l.bySession(sessionKey{e.cli.Kind, e.session.Parent})
}

// judge fills in the state from the latest turn and from what is known of the process.
func (l *Library) judge(agent *rpc.Agent, e *entry, c *clock) {
	s, turn := e.session, e.session.Latest()
	live := l.liveOf(e)
	agent.Turn = turn.State
	set := func(activity rpc.Activity, hold rpc.Hold, since time.Time) {
		agent.Activity, agent.HeldBy, agent.StateSince = activity, hold, since
	}
	if live.PID != 0 {
		agent.PID, agent.Process = live.PID, rpc.ProcessRunning
	} else if at, gone := l.ended[e.key]; gone {
		agent.Process = rpc.ProcessExited
		set(rpc.ActivityUnknown, rpc.HoldExited, at)
		if turn.State == rpc.TurnRunning {
			agent.Turn = rpc.TurnInterrupted
		}
		return
	}

	atRest := live.Signal.AtRest() && !live.At.Before(turn.StartedAt)
	if turn.Guessed && !atRest && !c.past(turn.EndedAt.Add(l.delays.grace)) {
		agent.Turn = rpc.TurnRunning
	} else if turn.State == rpc.TurnRunning && atRest && c.past(latest(live.At, s.LastActivity).Add(l.delays.lag)) {
		agent.Turn = rpc.TurnInterrupted // it left no record
	}
	running := agent.Turn == rpc.TurnRunning
	silent := latest(s.LastActivity, turn.EndedAt).Add(l.delays.silence)
	switch {
	case live.PID == 0 && c.past(silent):
		set(rpc.ActivityUnknown, rpc.HoldUnknown, silent)
	case live.Signal == state.SignalBlocked:
		set(rpc.ActivityWaiting, rpc.HoldQuestion, live.At)
	case running && asks(s):
		set(rpc.ActivityWaiting, rpc.HoldQuestion, s.LastActivity)
	case running:
		set(rpc.ActivityWorking, rpc.HoldTurn, turn.StartedAt)
		if agent.Doing = s.Doing(); s.Resent {
			agent.Doing = rpc.DoingRetrying
		}
	case live.Signal == state.SignalWorking && live.At.After(turn.EndedAt):
		set(rpc.ActivityWorking, rpc.HoldTurn, live.At)
		agent.Doing = rpc.DoingThinking
	case live.Signal == state.SignalWorking && c.past(turn.EndedAt.Add(l.delays.lag)):
		set(rpc.ActivityWorking, rpc.HoldUnknown, turn.EndedAt)
		agent.Doing = rpc.DoingBackground
	case turn.EndedAt.IsZero():
		set(rpc.ActivityIdle, rpc.HoldUnknown, latest(s.LastActivity, live.At))
	default:
		set(rpc.ActivityIdle, rpc.HoldUnknown, turn.EndedAt)
	}
}

// noteLimits says why the latest turn failed, and how much of the plan is used.
func noteLimits(agent *rpc.Agent, s *aca.Session, c *clock) {
	turn := s.Latest()
	switch why := turn.Why(); {
	case why == nil:
	case agent.Turn == rpc.TurnError:
		why.Lifted = !why.ResetsAt.IsZero() && c.past(why.ResetsAt)
		agent.Failure = why
	case agent.Activity == rpc.ActivityWorking && !why.IsLimit():
		agent.Doing = rpc.DoingRetrying // The failure is still in doubt.
	}
	for _, limit := range s.Limits {
		if limit.ResetsAt.IsZero() || !c.past(limit.ResetsAt) {
			agent.Limits = append(agent.Limits, limit)
		}
	}
}

// slug makes the last part of a directory fit for a name.
func slug(dir string) string {
	const most = 20
	words := strings.FieldsFunc(strings.ToLower(filepath.Base(dir)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	letters := []rune(strings.Join(words, "-"))
	return strings.TrimSuffix(string(letters[:min(len(letters), most)]), "-")
}
