package opencode

import (
	"database/sql"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"agentd/aca"
)

const (
	// latestPrompts is how far back a query for changes reads a session. To SQLite, allPrompts is no limit.
	latestPrompts = 4
	allPrompts    = -1
)

// format is how one major version of OpenCode stores its sessions. One file can hold both.
type format struct {
	// table lists the sessions.
	table string
	// all selects every session with the time of its last change, and changed those that changed after a time.
	all, changed string
	// firstUndone selects the place of the first message that /undo has taken back, and the time of that.
	// It and the later ones stay until the next prompt.
	firstUndone string
	// messages reads a session's messages. Each gives its events to a session.
	messages func(db *sql.DB, session string, which reach) ([]func(*aca.Session), error)
}

// reach selects the messages before a place, back to so many prompts.
type reach struct {
	before  int64
	prompts int
	// whole includes what does not bear on the state, such as the calls that have returned.
	whole bool
}

// record is a stored message, or a part of one.
type record struct {
	id               string
	created, updated int64
	data             []byte
}

// tokens are the counts of one request. Input leaves out those of the cache.
type tokens struct {
	Input     int `json:"input"`
	Output    int `json:"output"`
	Reasoning int `json:"reasoning"`
	Cache     struct {
		Read  int `json:"read"`
		Write int `json:"write"`
	} `json:"cache"`
}

func (t tokens) total() int { return t.Input + t.Output + t.Reasoning + t.Cache.Read + t.Cache.Write }

// count gives the tokens of a request that was made at a time. A fork copies that, but not the message's id.
func (t tokens) count(session *aca.Session, model string, made int64, at time.Time) {
	if session.Heard() {
		session.Used(aca.Usage{
			Request: fmt.Sprint(made, t), Model: model,
			Input: t.Input, Output: t.Output + t.Reasoning, CacheRead: t.Cache.Read, CacheWrite: t.Cache.Write,
		}, at)
	}
}

var errSchema = errors.New("the store's schema is not one of OpenCode that agentd knows")

func hasTable(db *sql.DB, name string) (has bool, err error) {
	err = db.QueryRow(`SELECT EXISTS (SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?)`, name).Scan(&has)
	return has, err
}

// eachFormat calls read for each format that the store has, the newest first.
func eachFormat(db *sql.DB, read func(format) error) error {
	result := errSchema
	for _, f := range []format{formatV2(), formatV1()} {
		has, err := hasTable(db, f.table)
		if has {
			result, err = nil, read(f)
		}
		if err != nil && strings.Contains(err.Error(), "no such") {
			return fmt.Errorf("%w: %w", errSchema, err)
		}
		if err != nil {
			return fmt.Errorf("read OpenCode's store: %w", err)
		}
	}
	return result
}

