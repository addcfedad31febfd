package daemon

import (
	"slices"
	"sync/atomic"
	"time"

	"agentd/aca"
	"agentd/holder"
	"agentd/internal/proc"
	"agentd/internal/state"
	"agentd/internal/transcript"
	"agentd/rpc"
	"agentd/store"
)

// firstReadWithin bounds how long a slow transcript keeps a restored agent's queue waiting.
const firstReadWithin = 10 * time.Second

// session is an agent's tie to its CLI's transcript.
type session struct {
	aca.Session
	// kind is that of the CLI whose session it is.
	kind    string
	binding rpc.Transcript
	why     string
	signal  state.Signal
	earlier []string
	// movedAt is when this daemon saw the agent go from one session to another.
	movedAt time.Time

	follower *transcript.Follower
	// latest is the follower's update that no refresh has taken yet. It needs no lock, so that
	// a busy daemon decides nothing on an older transcript than the library has read.
	latest *atomic.Pointer[transcript.Update]
	// pid and cwd are the process and the directory that the follower was made for.
	pid int
	cwd string
	// readBy is when a new daemon stops waiting for its first look at the transcript.
	readBy time.Time
	calls  calls
}

func (s *session) recheck() {
	if s.follower != nil {
		s.follower.Recheck()
	}
}

func (s *session) sending(text string) {
	if s.follower != nil {
		s.follower.Sending(text)
	}
}

func (s *session) close() {
	if s.follower != nil {
		s.follower.Close()
	}
	s.follower = nil
}

func (d *daemon) openLibrary() {
	cfg, _ := d.settings.current()
	stored, err := d.store.Retired()
	d.logFailure("reading the removed agents' sessions", err)
	retired := make([]transcript.Retired, len(stored))
	for i, r := range stored {
		retired[i] = transcript.Retired(r)
	}
	// The lock keeps the callbacks out until the library is in place.
	d.mu.Lock()
	defer d.mu.Unlock()
	d.library = transcript.Open(transcript.Options{
		CLIs: d.settings.clis(), Env: d.Env, Window: minutes(cfg.WindowMinutes), Log: d.Log,
		Retired: retired, OnObserved: d.observedChanged, OnGone: d.observedGone,
	})
}

// addClientRoots also looks for sessions where a client's environment puts them, which the
// daemon's may not, as when a service started it.
func (d *daemon) addClientRoots(c *call) {
	env, err := c.clientEnv(nil)
	if err != nil || env["HOME"] != d.Env["HOME"] {
		return
	}
	for _, cli := range d.settings.clis() {
		if cli.Transcripts != nil {
			d.library.AddRoots(cli.Kind, cli.Transcripts.Roots(env, nil, ""))
		}
	}
}

func minutes(n float64) time.Duration {
	const century = 100 * 365 * 24 * 60
	return time.Duration(min(n, century) * float64(time.Minute))
}

// restoreSession claims a stored agent's sessions before they can be taken for observed ones.
func (d *daemon) restoreSession(a *agent) error {
	bindings, err := d.store.Bindings(a.ID)
	a.session.kind = a.Launch.Kind
	for _, binding := range bindings {
		a.session.moveTo(binding.Transcript)
		a.session.kind = binding.Kind
	}
	if d.follow(a, 0); a.session.follower != nil {
		a.session.readBy = time.Now().Add(firstReadWithin)
	}
	return err
}

// transcriptUnread is true while a new daemon lacks what may be the only evidence of a turn.
func (a *agent) transcriptUnread() bool { return !a.passed(a.session.readBy) }

// firstTurnSince returns the first turn to start after a time, unless that may have been forgotten.
func (s *session) firstTurnSince(at time.Time) aca.Turn {
	i := slices.IndexFunc(s.Turns, func(turn aca.Turn) bool { return notBefore(turn.StartedAt, at) })
	if i < 0 || (i == 0 && len(s.Turns) == aca.KeptTurns) {
		return aca.Turn{}
	}
	return s.Turns[i]
}

