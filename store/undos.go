package store

import (
	"database/sql"
	"encoding/json"
)

// KeptUndos is how many undos and redos each agent keeps.
const KeptUndos = 200

// Undo is an entry in the journal of undos and redos. It is open from before the first file is written until after the last.
type Undo struct {
	Agent string `json:"agent"`
	// Number counts from 1 for each agent.
	Number int    `json:"number"`
	Turn   int    `json:"turn"`
	Root   string `json:"root"`
	// Redoes is the number of the undo that a redo takes back, and 0 for an undo.
	Redoes int `json:"redoes,omitempty"`
	// Files says what is written. It is kept only while the entry is open or can be redone.
	Files json.RawMessage `json:"files,omitempty"`
	// Before and After are how much of the turn is undone.
	Before Undone `json:"before"`
	After  Undone `json:"after"`
	// Finished is false of a closed entry that was rolled back.
	Finished bool `json:"finished,omitempty"`
	// Notice says how it was settled after an interruption, until a person has been told.
	Notice string `json:"notice,omitempty"`
	// LatestTurn is the agent's latest turn when it began.
	LatestTurn int `json:"latestTurn"`
}

// OpenUndo adds an entry, durably, and drops the oldest past the bound.
func (s *Store) OpenUndo(u Undo) error {
	return transact(s.durable, func(tx *sql.Tx) error {
		if err := run(tx, "DELETE FROM undos WHERE agent_id = ? AND number <= ?", u.Agent, u.Number-KeptUndos); err != nil {
			return err
		}
		return run(tx, "INSERT INTO undos (agent_id, number, open, undo) VALUES (?, ?, 1, ?)", u.Agent, u.Number, asJSON{u})
	})
}

// CloseUndo settles an entry. If it is Finished, the same durable write notes what is now undone.
func (s *Store) CloseUndo(u Undo) error {
	if !u.Finished || u.Redoes != 0 {
		u.Files = nil
	}
	return transact(s.durable, func(tx *sql.Tx) error {
		err := run(tx, "UPDATE undos SET open = 0, undo = ? WHERE agent_id = ? AND number = ?", asJSON{u}, u.Agent, u.Number)
		if err != nil || !u.Finished {
			return err
		}
		if err := run(tx, "DELETE FROM undos WHERE agent_id = ? AND number = ?", u.Agent, u.Redoes); err != nil {
			return err
		}
		return run(tx, "UPDATE checkpoints SET undone = ? WHERE agent_id = ? AND turn = ?", asJSON{u.After}, u.Agent, u.Turn)
	})
}

// ClearUndoNotices notes that a person has been told of an agent's interrupted undos.
func (s *Store) ClearUndoNotices(agent string) error {
	return run(s.quick, "UPDATE undos SET undo = json_remove(undo, '$.notice') WHERE agent_id = ? AND undo ->> 'notice' != ''", agent)
}

// OpenUndos returns the entries of all agents that are not settled.
func (s *Store) OpenUndos() ([]Undo, error) { return s.undos("open") }

// LatestUndo returns an agent's latest entry, or one with the number 0.
func (s *Store) LatestUndo(agent string) (Undo, error) {
	return first(s.undos("agent_id = ? ORDER BY number DESC LIMIT 1", agent))
}

// RedoableUndo returns an agent's latest undo that has not been taken back, or one with the number 0.
func (s *Store) RedoableUndo(agent string) (Undo, error) {
	return first(s.undos("agent_id = ? AND undo ->> 'finished' AND undo ->> 'redoes' IS NULL ORDER BY number DESC LIMIT 1", agent))
}

func (s *Store) undos(where string, args ...any) ([]Undo, error) {
	return collect(s.reads, func(rows *sql.Rows) (u Undo, err error) {
		err = rows.Scan(asJSON{&u})
		return u, err
	}, "SELECT undo FROM undos WHERE "+where, args...)
}

func first(undos []Undo, err error) (Undo, error) {
	if len(undos) == 0 {
		return Undo{}, err
	}
	return undos[0], err
}
