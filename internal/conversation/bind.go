package conversation

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/system/proc"
	"agentd/rpc"
)

// The words for boundBy that do not come from a CLI's Locate.
const (
	byLaunch    = "launch"
	byPIDFile   = "pidFile"
	byTitle     = "title"
	byStatus    = "statusLine"
	byPrompt    = "prompt"
	byDirectory = "directory"
)

func explain(by string) string {
	switch by {
	case byLaunch:
		return "the session's id was given when the agent was started"
	case byPIDFile:
		return "the CLI's file for this process names the session"
	case byTitle:
		return "the CLI shows the session's id in its title or on its screen"
	case byStatus:
		return "the CLI told the session's id to its status line or hook"
	case "openFile":
		return "the CLI's process holds a file of this session open"
	case byPrompt:
		return "a message sent to the agent appeared in this session, in its directory"
	case byDirectory:
		return "a last resort: this session began in the agent's directory after the agent did, and nothing else can own it"
	}
	return "the CLI names the session (" + by + ")"
}

// rebind looks at all the evidence, and tells of any change.
func (f *Follower) rebind() {
	binding, why, signal, e := f.binding, f.why, f.signal, f.entry
	if f.agent.PID != 0 {
		var location aca.Location
		if location, f.identified = f.identify(); f.identified {
			f.bindTo(location)
		}
	}
	f.findEntry()
	if f.agent.PID != 0 && !f.identified {
		f.guess()
	}
	if f.why == "" {
		f.why = "the CLI has named no session, and none has begun in the agent's directory; most CLIs begin one with the first prompt"
	}
	if f.binding != binding || f.why != why || f.signal != signal || f.entry != e {
		f.notify()
	}
}

// identify returns the session that the CLI itself names, by the freshest means that it has.
func (f *Follower) identify() (aca.Location, bool) {
	cli, status := f.agent.CLI, f.status
	f.status, f.signal = aca.Status{}, state.SignalNone
	if cli.Transcripts.Locate != nil || cli.Transcripts.ReadLive != nil {
		if location, ok := f.ask(f.agent.PID); ok {
			return location, true
		}
		// A launcher's child is asked only if the launcher has no answer, so a second CLI never is.
		if !f.identified || len(f.family) > 1 {
			f.family = family(f.agent.PID, cli)
			for _, pid := range f.family[1:] {
				if location, ok := f.ask(pid); ok {
					return location, true
				}
			}
		}
	}
	if f.shown != "" {
		return aca.Location{SessionID: f.shown, By: byTitle}, true
	}
	if status.SessionID != "" || status.Path != "" {
		return aca.Location{SessionID: status.SessionID, Path: status.Path, By: byStatus}, true
	}
	// A CLI that has named its session once will name the next one too.
	return aca.Location{}, f.identified
}

// ask returns the session that one process names.
func (f *Follower) ask(pid int) (location aca.Location, ok bool) {
	cli := f.agent.CLI
	if n := f.l.noteOf(func(n *note) bool { return n.cli == cli && n.PID == pid }); n != nil {
		f.signal = n.Signal
		return aca.Location{SessionID: n.SessionID, By: byPIDFile}, true
	}
	if cli.Transcripts.Locate == nil {
		return location, false
	}
	process := aca.Process{
		PID: pid, Roots: f.agent.Roots, Session: f.shown,
		OpenFiles: sync.OnceValue(func() []string { return proc.OpenFiles(pid) }),
	}
	if err := contain(func() { location, ok = cli.Transcripts.Locate(process) }); err != nil {
		f.l.problems.report("", "cannot locate a session of "+cli.Kind+": "+err.Error())
	}
	// Locate reads the same files as we do, but cannot tell one that an earlier owner of the pid left.
	for _, n := range f.l.notes {
		if n.owner == nil && n.PID == pid && n.key() == (sessionKey{cli.Kind, location.SessionID}) {
			return location, false
		}
	}
	return location, ok
}

// owns reports whether a process is, or may be, this run of the CLI.
func (f *Follower) owns(pid int) bool {
	return f.agent.PID != 0 && (pid == f.agent.PID || !f.identified || slices.Contains(f.family, pid))
}

// bindKnown starts from what was stored or given at launch.
func (f *Follower) bindKnown(known rpc.Transcript) {
	known.BoundBy = cmp.Or(known.BoundBy, byLaunch)
	f.move(known, explain(known.BoundBy))
	if f.entry != nil {
		return
	}
	for _, s := range f.l.stores {
		if s.cli == f.agent.CLI && !s.covered.IsZero() {
			f.l.refresh(s, time.Time{})
		}
	}
}

