package agent

import (
	"slices"
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/rpc"
	"agentd/store"
)

// readWithin bounds the wait for a ReadSession, since the transcript's disk may hang.
const readWithin = 30 * time.Second

// session is an agent's tie to its CLI's transcript.
type session struct {
	aca.Session
	// kind is that of the CLI whose session it is.
	kind    string
	binding rpc.Transcript
	// why says how the binding was made, or why there is none.
	why string
	// signal is the state in the CLI's per-pid file. It is shown by Explain, and is no evidence.
	signal state.Signal
	// earlier has the ids of the sessions that the agent has left, as by /clear. It left the last of them at movedAt.
	earlier []string
	movedAt time.Time

	// followed is true once FollowSession has been asked for, with this pid and cwd.
	followed bool
	pid      int
	cwd      string
	// readBy is when a new daemon stops waiting for its first look at the transcript.
	readBy time.Time
	// askedAt is the time of the latest ReadSession, and asOf that of the latest to be answered.
	askedAt, asOf time.Time

	// announced was read from announcement, the CLI's word of a tool call that is about to run.
	announced    aca.Call
	announcement string
}

func (in TranscriptRead) apply(a *Agent) {
	s := &a.session
	s.Session, s.why, s.signal, s.asOf, s.readBy = in.Session, in.Why, in.Signal, in.AsOf, time.Time{}
	if in.Binding != s.binding {
		a.bind(in.Binding)
	}
	if len(s.Turns) > 0 {
		a.record.State.Prompted = s.binding.SessionID
	}
}

// bind makes a session the agent's own, and stores that.
func (a *Agent) bind(binding rpc.Transcript) {
	s := &a.session
	if old := s.binding.SessionID; old != "" && old != binding.SessionID {
		s.movedAt = a.stamp()
	}
	s.moveTo(binding)
	if binding.SessionID != "" {
		a.emit(SaveBinding{store.Binding{Kind: s.kind, Transcript: binding}})
	}
}

func (s *session) moveTo(binding rpc.Transcript) {
	if old := s.binding.SessionID; old != "" && old != binding.SessionID && !slices.Contains(s.earlier, old) {
		s.earlier = append(s.earlier, old)
	}
	s.binding = binding
}

// followProgram keeps the transcript of the program in the foreground followed.
func (a *Agent) followProgram(before *holder.Report) {
	s, report := &a.session, &a.report
	switch {
	case !a.running() || a.cli.Transcripts == nil:
		if s.pid != 0 {
			a.emit(LeaveSession{})
		}
		s.pid = 0
	case report.PID != s.pid && (report.Kind != s.kind || (report.InShell && before.Seq > 0)):
		// A shell or a wrapper has started this CLI, so only its process can tell where its sessions are.
		s.moveTo(rpc.Transcript{})
		s.Session, s.kind, s.pid, s.followed = aca.Session{}, report.Kind, report.PID, false
		a.emit(InspectProgram{CLI: a.cli, PID: report.PID, Cwd: report.Cwd})
	case report.PID != s.pid:
		a.follow(report.PID)
	case report.Session != before.Session || report.Status != before.Status:
		a.emit(HintSession{report.Session, report.Status})
	case report.Process != before.Process:
		a.emit(RecheckSession{})
	}
}

func (in ProgramInspected) apply(a *Agent) {
	stored := &a.record.State
	stored.Roots, stored.Dir, stored.Moves = in.Roots, in.Dir, string(in.Moves)
	if in.StartedAt.After(stored.StartedAt) {
		stored.StartedAt = in.StartedAt.UTC().Truncate(time.Microsecond)
	}
	a.follow(a.session.pid)
}

// follow has the session of the process with that pid followed, or with 0 that of no process.
func (a *Agent) follow(pid int) {
	s, stored := &a.session, &a.record.State
	cli := a.clis(s.kind)
	s.askedAt, s.asOf = time.Time{}, time.Time{}
	if s.pid, s.cwd, s.followed = pid, a.sessionDir(), cli.Transcripts != nil; !s.followed {
		return
	}
	a.emit(FollowSession{
		CLI: cli, PID: pid, Cwd: s.cwd, StartedAt: stored.StartedAt, Roots: stored.Roots, Known: s.binding, Earlier: slices.Clone(s.earlier),
	})
	if pid != 0 {
		a.emit(HintSession{a.report.Session, a.report.Status})
	}
}

// firstReadIsOver reports whether a new daemon has had its first look at the transcript, or has given up waiting for it.
func (a *Agent) firstReadIsOver() bool { return a.passed(a.session.readBy) }

// readThrough reports whether a time has come, and all that the transcript had by then has been read.
// Waiting alone does not show that, since on an overloaded machine the reading can lag by many seconds.
func (a *Agent) readThrough(at time.Time) bool {
	s := &a.session
	if !a.passed(at) {
		return false
	}
	if s.binding.Path == "" || !s.followed || !s.asOf.Before(at) {
		return true
	}
	if s.askedAt.Before(at) {
		s.askedAt = a.now
		a.emit(ReadSession{a.now})
	}
	return a.passed(at.Add(readWithin))
}

// sessionAhead returns the session with the call that the CLI has announced but not yet written.
func (a *Agent) sessionAhead() *aca.Session {
	s := &a.session
	if s.announcement != a.report.Call {
		s.announced, s.announcement = aca.Call{}, a.report.Call
		if s.announcement != "" && a.cli.ReadCall != nil {
			s.announced = a.cli.ReadCall(s.announcement)
		}
	}
	return s.With(s.announced)
}

// firstTurnSince returns the first turn to start after a time, unless that may have been forgotten.
func (s *session) firstTurnSince(at time.Time) aca.Turn {
	i := slices.IndexFunc(s.Turns, func(turn aca.Turn) bool { return s.notBefore(turn.StartedAt, at) })
	if i < 0 || (i == 0 && len(s.Turns) == aca.KeptTurns) {
		return aca.Turn{}
	}
	return s.Turns[i]
}

// notBefore reports whether a time in the transcript is no earlier than one of ours, at the transcript's precision.
// A transcript counts as having only seconds if all its times are whole seconds, since one may be so by chance.
func (s *session) notBefore(recorded, ours time.Time) bool {
	precision := time.Second
	if recorded.Nanosecond() != 0 || slices.ContainsFunc(s.Turns, func(turn aca.Turn) bool {
		return turn.StartedAt.Nanosecond() != 0 || turn.EndedAt.Nanosecond() != 0
	}) {
		precision = time.Millisecond
	}
	return !recorded.Before(ours.Truncate(precision))
}
