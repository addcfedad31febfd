package conversation

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentd/aca"
)

// Observed returns the sessions that were active since a time, the latest first. The zero time
// gives all, with sidechains. It waits for the first scan, and reads what has not been read yet.
func (l *Library) Observed(since time.Time) []Observed {
	if !l.await(l.scanned) {
		return nil
	}
	l.load(since)
	var list []Observed
	if !l.call(func() { list = l.list(since) }) {
		return nil
	}
	slices.SortFunc(list, func(a, b Observed) int {
		return cmp.Or(b.Agent.LastActivity.Compare(a.Agent.LastActivity), strings.Compare(a.Agent.ID, b.Agent.ID))
	})
	return list
}

func (l *Library) list(since time.Time) []Observed {
	c := clock{now: time.Now()}
	entries := slices.DeleteFunc(l.changedSince(since), func(e *entry) bool { return !l.listed(e, &c) })
	list := make([]Observed, 0, len(entries))
	for _, e := range entries {
		agent := l.describe(e, &c)
		inWindow := !agent.LastActivity.Before(since) || busy(agent)
		if since.IsZero() || inWindow && !l.putAway(e) {
			list = append(list, Observed{Agent: agent, Reply: e.session.Current().Reply})
		}
	}
	return list
}

// load reads the sessions that changed since a time and have not been read.
func (l *Library) load(since time.Time) {
	l.perform(func() (tasks []task) {
		l.catchUp()
		for _, s := range l.stores {
			if since.Before(s.covered) {
				tasks = append(tasks, l.queryTask(s, since))
			}
		}
		for _, e := range l.changedSince(since) {
			if e.session == nil {
				tasks = append(tasks, l.lookTask(e))
			}
		}
		return tasks
	})
}

// Find returns the observed session with that name, id or session id, however old it is.
func (l *Library) Find(nameOrID string) (Observed, bool) {
	var found Observed
	var session func() aca.Session
	l.withEntry(nameOrID, func(e *entry) {
		if c := (clock{now: time.Now()}); l.listed(e, &c) {
			found.Agent, session = l.describe(e, &c), l.withReply(e)
		}
	})
	if l.ctx.Err() != nil || session == nil {
		return Observed{}, false
	}
	read := session()
	found.Current, found.Rewound = read.Current(), read.Rewound()
	found.Reply, found.Agent.Title = found.Current.Reply, cmp.Or(found.Agent.Title, read.Title)
	return found, true
}

// MarkSeen notes that someone has looked at an observed session.
func (l *Library) MarkSeen(id string) {
	l.loop.add(func() {
		if e := l.find(id); e != nil {
			e.unseen = false
			l.settle(e)
		}
	})
}

// withEntry calls use on the loop, if there is such a session.
func (l *Library) withEntry(nameOrID string, use func(*entry)) {
	found := false
	try := func() {
		if e := l.find(nameOrID); e != nil {
			found = true
			use(e)
		}
	}
	if !l.await(l.scanned) || !l.call(try) || found {
		return
	}
	// A file is known by its path, but a store's old sessions only once they have been queried.
	l.perform(func() (tasks []task) {
		l.catchUp()
		for _, s := range l.stores {
			if !s.covered.IsZero() {
				tasks = append(tasks, l.queryTask(s, time.Time{}))
			}
		}
		return tasks
	})
	l.call(try)
}

func (l *Library) find(nameOrID string) *entry {
	tag := nameOrID[strings.LastIndexByte(nameOrID, '-')+1:]
	for length := min(len(tag), idLength); length >= tagLength; length-- {
		e := l.tags[tag[:length]]
		if e != nil && l.glanceWithParent(e) && (e.id == nameOrID || l.describe(e, &clock{}).Name == nameOrID) {
			if live := l.live(e); l.glanceWithParent(live) {
				return live
			}
		}
	}
	for _, cli := range l.opts.CLIs {
		if e := l.lookUp(sessionKey{cli.Kind, nameOrID}); e != nil && l.glanceWithParent(e) && e.key.id == nameOrID {
			return e
		}
	}
	return nil
}

func (l *Library) glanceWithParent(e *entry) bool {
	if !l.glanceAt(e) {
		return false
	}
	if parent := l.parent(e); parent != nil {
		l.glanceAt(parent)
	}
	return true
}

// withReply returns a function that gives a session with its reply. If that is not at hand,
// the function reads the disk, so it is called off the loop.
func (l *Library) withReply(e *entry) func() aca.Session {
	known := e.session.Clone()
	hasReply := func(s *aca.Session) bool { return s.Current().Reply != "" }
	if hasReply(&known) {
		return func() aca.Session { return known }
	}
	if s := e.store; s != nil {
		id, since := e.key.id, e.modified.Add(-time.Second)
		return func() aca.Session {
			sessions, _ := query(s.cli, s.path, since)
			if i := slices.IndexFunc(sessions, func(s aca.Session) bool { return s.ID == id }); i >= 0 {
				return sessions[i]
			}
			return known
		}
	}
	t := l.newTail(e, depth{study.least, study.most, func(s *aca.Session) bool { return hasReply(s) || study.enough(s) }})
	return func() aca.Session {
		if _, ok := l.advance(t); !ok {
			return known
		}
		return t.session
	}
}

func asks(s *aca.Session) bool {
	return slices.ContainsFunc(s.Calls, func(call aca.Call) bool { return call.Asks })
}
