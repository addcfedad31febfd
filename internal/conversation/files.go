package conversation

import (
	"cmp"
	"errors"
	"io/fs"
	"path/filepath"
	"time"

	"agentd/aca"
)

// foundFile takes in a JSONL file. One outside the window is not read until someone asks for it.
func (l *Library) foundFile(cli *aca.CLI, path, sessionID string, info fs.FileInfo, changed bool) {
	e := l.files[path]
	if e == nil {
		e = l.add(cli, path, sessionID)
		e.found, l.files[path] = info.ModTime(), e
		defer l.filesChanged(e.key)
	} else if !changed && e.size == info.Size() && e.modified.Equal(info.ModTime()) {
		return
	}
	e.modified, e.size = info.ModTime(), info.Size()
	if e.tail == nil {
		e.session = nil
		if l.warm[e] = true; !l.recent(e.modified) {
			l.markCold(e)
		}
	}
	switch {
	case !l.started:
	case changed:
		l.read(e)
	case e.tail != nil || l.recent(e.modified):
		l.readLater(e)
	}
}

func (l *Library) recent(at time.Time) bool { return time.Since(at) < l.opts.Window }

func (l *Library) readLater(e *entry) {
	l.loop.merge(e, func() {
		if l.has(e) {
			l.read(e)
		}
	})
}

// read takes in a file's new lines, and tells whoever cares. It reports whether more are still to be read.
func (l *Library) read(e *entry) bool {
	t := e.tail
	if t == nil {
		t = l.newTail(e, glance)
	}
	more, ok := l.advance(t)
	if more {
		l.readLater(e)
	}
	if ok {
		l.attach(e, t)
		l.changed(e)
	}
	return more
}

// glanceAt makes sure that an entry has been read, if it can be, and tells nobody.
func (l *Library) glanceAt(e *entry) bool {
	if e.session == nil {
		l.lookAt(e, glance)
		l.readLater(e)
	}
	return e.session != nil
}

// lookAt reads a file afresh, and tells nobody.
func (l *Library) lookAt(e *entry, d depth) {
	t := l.newTail(e, d)
	if _, ok := l.advance(t); ok {
		l.attach(e, t)
	}
}

// lookTask is the first look at a file, off the loop.
func (l *Library) lookTask(e *entry) task {
	t, modified := l.newTail(e, glance), e.modified
	return func() func() {
		_, ok := l.advance(t)
		return func() {
			switch {
			case !ok || !l.has(e) || e.session != nil:
			case !e.modified.Equal(modified):
				l.read(e)
			default:
				l.attach(e, t)
				l.changed(e)
			}
		}
	}
}

// A list of all sessions may read thousands of old ones, so their titles are not looked for as far.
const nearTitle, farTitle = 256 << 10, 64 << 20

func (l *Library) newTail(e *entry, d depth) *tail {
	t := &tail{path: e.path, cli: e.cli, problems: &l.problems, depth: d, titleReach: farTitle}
	if !l.recent(e.modified) && d.most == glance.most {
		t.titleReach = cmp.Or(e.cli.Transcripts.Marks.TitleWithin, nearTitle)
	}
	return t
}

// advance reads on, and reports a file that cannot be read. It needs nothing of the loop's.
func (l *Library) advance(t *tail) (more, ok bool) {
	more, err := t.read()
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.problems.report(t.path, "cannot read a transcript: "+cause(err))
	}
	return more, err == nil
}

// attach makes a tail the source of an entry.
func (l *Library) attach(e *entry, t *tail) {
	if e.tail == nil && l.recent(e.modified) {
		l.watchFile(e.path)
	}
	e.tail, e.session, l.warm[e] = t, &t.session, true
	if t.untimed && e.found.Before(t.session.StartedAt) {
		t.session.StartedAt = e.found
	}
	if id := t.session.ID; id != "" {
		l.rekey(e, sessionKey{e.cli.Kind, id})
	}
}

// watchFile makes sure of the events of a file whose folder was left out of the budget.
func (l *Library) watchFile(path string) {
	if folder := filepath.Dir(path); l.watcher.missed[folder] || l.watcher.missed[path] {
		l.watcher.add(path, true)
	}
}

// cool keeps of a session only what a list shows.
func (l *Library) cool(e *entry) {
	brief := *e.session
	brief.Turns, brief.Calls, brief.Earlier = nil, nil, nil
	if len(e.session.Turns) > 0 {
		turn := e.session.Latest()
		turn.Prompts, turn.Reply = nil, ""
		brief.Turns = []aca.Turn{turn}
	}
	for _, call := range e.session.Calls {
		brief.Calls = append(brief.Calls, aca.Call{Doing: call.Doing, Asks: call.Asks})
	}
	e.session, e.tail = &brief, nil
	e.alarm.clear()
	e.holder.release()
	e.holder = nil
	l.markCold(e)
}

// drop forgets a session that has been deleted. An agent that is bound to it waits for its return.
func (l *Library) drop(e *entry) {
	l.withdraw(e)
	e.alarm.clear()
	e.holder.release()
	defer l.filesChanged(e.key)
	l.remove(e)
	for f := range l.followers {
		if f.entry == e {
			f.entry = nil
		}
	}
}

// changed passes on what has been read of a session. Managed agents come first, so that
// a session of theirs is never shown as observed.
func (l *Library) changed(e *entry) {
	l.logs.wake()
	if l.runningOwner(e) == nil {
		l.offer(e)
	}
	for f := range l.followers {
		if f.wentOnIn(e) {
			f.binding.Path, f.entry = e.path, nil
			f.findEntry()
		}
		if f.entry == e {
			f.adoptNames()
			f.notify()
		}
	}
	l.settle(e)
}
