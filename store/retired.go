package store

import (
	"database/sql"
	"time"
)

// Retired is a session whose agent has been removed.
type Retired struct {
	Kind, SessionID string
	At              time.Time
}

// retire notes the sessions of an agent that is about to be deleted.
func retire(tx *sql.Tx, agent string) error {
	now := time.Now()
	return run(tx, "INSERT OR REPLACE INTO retired (kind, session_id, at) SELECT kind, session_id, ? FROM bindings WHERE agent_id = ?",
		micros{&now}, agent)
}

// Retired returns the sessions of all removed agents.
func (s *Store) Retired() ([]Retired, error) {
	return collect(s.reads, func(rows *sql.Rows) (r Retired, err error) {
		err = rows.Scan(&r.Kind, &r.SessionID, micros{&r.At})
		return r, err
	}, "SELECT kind, session_id, at FROM retired")
}