// query gives a session that OpenCode 2 has copied from OpenCode 1 as the one of them that wrote last has it.
func query(db *sql.DB, since time.Time) (sessions []aca.Session, err error) {
	after := int64(math.MinInt32)
	if !since.IsZero() {
		after = since.UnixMilli()
	}
	places := map[string]int{}
	err = eachFormat(db, func(f format) error {
		found, err := collect(db, f.changed, []any{after}, scanSession)
		for _, session := range found {
			if err := f.readSession(db, &session); err != nil {
				return err
			}
			if i, twice := places[session.ID]; !twice {
				places[session.ID], sessions = len(sessions), append(sessions, session)
			} else if session.Latest().StartedAt.After(sessions[i].Latest().StartedAt) {
				sessions[i] = session
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return sessions, nil
}

func scanSession(rows *sql.Rows, s *aca.Session) error { return scanSessionWith(rows, s) }

func scanSessionWith(rows *sql.Rows, s *aca.Session, more ...any) error {
	var created int64
	err := rows.Scan(append([]any{&s.ID, &s.Parent, &s.Cwd, &s.Title, &created}, more...)...)
	s.Sidechain = s.Parent != ""
	s.Touch(millis(created))
	if strings.HasPrefix(s.Title, "New session - ") || strings.HasPrefix(s.Title, "Child session - ") {
		s.Title = "" // until the model has named it
	}
	return err
}

// readSession reads a session's latest turns, and those that are left of it after an /undo.
func (f format) readSession(db *sql.DB, session *aca.Session) error {
	undone, err := records(db, f.firstUndone, session.ID)
	if err == nil || strings.Contains(err.Error(), "no such column") { // a store without /undo is still of use
		err = f.readLatest(db, session, math.MaxInt64)
	}
	if err != nil || len(undone) == 0 {
		return err
	}
	left := aca.Session{ID: session.ID}
	err = f.readLatest(db, &left, undone[0].created)
	session.Rewind(left.Branch(), millis(undone[0].updated))
	return err
}

func (f format) readLatest(db *sql.DB, session *aca.Session, before int64) error {
	messages, err := f.messages(db, session.ID, reach{before: before, prompts: latestPrompts})
	for _, fold := range messages {
		fold(session)
	}
	return err
}

// queryTurns reads every turn that is stored. OpenCode deletes those that /undo took back at the next prompt.
func queryTurns(db *sql.DB, sessionID string) (turns []aca.Turn, err error) {
	err = eachFormat(db, func(f format) error {
		messages, err := f.messages(db, sessionID, reach{before: math.MaxInt64, prompts: allPrompts})
		var session aca.Session
		var found []aca.Turn
		for _, fold := range messages {
			// A session keeps only its latest turns, and only the last of them still changes.
			if fold(&session); len(session.Turns) > 1 {
				last := len(session.Turns) - 1
				found, session.Turns = append(found, session.Turns[:last]...), slices.Delete(session.Turns, 0, last)
			}
		}
		found = append(found, session.Turns...)
		if len(turns) == 0 || len(found) > 0 && session.Latest().StartedAt.After(turns[len(turns)-1].StartedAt) {
			turns = found
		}
		return err
	})
	return turns, err
}

// queryEvents reads all of a session, in the format that has its latest turn.
func queryEvents(db *sql.DB, session *aca.Session) error {
	var chosen *format
	var latest time.Time
	err := eachFormat(db, func(f format) error {
		glance := aca.Session{ID: session.ID}
		err := f.readLatest(db, &glance, math.MaxInt64)
		if started := glance.Latest().StartedAt; started.After(latest) {
			chosen, latest = &f, started
		}
		return err
	})
	if err != nil || chosen == nil {
		return err
	}
	return chosen.readWhole(db, session)
}

// readWhole gives what /undo has taken back too, since its tokens were used, and then the rewind.
func (f format) readWhole(db *sql.DB, session *aca.Session) error {
	messages, err := f.messages(db, session.ID, reach{math.MaxInt64, allPrompts, true})
	if err != nil {
		return err
	}
	left := messages
	undone, _ := records(db, f.firstUndone, session.ID) // A store without /undo is still of use.
	if len(undone) > 0 {
		if left, err = f.messages(db, session.ID, reach{undone[0].created, allPrompts, true}); err != nil {
			return err
		}
	}
	for _, fold := range left {
		fold(session)
	}
	if len(undone) > 0 {
		branch := session.Branch()
		for _, fold := range messages[min(len(left), len(messages)):] {
			fold(session)
		}
		session.Rewind(branch, millis(undone[0].updated))
	}
	return nil
}

func records(db *sql.DB, query string, args ...any) ([]record, error) {
	return collect(db, query, args, func(rows *sql.Rows, r *record) error { return rows.Scan(&r.id, &r.created, &r.updated, &r.data) })
}

func collect[T any](db *sql.DB, query string, args []any, scan func(*sql.Rows, *T) error) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var all []T
	for rows.Next() {
		var one T
		if err := scan(rows, &one); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

func millis(ms int64) time.Time { return time.UnixMilli(ms).UTC() }
