package conversation

import (
	"slices"
	"sync/atomic"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

// Managed is an agent that agentd started, and whose session is to be followed.
type Managed struct {
	CLI *aca.CLI
	// PID is zero for an agent that has exited.
	PID       int
	Cwd       string
	StartedAt time.Time
	Roots     []string
	// Known is the stored binding, or a session id given at launch.
	Known rpc.Transcript
	// Earlier has the ids of the agent's earlier sessions.
	Earlier []string
}

// Update is all that is known of an agent's session.
type Update struct {
	Binding rpc.Transcript
	// Why says how the binding was made, or why there is none.
	Why     string
	Session aca.Session
	// Signal is the state in the CLI's per-pid file.
	Signal state.Signal
	// AsOf is the time that was given to the latest Read.
	AsOf time.Time
}

// Follower follows one agent's session. Its methods never block and never call back.
type Follower struct {
	l        *Library
	onUpdate func(Update)
	closed   atomic.Bool

	// The rest belongs to the loop.
	agent   Managed
	binding rpc.Transcript
	why     string
	signal  state.Signal
	asOf    time.Time
	// entry is nil while the session has no file.
	entry *entry
	// earlier has the sessions that the agent has left.
	earlier []sessionKey
	// family has the pids of this run of the CLI.
	family []int
	// shown is the session id on the screen, and status a status line that has not been acted on.
	shown          string
	status, lastIn aca.Status
	// identified is true while the CLI itself names its session.
	identified bool
	// moments are the latest times at which a turn began or ended, and sent the latest message.
	moments []time.Time
	sent    message
}

const keptMoments = 8

// Follow binds an agent to its session, and calls onUpdate at first and with each change.
func (l *Library) Follow(agent Managed, onUpdate func(Update)) *Follower {
	f := &Follower{l: l, agent: agent, onUpdate: onUpdate}
	if agent.CLI == nil || agent.CLI.Transcripts == nil {
		f.why = "this kind of agent keeps no transcript that agentd can read"
		f.notify()
		return f
	}
	// The caller may have made its CLIs anew, and the library tells them apart by address.
	if known := l.opts.CLIs.ByKind(agent.CLI.Kind); known != nil && known.Transcripts != nil {
		f.agent.CLI = known
	}
	l.loop.add(f.begin)
	return f
}

func (f *Follower) begin() {
	l := f.l
	l.followers[f] = true
	f.agent.Cwd = resolve(f.agent.Cwd)
	l.addRoots(f.agent.CLI, f.agent.Roots)
	for _, id := range f.agent.Earlier {
		f.leave(sessionKey{f.agent.CLI.Kind, id})
	}
	if known := f.agent.Known; known.SessionID != "" || known.Path != "" {
		f.bindKnown(known)
	}
	f.rebind()
	f.notify()
}

// do runs a job on the loop, unless the follower follows nothing.
func (f *Follower) do(job func()) {
	f.l.loop.add(func() {
		if f.l.followers[f] {
			job()
		}
	})
}

// Hint passes on the session id that the screen shows, and the latest status line.
func (f *Follower) Hint(session string, status aca.Status) {
	status = aca.Status{SessionID: status.SessionID, Path: status.Path}
	f.do(func() {
		if session == f.shown && status == f.lastIn {
			return
		}
		if status != f.lastIn {
			f.status = status
		}
		f.shown, f.lastIn = session, status
		f.rebind()
	})
}

// Recheck looks at the binding again: a turn has started or ended, or the agent has become ready.
func (f *Follower) Recheck() {
	now := time.Now()
	f.do(func() {
		f.moments = append(f.moments[max(len(f.moments)-keptMoments+1, 0):], now)
		if f.rebind(); f.entry == nil || !f.identified {
			f.l.catchUp()
		}
	})
}

// Read reads the session's file to its end without waiting for an event, and gives an update even if nothing is new.
func (f *Follower) Read(at time.Time) {
	f.do(func() {
		if e := f.entry; e != nil && e.store == nil && f.l.read(e) {
			// Other files get their turn first.
			f.Read(at)
			return
		}
		f.asOf = at
		f.notify()
	})
}

// Sending tells of a message that is about to be typed. Where the CLI does not name its
// session, the one in which that text appears is the agent's.
func (f *Follower) Sending(text string) {
	now := time.Now()
	f.do(func() { f.sent = message{aca.Squeeze(text), now} })
}

// Exited reads the session once more. It stays claimed.
func (f *Follower) Exited() {
	f.do(func() {
		f.rebind()
		f.agent.PID, f.family, f.signal = 0, nil, state.SignalNone
		if e := f.entry; e != nil && e.store == nil {
			f.l.read(e)
		}
		f.notify()
	})
}

// Close ends the updates. The agent's sessions stay out of windowed lists until they have a new turn.
func (f *Follower) Close() {
	f.closed.Store(true)
	f.do(func() {
		delete(f.l.followers, f)
		f.leave(f.key())
		for _, key := range f.earlier {
			f.l.settleSession(key)
		}
	})
}

func (f *Follower) key() sessionKey { return sessionKey{f.agent.CLI.Kind, f.binding.SessionID} }

// leave makes a session one of the agent's earlier ones.
func (f *Follower) leave(key sessionKey) {
	if key.id == "" {
		return
	}
	if !slices.Contains(f.earlier, key) {
		f.earlier = append(f.earlier, key)
	}
	now := time.Now()
	f.l.retired[key] = now
	for _, e := range f.l.sessions[key] {
		if e.withheld.After(now) {
			e.withheld = now // It has had its owner, so it waits for none.
		}
	}
	f.l.settleSession(key)
}

// claimed reports whether a session is a managed agent's, or was and has had no turn since.
func (l *Library) claimed(e *entry) bool {
	_, retired := l.retired[e.key]
	for f := range l.followers {
		if f.entry == e || e.key.id != "" && f.key() == e.key || retired && slices.Contains(f.earlier, e.key) {
			return true
		}
	}
	return false
}

func (f *Follower) notify() {
	update := Update{Binding: f.binding, Why: f.why, Signal: f.signal, AsOf: f.asOf}
	if f.entry != nil && f.entry.session != nil {
		update.Session = f.entry.session.Clone()
	}
	f.l.outbox.merge(f, func() {
		if !f.closed.Load() {
			f.onUpdate(update)
		}
	})
}
