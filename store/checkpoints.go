package store

import (
	"database/sql"
	"time"

	"agentd/rpc"
)

// Checkpoint is the files of a work tree before and after one turn.
type Checkpoint struct {
	Turn int `json:"turn"`
	// Root is the work tree, and Repository the git directory that has the trees.
	Root       string `json:"root,omitempty"`
	Repository string `json:"repository,omitempty"`
	// Start and End are the ids of git trees. End is empty until the turn has ended.
	Start string `json:"start,omitempty"`
	End   string `json:"end,omitempty"`
	// Missing says why the turn has no checkpoint, and never will.
	Missing string `json:"missing,omitempty"`
	// Approximate is true if the trees may lack some of the turn's changes, or hold others.
	Approximate bool `json:"approximate,omitempty"`
	// From and Until span the turn. Until is zero while it runs.
	From  time.Time `json:"from,omitzero"`
	Until time.Time `json:"until,omitzero"`
}

// Whole reports whether both trees are there.
func (c Checkpoint) Whole() bool { return c.Start != "" && c.End != "" && c.Missing == "" }

// CheckpointRecord is a checkpoint with what has been learnt of it since.
type CheckpointRecord struct {
	Checkpoint
	// Changes is nil until a ref holds both trees and their difference has been counted.
	Changes *rpc.Changes
	// Shared is true if another agent's turn overlapped it in the same work tree.
	Shared bool
	Undone Undone
}

// Reviewed is how far a person has reviewed an agent's turns.
type Reviewed struct {
	// Through is the reviewed mark: the number of the latest turn that has been reviewed.
	Through int `json:"through,omitempty"`
	// Inherits is true from a handoff until the mark first moves: what the predecessors had to review is then this agent's.
	Inherits bool `json:"inherits,omitempty"`
	// Changes counts what the turns after it changed, up to the turn Counted.
	Changes *rpc.Changes `json:"changes,omitempty"`
	Counted int          `json:"counted,omitempty"`
}

// Undone is how much of a turn has been undone: All of it, or the files at Paths.
type Undone struct {
	All   bool     `json:"all,omitempty"`
	Paths []string `json:"paths,omitempty"`
}

// SaveCheckpoint adds or updates a checkpoint.
func (s *Store) SaveCheckpoint(agent string, c Checkpoint) error {
	return run(s.quick, `INSERT INTO checkpoints (agent_id, turn, root, repository, start_tree, end_tree, missing, approximate, from_time, until_time)
		VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT DO UPDATE SET
		root = ?3, repository = ?4, start_tree = ?5, end_tree = ?6, missing = ?7, approximate = ?8, from_time = ?9, until_time = ?10`,
		agent, c.Turn, c.Root, c.Repository, c.Start, c.End, c.Missing, c.Approximate, micros{&c.From}, micros{&c.Until})
}

// Checkpoints returns an agent's checkpoints from a turn on, oldest first.
func (s *Store) Checkpoints(agent string, from int) ([]CheckpointRecord, error) {
	return collect(s.reads, func(rows *sql.Rows) (c CheckpointRecord, err error) {
		err = rows.Scan(&c.Turn, &c.Root, &c.Repository, &c.Start, &c.End, &c.Missing, &c.Approximate, micros{&c.From}, micros{&c.Until},
			asJSON{&c.Changes}, asJSON{&c.Undone}, &c.Shared)
		return c, err
	}, `SELECT turn, root, repository, start_tree, end_tree, missing, approximate, from_time, until_time, changes, undone,
		shared OR root != '' AND EXISTS (
			SELECT 1 FROM checkpoints other WHERE other.root = own.root AND other.agent_id != own.agent_id
			AND (other.until_time = 0 OR other.until_time > own.from_time) AND (own.until_time = 0 OR other.from_time < own.until_time))
		FROM checkpoints own WHERE agent_id = ? AND turn >= ? ORDER BY turn`, agent, from)
}

// SaveChanges notes what a turn changed. Shared stays true from then on, even once the other agent is forgotten.
func (s *Store) SaveChanges(agent string, turn int, changes rpc.Changes, shared bool) error {
	return run(s.quick, "UPDATE checkpoints SET changes = ?, shared = shared OR ? WHERE agent_id = ? AND turn = ?", asJSON{changes}, shared, agent, turn)
}

// SaveUndone notes how much of a turn is undone, durably.
func (s *Store) SaveUndone(agent string, turn int, undone Undone) error {
	return run(s.durable, "UPDATE checkpoints SET undone = ? WHERE agent_id = ? AND turn = ?", asJSON{undone}, agent, turn)
}

// Abandoned is a repository in which a removed agent has refs.
type Abandoned struct{ Agent, Repository string }

// AbandonedCheckpoints notes now as the time at which agents were found to be gone, and returns those gone for longer than keep.
func (s *Store) AbandonedCheckpoints(now time.Time, keep time.Duration) ([]Abandoned, error) {
	err := run(s.quick, `UPDATE checkpoints SET removed_at = ?1, until_time = iif(until_time = 0, ?1, until_time)
		WHERE removed_at = 0 AND agent_id NOT IN (SELECT id FROM agents)`, now.UnixMicro())
	if err != nil {
		return nil, err
	}
	return collect(s.reads, func(rows *sql.Rows) (a Abandoned, err error) {
		err = rows.Scan(&a.Agent, &a.Repository)
		return a, err
	}, "SELECT DISTINCT agent_id, repository FROM checkpoints WHERE removed_at BETWEEN 1 AND ?", now.Add(-keep).UnixMicro())
}

// DeleteCheckpoints forgets those whose refs have been dropped.
func (s *Store) DeleteCheckpoints(a Abandoned) error {
	return run(s.quick, "DELETE FROM checkpoints WHERE agent_id = ? AND repository = ?", a.Agent, a.Repository)
}
