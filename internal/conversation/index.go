package conversation

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

const (
	idLength = 16
	// tagLength is the least of an id that goes into a name.
	tagLength = 5
	// minPrefix is the least of a session id that can stand for all of it.
	minPrefix = 8
)

// entry is one session: a JSONL file, or rows of a store.
type entry struct {
	cli  *aca.CLI
	path string
	// id and name are those of the observed agent. The name ends in tag, a start of id that no other entry has.
	id, tag, name string
	// key has the session's id, which until the file is read may be only the id's start.
	key sessionKey
	// found is the file's time when it was first seen; modified and size are the latest.
	found, modified time.Time
	size            int64

	// session is nil until the session has been read.
	session *aca.Session
	// tail is set while a file is followed.
	tail *tail
	// store and queried are set for a session in a store.
	store   *store
	queried time.Time

	// holder is a process that has the file open.
	holder *process
	// contested marks a session that another process may have begun.
	contested bool
	// withheld is until when a new session waits for a managed agent to claim it.
	withheld time.Time
	// turn is the latest turn as last shown, and unseen whether it ended in our sight.
	turn   shownTurn
	unseen bool
	// published is what OnObserved last got, unless OnGone has followed.
	published *Observed
	alarm     alarm
}

type shownTurn struct {
	state          rpc.Turn
	started, ended time.Time
}

type sessionKey struct{ kind, id string }

// index finds entries.
type index struct {
	files map[string]*entry
	tags  map[string]*entry
	// sessions has several entries for an id whose file has been copied.
	sessions map[sessionKey][]*entry
	// warm has the entries that are kept up to date. All others last changed by coldUntil.
	warm      map[*entry]bool
	coldUntil time.Time
}

func newIndex() index {
	return index{files: map[string]*entry{}, tags: map[string]*entry{}, sessions: map[sessionKey][]*entry{}, warm: map[*entry]bool{}}
}

// add makes an entry. Its id needs no reading and is the same in every run.
func (x *index) add(cli *aca.CLI, path, sessionID string) *entry {
	sum := sha256.Sum256([]byte(cli.Kind + "\x00" + path + "\x00" + sessionID))
	e := &entry{cli: cli, path: path, id: hex.EncodeToString(sum[:idLength/2])}
	for e.tag = e.id[:tagLength]; x.tags[e.tag] != nil && e.tag != e.id; {
		e.tag = e.id[:len(e.tag)+1]
	}
	x.tags[e.tag] = e
	x.rekey(e, sessionKey{cli.Kind, sessionID})
	return e
}

func (x *index) remove(e *entry) {
	x.rekey(e, sessionKey{})
	delete(x.files, e.path)
	delete(x.tags, e.tag)
	delete(x.warm, e)
}

func (x *index) has(e *entry) bool { return x.tags[e.tag] == e }

func (x *index) rekey(e *entry, key sessionKey) {
	if key == e.key {
		return
	}
	x.sessions[e.key] = slices.DeleteFunc(x.sessions[e.key], func(other *entry) bool { return other == e })
	if len(x.sessions[e.key]) == 0 {
		delete(x.sessions, e.key)
	}
	if e.key = key; key.id != "" {
		x.sessions[key] = append(x.sessions[key], e)
	}
}

// markCold notes an entry that is not kept up to date.
func (x *index) markCold(e *entry) {
	delete(x.warm, e)
	x.coldUntil = latest(x.coldUntil, e.modified)
}

// changedSince returns the entries that are warm or changed after a time.
func (x *index) changedSince(since time.Time) []*entry {
	entries := keys(x.warm)
	if !since.After(x.coldUntil) {
		for _, e := range x.tags {
			if !x.warm[e] && !e.modified.Before(since) {
				entries = append(entries, e)
			}
		}
	}
	return entries
}

// bySession returns the most current entry with that session id.
func (x *index) bySession(key sessionKey) *entry {
	if len(x.sessions[key]) == 0 {
		return nil
	}
	return slices.MaxFunc(x.sessions[key], compareVersions)
}

// lookUp finds a session also where the id asked for, or the one in a file's name, is only a start.
func (l *Library) lookUp(key sessionKey) *entry {
	if e := l.bySession(key); e != nil || len(key.id) < minPrefix {
		return e
	}
	var found []*entry
	for _, e := range l.tags {
		if e.key.kind != key.kind {
			continue
		}
		if e.session == nil && len(e.key.id) >= minPrefix && strings.HasPrefix(key.id, e.key.id) {
			l.glanceAt(e)
		}
		if strings.HasPrefix(e.key.id, key.id) {
			found = append(found, e)
		}
	}
	if len(found) == 0 || slices.ContainsFunc(found, func(e *entry) bool { return e.key != found[0].key }) {
		return nil
	}
	return l.bySession(found[0].key)
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
