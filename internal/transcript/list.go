package transcript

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
	entries := l.changedSince(since)
	list := make([]Observed, 0, len(entries))
	for _, e := range entries {
		if !l.listed(e, &c) {
			continue
		}
		agent := l.describe(e, &c)
		inWindow := !agent.LastActivity.Before(since) || busy(agent)
		if since.IsZero() || inWindow && !agent.Sidechain && l.retired[e.key].IsZero() {
			list = append(list, Observed{agent, reply(e.session)})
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
	var readReply func() string
	l.withEntry(nameOrID, func(e *entry) {
		if c := (clock{now: time.Now()}); l.listed(e, &c) {
			found, readReply = Observed{l.describe(e, &c), reply(e.session)}, l.replyReader(e)
		}
	})
	if l.ctx.Err() != nil || readReply == nil {
		return Observed{}, false
	}
	if found.Reply == "" {
		found.Reply = readReply()
	}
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
			return e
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

// replyReader returns a function that reads a session's reply from the disk, off the loop.
func (l *Library) replyReader(e *entry) func() string {
	if s := e.store; s != nil {
		id, since := e.key.id, e.modified.Add(-time.Second)
		return func() string {
			sessions, _ := query(s.cli, s.path, since)
			if i := slices.IndexFunc(sessions, func(s aca.Session) bool { return s.ID == id }); i >= 0 {
				return reply(&sessions[i])
			}
			return ""
		}
	}
	t := l.newTail(e, depth{study.least, study.most, func(s *aca.Session) bool { return reply(s) != "" }})
	return func() string {
		l.advance(t)
		return reply(&t.session)
	}
}

// reply returns the latest text of the agent, which may be from an earlier turn.
func reply(s *aca.Session) string {
	for _, turn := range slices.Backward(s.Turns) {
		if turn.Reply != "" {
			return turn.Reply
		}
	}
	return ""
}

func asks(s *aca.Session) bool {
	return slices.ContainsFunc(s.Calls, func(call aca.Call) bool { return call.Asks })
}
