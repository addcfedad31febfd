package conversation

import (
	"database/sql"
	"errors"
	"io/fs"
	"net/url"
	"strings"
	"time"

	"agentd/aca"

	_ "modernc.org/sqlite" // the driver
)

const (
	walSuffix = "-wal"
	// queryGap is the least pause between queries of a store that keeps changing.
	queryGap = 20 * time.Millisecond
	// commitLag is how long after its last write a commit may take to show, with no event of its own.
	commitLag = 300 * time.Millisecond
	// overlap is how far a query for changes reaches back before the previous one.
	overlap = 10 * time.Second
)

// store is a SQLite database that holds many sessions.
type store struct {
	cli     *aca.CLI
	path    string
	entries map[string]*entry
	// modified is the latest time of the file and its write-ahead log.
	modified time.Time
	// covered is how far back the store has been queried.
	covered time.Time
	// queried is when the latest query for changes began, and wanted how far back the next must go.
	queried, wanted time.Time
	busy, stale     bool
	// next ends the pause after a query; last asks once more when the changes have stopped.
	next, last alarm
}

// foundStore takes in a file that may be a store or its write-ahead log.
func (l *Library) foundStore(cli *aca.CLI, path string, info fs.FileInfo, changed bool) {
	path = strings.TrimSuffix(path, walSuffix)
	s := l.stores[path]
	if s == nil {
		if _, ok := cli.Transcripts.Identify(path); !ok || !exists(path) {
			return
		}
		s = &store{cli: cli, path: path, entries: map[string]*entry{}, covered: time.Now(), queried: l.windowStart()}
		l.stores[path] = s
	}
	if changed = changed || info.ModTime().After(s.modified); changed {
		s.modified = info.ModTime()
	}
	if changed && l.started {
		l.refresh(s, s.queried.Add(-overlap))
		s.last.set(l.loop, time.Now().Add(commitLag), func() { l.refresh(s, l.windowStart()) })
	}
}

func (l *Library) windowStart() time.Time { return time.Now().Add(-l.opts.Window) }

func (l *Library) dropStore(path string) {
	if s := l.stores[path]; s != nil {
		delete(l.stores, path)
		s.next.clear()
		s.last.clear()
		for _, e := range s.entries {
			l.drop(e)
		}
	}
}

// refresh queries a store in the background, one query at a time and for at most a fifth of the time.
func (l *Library) refresh(s *store, since time.Time) {
	if s.busy {
		if !s.stale || since.Before(s.wanted) {
			s.stale, s.wanted = true, since
		}
		return
	}
	began := time.Now()
	s.busy, s.stale, s.queried = true, false, began
	run := l.queryTask(s, since)
	l.start(func() func() {
		finish := run()
		return func() {
			finish()
			s.next.set(l.loop, time.Now().Add(max(queryGap, 4*time.Since(began))), func() {
				if s.busy = false; s.stale {
					l.refresh(s, s.wanted)
				}
			})
		}
	})
}

func (l *Library) queryTask(s *store, since time.Time) task {
	return func() func() {
		began := time.Now()
		sessions, err := query(s.cli, s.path, since)
		return func() {
			if l.stores[s.path] != s {
				return
			}
			if since.Before(s.covered) {
				s.covered = since // also after a failure: only a change to the store can mend that
			}
			if err != nil {
				l.problems.report(s.path, "skipped a store that is damaged, or of an unknown version")
				return
			}
			l.problems.solved(s.path)
			l.takeSessions(s, sessions, since, began)
		}
	}
}

// takeSessions puts a query's result in place, except where a later query has been quicker.
func (l *Library) takeSessions(s *store, sessions []aca.Session, since, began time.Time) {
	var taken []*entry
	for _, session := range sessions {
		e := s.entries[session.ID]
		if e == nil {
			e = l.add(s.cli, s.path, session.ID)
			e.store, s.entries[session.ID] = s, e
		}
		if began.After(e.queried) {
			fillTimes(&session, s.modified)
			e.session, e.modified, e.queried, l.warm[e] = &session, session.LastActivity, began, true
			taken = append(taken, e)
		}
	}
	for _, e := range taken {
		l.changed(e)
	}
	// A query for the latest changes may go by other times than ours, so only a wide one shows a deletion.
	for id, e := range s.entries {
		if began.After(e.queried) && e.modified.After(since.Add(l.opts.Window/2)) {
			delete(s.entries, id)
			l.drop(e)
		}
	}
}

func query(cli *aca.CLI, path string, since time.Time) (sessions []aca.Session, err error) {
	err = readStore(path, func(db *sql.DB) (err error) {
		sessions, err = cli.Transcripts.Query(db, since)
		return err
	})
	return sessions, err
}

// readStore reads a store without making a file beside it or taking a lock that could stop its owner.
func readStore(path string, read func(*sql.DB) error) error {
	// A reader of a write-ahead log blocks no writer. Without the log's files SQLite would create
	// them or lock the database, so it is read as it lies; a write that spoils the read brings another.
	options := "mode=ro&immutable=1"
	if exists(path+walSuffix) && exists(path+"-shm") {
		options = "mode=ro&readonly_shm=1&_pragma=busy_timeout(200)"
	}
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: options}).String())
	if err != nil {
		return err
	}
	panicked := contain(func() { err = read(db) })
	return errors.Join(err, panicked, db.Close())
}
