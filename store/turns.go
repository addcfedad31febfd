package store

import (
	"database/sql"
	"time"

	"agentd/rpc"
)

// Turn is one turn of an agent. Its words stay in the transcript, and this says where.
type Turn struct {
	Number int      `json:"number"`
	State  rpc.Turn `json:"state"`
	// Message is the id of the message that started it. It is empty for a turn that a person typed.
	Message string `json:"message,omitempty"`
	// Unprompted is true if its record has no prompt, as when a CLI wakes for a background task.
	Unprompted bool `json:"unprompted,omitempty"`
	// SessionID and RecordedAt are its session and its start there. They are empty until it is found in a transcript.
	SessionID  string    `json:"sessionId,omitempty"`
	RecordedAt time.Time `json:"recordedAt,omitzero"`
	StartedAt  time.Time `json:"startedAt"`
	EndedAt    time.Time `json:"endedAt,omitzero"`
}

// SaveTurn adds or replaces a turn, unless its agent has been removed.
func (s *Store) SaveTurn(agent string, t Turn) error {
	return run(s.quick, `INSERT OR REPLACE INTO turns (agent_id, number, state, message_id, session_id, recorded_at, started_at, ended_at, unprompted)
		SELECT id, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9 FROM agents WHERE id = ?1`,
		agent, t.Number, t.State, t.Message, t.SessionID, micros{&t.RecordedAt}, micros{&t.StartedAt}, micros{&t.EndedAt}, t.Unprompted)
}

// Turns returns an agent's turns, oldest first.
func (s *Store) Turns(agent string) ([]Turn, error) {
	return collect(s.reads, func(rows *sql.Rows) (t Turn, err error) {
		err = rows.Scan(&t.Number, &t.State, &t.Message, &t.SessionID, micros{&t.RecordedAt}, micros{&t.StartedAt}, micros{&t.EndedAt}, &t.Unprompted)
		return t, err
	}, "SELECT number, state, message_id, session_id, recorded_at, started_at, ended_at, unprompted FROM turns WHERE agent_id = ? ORDER BY number", agent)
}
