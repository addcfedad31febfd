package conversation

import (
	"bytes"
	"time"

	"agentd/aca"
	"agentd/internal/system/regular"
)

const maxNote = 64 << 10

// note is the file in which a running CLI names its session and state.
type note struct {
	aca.Live
	cli *aca.CLI
	// owner is nil once the process has gone, since a killed CLI leaves its file behind.
	owner *process
}

func (n *note) key() sessionKey { return sessionKey{n.cli.Kind, n.SessionID} }

// readNote takes in a note. One that is half written is skipped: the rest brings another event.
func (l *Library) readNote(cli *aca.CLI, path string, modified time.Time) {
	data, err := regular.Read(path, maxNote)
	if err != nil {
		return
	}
	var live aca.Live
	var ok bool
	_ = contain(func() { live, ok = cli.Transcripts.ReadLive(bytes.TrimPrefix(data, bom)) })
	if !ok || live.PID <= 0 || live.SessionID == "" {
		return
	}
	if live.At.IsZero() {
		live.At = modified
	}
	n, before := &note{Live: live, cli: cli}, l.notes[path]
	if before != nil && before.Live == live {
		return
	}
	if before != nil && before.PID == live.PID && before.owner != nil {
		n.owner, before.owner = before.owner, nil
		l.ended[before.key()] = time.Now() // unless the session is the same
	} else {
		l.dropNote(path)
		n.owner = l.watchProcess(live.PID, latest(live.At, modified), func() { l.noteEnded(l.notes[path]) })
	}
	l.notes[path] = n
	if n.owner != nil {
		delete(l.ended, n.key())
	} else {
		l.ended[n.key()] = latest(live.At, modified).Add(clockSlack) // its last turn began about then
	}
	l.noteChanged(n)
	if before != nil {
		l.settleSession(before.key())
	}
}

func (l *Library) dropNote(path string) {
	if n := l.notes[path]; n != nil {
		delete(l.notes, path)
		l.noteEnded(n)
	}
}

func (l *Library) noteEnded(n *note) {
	if n.owner != nil {
		n.owner.release()
		n.owner, l.ended[n.key()] = nil, time.Now()
		l.noteChanged(n)
	}
}

func (l *Library) noteChanged(n *note) {
	for f := range l.followers {
		if f.agent.CLI == n.cli && f.owns(n.PID) {
			f.rebind()
		}
	}
	// A live session may have been silent for longer than the window, and its last lines may be unread.
	l.loop.merge(n.key(), func() {
		if e := l.bySession(n.key()); e != nil && e.store == nil && (n.owner != nil || e.tail != nil) {
			l.read(e)
		}
	})
}

// noteOf returns the latest note of a live process that fits.
func (l *Library) noteOf(fits func(*note) bool) *note {
	var found *note
	for _, n := range l.notes {
		if n.owner != nil && fits(n) && (found == nil || n.At.After(found.At)) {
			found = n
		}
	}
	return found
}

// liveOf returns what is known of the live process of a session. Its PID is zero if none is known.
func (l *Library) liveOf(e *entry) aca.Live {
	if n := l.noteOf(func(n *note) bool { return n.key() == e.key }); n != nil {
		return n.Live
	}
	if e.holder != nil {
		return aca.Live{PID: e.holder.pid}
	}
	return aca.Live{}
}