func (s *session) moveTo(binding rpc.Transcript) {
	if old := s.binding.SessionID; old != "" && old != binding.SessionID && !slices.Contains(s.earlier, old) {
		s.earlier = append(s.earlier, old)
	}
	s.binding = binding
}

// follow starts following the session of the process with that pid, or of none.
func (d *daemon) follow(a *agent, pid int) {
	s, old := &a.session, a.session.follower
	s.follower, s.pid = nil, pid
	if cli := d.settings.cli(s.kind); cli.Transcripts != nil {
		d.library.AddRoots(s.kind, a.State.Roots)
		s.cwd = a.sessionDir()
		latest := new(atomic.Pointer[transcript.Update])
		s.latest = latest
		s.follower = d.library.Follow(transcript.Subject{
			CLI: cli, PID: pid, Cwd: s.cwd, StartedAt: a.State.StartedAt, Roots: a.State.Roots,
			Known: s.binding, Earlier: slices.Clone(s.earlier),
		}, func(update transcript.Update) {
			if latest.Swap(&update) == nil {
				go d.lockAndRefresh(a)
			}
		})
	}
	if old != nil {
		old.Close()
	}
}

func (d *daemon) takeUpdate(a *agent) {
	s := &a.session
	if s.follower == nil {
		return
	}
	update := s.latest.Swap(nil)
	if update == nil {
		return
	}
	s.Session, s.why, s.signal, s.readBy = update.Session, update.Why, update.Signal, time.Time{}
	if update.Binding != s.binding {
		d.bind(a, update.Binding)
	}
	if len(s.Turns) > 0 {
		a.State.Prompted = s.binding.SessionID
	}
}

func (d *daemon) bind(a *agent, binding rpc.Transcript) {
	if old := a.session.binding.SessionID; old != "" && old != binding.SessionID {
		a.session.movedAt = now()
	}
	a.session.moveTo(binding)
	if binding.SessionID != "" && d.agents[a.ID] == a {
		d.logFailure("saving a binding", d.store.Bind(a.ID, store.Binding{Kind: a.session.kind, Transcript: binding}))
	}
}

// followProgram keeps the follower on the program in the foreground.
func (d *daemon) followProgram(a *agent, before *holder.Report) {
	s, report := &a.session, &a.report
	switch {
	case !a.running() || a.cli.Transcripts == nil:
		if s.pid != 0 && s.follower != nil {
			s.follower.Exited()
		}
		s.pid = 0
		return
	case report.PID != s.pid:
		if report.Kind != s.kind || (report.InShell && before.Seq > 0) {
			d.beginSession(a)
		}
		d.follow(a, report.PID)
	case report.Session == before.Session && report.Status == before.Status:
		if report.Process != before.Process {
			s.recheck()
		}
		return
	}
	if s.follower != nil {
		s.follower.Hint(report.Session, report.Status)
	}
}

// beginSession starts afresh for a CLI that a shell or a wrapper has started.
func (d *daemon) beginSession(a *agent) {
	s, pid := &a.session, a.report.PID
	s.moveTo(rpc.Transcript{})
	s.Session, s.kind = aca.Session{}, a.report.Kind
	env, _ := proc.Environ(pid)
	args, _ := proc.Args(pid)
	a.State.Roots = a.cli.Transcripts.Roots(orDaemons(env, d.Env), args[min(1, len(args)):], a.report.Cwd)
	d.readDirectory(a, args)
	if info, err := proc.Stat(pid); err == nil && info.Started.After(a.State.StartedAt) {
		a.State.StartedAt = info.Started.UTC().Truncate(time.Microsecond)
	}
}

func orDaemons(pairs []string, daemons rpc.Env) rpc.Env {
	if env := rpc.EnvFrom(pairs); len(env) > 0 {
		return env
	}
	return daemons
}
