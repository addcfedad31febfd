package opencode

import (
	"database/sql"
	"fmt"
	"math"
	"strings"
	"time"

	"agentd/aca"
)

const (
	// A session's own row does not change with each step of a turn, so its last messages and their parts
	// are looked at too. The first condition spares that for sessions that have long been still.
	changedSessions = `
		SELECT id, coalesce(parent_id, ''), directory, title, time_created FROM session s
		WHERE time_updated > ?1 - 86400000 AND (time_updated > ?1 OR EXISTS (
			SELECT 1 FROM (SELECT id, time_updated FROM message WHERE session_id = s.id ORDER BY time_created DESC, id DESC LIMIT 8) m
			WHERE m.time_updated > ?1 OR EXISTS (SELECT 1 FROM part WHERE message_id = m.id AND time_updated > ?1)))
		ORDER BY time_created, id`

	// The first message that /undo has taken back. It and the later ones stay until the next prompt.
	firstUndone = `
		SELECT m.id, m.time_created, s.time_updated, '' FROM session s
		JOIN message m ON m.session_id = s.id AND m.id = CASE WHEN json_valid(s.revert) THEN s.revert ->> 'messageID' END
		WHERE s.id = ?`

	// The messages since the fourth prompt before a time.
	latestMessages = `
		SELECT id, time_created, time_updated, data FROM message
		WHERE session_id = ?1 AND time_created < ?2 AND time_created >= (SELECT min(time_created) FROM (
			SELECT time_created FROM message WHERE session_id = ?1 AND time_created < ?2 AND instr(data, '"role":"user"')
			ORDER BY time_created DESC LIMIT 4))
		ORDER BY time_created, id`

	messageParts = `SELECT id, time_created, time_updated, data FROM part WHERE message_id = ? ORDER BY id`
)

// record is a row of the tables message and part.
type record struct {
	id               string
	created, updated int64
	data             []byte
}

func query(db *sql.DB, since time.Time) ([]aca.Session, error) {
	after := int64(math.MinInt32)
	if !since.IsZero() {
		after = since.UnixMilli()
	}
	sessions, err := collect(db, changedSessions, []any{after}, func(rows *sql.Rows, s *aca.Session) error {
		var created int64
		err := rows.Scan(&s.ID, &s.Parent, &s.Cwd, &s.Title, &created)
		s.Sidechain = s.Parent != ""
		s.Touch(millis(created))
		if strings.HasPrefix(s.Title, "New session - ") || strings.HasPrefix(s.Title, "Child session - ") {
			s.Title = "" // until the model has named it
		}
		return err
	})
	for i := 0; err == nil && i < len(sessions); i++ {
		err = readSession(db, &sessions[i])
	}
	if err != nil && strings.Contains(err.Error(), "no such") {
		return nil, fmt.Errorf("the store's schema is not the one of OpenCode that agentd knows: %w", err)
	}
	if err != nil {
		return nil, fmt.Errorf("read OpenCode's store: %w", err)
	}
	return sessions, nil
}

// readSession reads a session's latest turns, and those that are left of it after an /undo.
func readSession(db *sql.DB, session *aca.Session) error {
	undone, err := records(db, firstUndone, session.ID)
	if err == nil || strings.Contains(err.Error(), "no such column") { // a store without /undo is still of use
		err = readTurns(db, session, math.MaxInt64)
	}
	if err != nil || len(undone) == 0 {
		return err
	}
	left := aca.Session{ID: session.ID}
	err = readTurns(db, &left, undone[0].created)
	session.Rewind(left.Branch(), millis(undone[0].updated))
	return err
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
