package store

import (
	"database/sql"
	"time"
)

// Retired is a session whose agent has been removed.
type Retired struct {
	Kind, SessionID string
	At              time.Time
	// Name is the agent's last name.
	Name string
}

// retire notes the sessions of an agent that is about to be deleted.
func retire(tx *sql.Tx, agent string) error {
	now := time.Now()
	return run(tx, `INSERT OR REPLACE INTO retired (kind, session_id, at, name)
		SELECT kind, session_id, ?, name FROM bindings JOIN agents ON id = agent_id WHERE agent_id = ? ORDER BY bindings.rowid`,
		micros{&now}, agent)
}

// Retired returns the sessions of all removed agents, the latest last.
func (s *Store) Retired() ([]Retired, error) {
	return collect(s.reads, func(rows *sql.Rows) (r Retired, err error) {
		err = rows.Scan(&r.Kind, &r.SessionID, micros{&r.At}, &r.Name)
		return r, err
	}, "SELECT kind, session_id, at, name FROM retired ORDER BY rowid")
}
