package conversation

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// outlivesParent is how long after its parent's last entry a subagent may still write.
const outlivesParent = 24 * time.Hour

var errClosed = errors.New("the daemon is stopping")

// Source is one transcript, for those who read it whole: a file, or a session in a database.
type Source struct {
	CLI *aca.CLI
	Key SourceKey
	// Size is 0 for a session in a database.
	Size     int64
	Modified time.Time
	// StartedAt is known only of a session in a database.
	StartedAt time.Time
	// listed is what a database's list of sessions says of it.
	listed *aca.Session
}

// SourceKey tells sources apart. Only a session in a database has a SessionID.
type SourceKey struct{ Path, SessionID string }

// Read is ReadEvents for a source.
func (s Source) Read(from Bookmark, listener *aca.Listener) (aca.Session, Bookmark, error) {
	session, next, err := ReadEvents(s.CLI, rpc.Transcript{Path: s.Key.Path, SessionID: s.Key.SessionID}, from, listener)
	if s.listed != nil {
		session = *s.listed
	}
	return session, next, err
}

// Subagent reports, from its first lines, whether a source is a subagent's.
func (s Source) Subagent() bool {
	if s.listed != nil {
		return s.listed.Sidechain
	}
	file, err := openSource(s.Key.Path, maxHead)
	if err != nil {
		return false
	}
	defer func() { _ = file.Close() }()
	t := &tail{path: s.Key.Path, cli: s.CLI, problems: &problems{log: slog.New(slog.DiscardHandler)}}
	return t.seek(file, file.size) == nil && t.session.Sidechain
}

// Sources returns every transcript of a kind, or with no kind of all, as it is on disk now.
func (l *Library) Sources(kind string) ([]Source, error) {
	var files, stores []Source
	listed := l.await(l.scanned) && l.call(func() {
		l.catchUp()
		files, stores = make([]Source, 0, len(l.files)), l.storesOf(kind)
		for _, e := range l.files {
			if kind == "" || e.cli.Kind == kind {
				files = append(files, e.source())
			}
		}
	})
	if !listed {
		return nil, errClosed
	}
	return append(measured(files), l.sessionsIn(stores)...), nil
}

// Family returns the transcripts of some sessions of one kind, with those of their subagents.
func (l *Library) Family(kind string, sessionIDs []string) ([]Source, error) {
	if !l.await(l.scanned) {
		return nil, errClosed
	}
	var heads, files []*entry
	var since time.Time
	// Only its own first lines say whose a subagent is, so the files of that time are looked at.
	l.perform(func() (tasks []task) {
		var until time.Time
		heads, since, until = l.filesOf(kind, sessionIDs)
		for _, e := range l.changedSince(since) {
			if e.cli.Kind == kind && e.session == nil && e.modified.Before(until) {
				tasks = append(tasks, l.lookTask(e))
			}
		}
		return tasks
	})
	var found, stores []Source
	listed := l.call(func() {
		stores = l.storesOf(kind)
		files = slices.DeleteFunc(l.changedSince(since), func(e *entry) bool {
			return e.cli.Kind != kind || e.store != nil || e.session == nil || !e.session.Sidechain
		})
		for _, e := range withDescendants(heads, files, func(e *entry) (string, string) { return e.key.id, parentID(e.session) }) {
			found = append(found, e.source())
		}
	})
	if !listed {
		return nil, errClosed
	}
	stored := l.sessionsIn(stores)
	named := slices.DeleteFunc(slices.Clone(stored), func(s Source) bool { return !slices.Contains(sessionIDs, s.Key.SessionID) })
	return append(measured(found), withDescendants(named, stored, func(s Source) (string, string) { return s.listed.ID, parentID(s.listed) })...), nil
}

func parentID(s *aca.Session) string {
	if s == nil || !s.Sidechain {
		return ""
	}
	return s.Parent
}