// bindTo moves to the session that the CLI names, unless that cannot be the agent's.
func (f *Follower) bindTo(location aca.Location) {
	if location.SessionID == "" && location.Path == "" {
		return
	}
	binding := rpc.Transcript{Path: location.Path, SessionID: location.SessionID, BoundBy: location.By}
	e := f.l.entryOf(f.agent.CLI, binding)
	sameID := binding.SessionID != "" && (binding.SessionID == f.binding.SessionID ||
		len(binding.SessionID) >= minPrefix && strings.HasPrefix(f.binding.SessionID, binding.SessionID))
	switch {
	case sameID || e != nil && e == f.entry:
		f.binding.BoundBy, f.why = location.By, explain(location.By)
		if f.entry == nil && location.Path != "" {
			f.binding.Path = location.Path
		}
	case e != nil && f.l.glanceAt(e) && e.session.Sidechain:
		f.why = "the CLI names a subagent's session, which is never an agent's own"
	case e != nil && f.l.runningOwner(e) != nil:
		f.why = "the CLI names a session that another running agent holds"
	default:
		f.move(binding, explain(location.By))
	}
}

func (f *Follower) move(binding rpc.Transcript, why string) {
	before := f.key()
	f.binding, f.why, f.entry = binding, why, nil
	f.leave(before)
	f.findEntry()
}

// findEntry connects the binding to its file, once there is one.
func (f *Follower) findEntry() {
	l, cli := f.l, f.agent.CLI
	if f.entry != nil || f.binding == (rpc.Transcript{}) {
		return
	}
	if path := f.binding.Path; filepath.IsAbs(path) && l.entryOf(cli, f.binding) == nil {
		path = resolve(path)
		if !slices.ContainsFunc(l.roots, func(r root) bool { return r.cli == cli && r.reaches(path, false) }) {
			l.addRoot(root{cli, path, oneTranscript})
		}
	}
	e := l.entryOf(cli, f.binding)
	if e == nil {
		return
	}
	if e.store == nil {
		l.lookAt(e, study)
		l.watchFile(e.path)
	} else if !l.warm[e] {
		l.refresh(e.store, e.modified.Add(-time.Second)) // for the prompts and replies
	}
	f.entry = e
	f.adoptNames()
	l.settle(e)
}

// adoptNames completes the binding from its file, which may know more of the id or less.
func (f *Follower) adoptNames() {
	f.binding.Path = f.entry.path
	if id := f.entry.key.id; !strings.HasPrefix(f.binding.SessionID, id) {
		f.binding.SessionID = id
	}
}

// entryOf returns the session that a binding names, or nil if it has no file yet.
func (l *Library) entryOf(cli *aca.CLI, binding rpc.Transcript) *entry {
	if binding.Path != "" {
		if e := l.files[resolve(binding.Path)]; e != nil && e.cli == cli {
			return l.live(e)
		}
	}
	return l.lookUp(sessionKey{cli.Kind, binding.SessionID})
}

func (l *Library) runningOwner(e *entry) *Follower {
	for f := range l.followers {
		if f.entry == e && f.agent.PID != 0 {
			return f
		}
	}
	return nil
}

// offer lets the managed agents claim a session that has changed. A new one that may
// be theirs is kept out of sight for a moment, as a CLI may name it a little later.
func (l *Library) offer(e *entry) {
	// The first look may have come between the file's creation and its first line.
	isNew := e.turn.state == "" || (e.turn.state == rpc.TurnNone && e.withheld.IsZero() && e.published == nil)
	for f := range l.followers {
		if f.agent.CLI != e.cli {
			continue
		}
		near := f.agent.PID != 0 && l.recent(e.modified) && f.sharesDirectory(e)
		if near && (isNew || !f.identified) || f.entry == nil && f.awaits(e) {
			f.rebind()
		}
		// A CLI that names its sessions would have named one that has had a whole turn.
		named := f.identified && e.session.Latest().State.Ended()
		if near && isNew && !named && !e.session.Sidechain && !f.predates(e) && l.liveOf(e).PID == 0 {
			e.withheld = time.Now().Add(l.delays.claim)
		}
	}
}

// awaits reports whether a session may be the one that the binding names.
func (f *Follower) awaits(e *entry) bool {
	id := f.binding.SessionID
	return filepath.Base(f.binding.Path) == filepath.Base(e.path) || id != "" && (strings.HasPrefix(e.key.id, id) || strings.HasPrefix(id, e.key.id))
}