// filesOf returns the files of some sessions, and the times between which their subagents can have last written.
func (l *Library) filesOf(kind string, sessionIDs []string) (files []*entry, since, until time.Time) {
	since = time.Now()
	for _, id := range sessionIDs {
		live := l.lookUp(sessionKey{kind, id})
		if live == nil || live.store != nil {
			continue
		}
		for _, e := range slices.Clone(l.sessions[live.key]) {
			if l.glanceAt(e) && !slices.Contains(files, e) {
				files = append(files, e)
				since = slices.MinFunc([]time.Time{since, e.modified, cmp.Or(e.session.StartedAt, e.modified)}, time.Time.Compare)
				until = latest(until, e.modified.Add(outlivesParent))
			}
		}
	}
	return files, since.Add(-time.Minute), until
}

// withDescendants adds to some sessions those of the others that they spawned, at any depth.
func withDescendants[T comparable](family, others []T, ids func(T) (id, parent string)) []T {
	children := map[string][]T{}
	for _, other := range others {
		if _, parent := ids(other); parent != "" && !slices.Contains(family, other) {
			children[parent] = append(children[parent], other)
		}
	}
	for i := 0; i < len(family); i++ {
		id, _ := ids(family[i])
		family = append(family, children[id]...)
		delete(children, id)
	}
	return family
}

func (e *entry) source() Source { return Source{CLI: e.cli, Key: SourceKey{Path: e.path}} }

func (l *Library) storesOf(kind string) (stores []Source) {
	for _, s := range l.stores {
		if (kind == "" || s.cli.Kind == kind) && s.cli.Transcripts.QuerySessions != nil {
			stores = append(stores, Source{CLI: s.cli, Key: SourceKey{Path: s.path}})
		}
	}
	return stores
}

// measured asks the disk, since the event of a file's latest change may still be on its way.
func measured(files []Source) []Source {
	found := files[:0]
	for _, file := range files {
		if info, err := os.Stat(file.Key.Path); err == nil {
			file.Size, file.Modified = info.Size(), info.ModTime()
			found = append(found, file)
		}
	}
	return found
}

// sessionList is the sessions of a database, and the state of its files when they were listed.
type sessionList struct {
	stamp    string
	sessions []Source
}

// sessionsIn lists the sessions of databases. One that cannot be read just now keeps its last list.
func (l *Library) sessionsIn(stores []Source) (all []Source) {
	for _, store := range stores {
		path := store.Key.Path
		known, _ := l.listings.Load(path)
		list, _ := known.(sessionList)
		if stamp := storeStamp(path); stamp == "" || stamp != list.stamp {
			var sessions []aca.Session
			err := readStore(path, func(db *sql.DB) (err error) {
				sessions, err = store.CLI.Transcripts.QuerySessions(db)
				return err
			})
			if err == nil {
				list = sessionList{stamp: stamp}
				for i := range sessions {
					s := &sessions[i]
					list.sessions = append(list.sessions, Source{
						CLI: store.CLI, Key: SourceKey{path, s.ID}, Modified: s.LastActivity, StartedAt: s.StartedAt, listed: s,
					})
				}
				l.listings.Store(path, list)
			}
		}
		all = append(all, list.sessions...)
	}
	return all
}

// storeStamp changes with a database. It is empty while a commit may yet show without a change to the files.
func storeStamp(path string) (stamp string) {
	for _, file := range [...]string{path, path + walSuffix} {
		if info, err := os.Stat(file); err == nil {
			if time.Since(info.ModTime()) < commitLag {
				return ""
			}
			stamp += fmt.Sprintln(info.Size(), info.ModTime().UnixNano())
		}
	}
	return stamp
}

// NameOf returns the name under which a session is listed as an observed one. That of a session in
// a database that has not been listed yet is its id, which stands for it just as well.
func (l *Library) NameOf(kind, sessionID string) string {
	var name string
	found := l.call(func() {
		if e := l.lookUp(sessionKey{kind, sessionID}); e != nil && l.glanceAt(e) {
			name = l.describe(e, &clock{}).Name
		}
	})
	if !found {
		return sessionID
	}
	return cmp.Or(name, sessionID)
}
