package store

import (
	"database/sql"
	"time"

	"agentd/rpc"
)

// Agent is a managed agent.
type Agent struct {
	ID        string    `json:"id"`
	Name      string    `json:"name"`
	Launch    Launch    `json:"launch"`
	CreatedAt time.Time `json:"createdAt"`
	State     State     `json:"state"`
	// StartedBy is the id of the agent that started it or handed over to it. That one may have been removed.
	StartedBy string `json:"startedBy,omitempty"`
}

// Launch is how an agent was started, and is resumed. It never holds the environment.
type Launch struct {
	Kind string `json:"kind"`
	// Profile names the [agents.NAME] table that adds to the environment.
	Profile string   `json:"profile,omitempty"`
	Command []string `json:"command"`
	Cwd     string   `json:"cwd"`
	// ObservedID is the id that its session had before agentd took it over.
	ObservedID string `json:"observedId,omitempty"`
	// HandedFrom has the agents that had its work before it, oldest first.
	HandedFrom []Predecessor `json:"handedFrom,omitempty"`
	Delegation
}

// State is what a new daemon cannot learn from the holder or the transcript.
type State struct {
	// StartedAt is when the latest run began, and Roots are its transcript folders.
	StartedAt time.Time `json:"startedAt"`
	Roots     []string  `json:"roots,omitempty"`
	// Holder is the latest run's holder. It tells one whose sockets were deleted from one that has ended.
	Holder   Process    `json:"holder,omitzero"`
	Exited   bool       `json:"exited,omitempty"`
	ExitCode *int       `json:"exitCode,omitempty"`
	Ending   rpc.Ending `json:"ending,omitempty"`

	// Dir is where the CLI works, if it has left the directory of its launch. Moves says how it shows that.
	Dir   string `json:"dir,omitempty"`
	Moves string `json:"moves,omitempty"`
	// Prompted is the id of the latest session that was seen to have a turn.
	Prompted string `json:"prompted,omitempty"`

	Turn rpc.Turn `json:"turn,omitempty"`
	// Latest is the latest turn as the table of turns has it.
	Latest Turn `json:"latest,omitzero"`
	// Turns is the holder's count of turns as last seen.
	Turns int `json:"turns,omitempty"`
	// The latest turn began after TurnAfter, and the last one to end did so at TurnEndedAt.
	TurnAfter   time.Time `json:"turnAfter,omitzero"`
	TurnEndedAt time.Time `json:"turnEndedAt,omitzero"`
	Unseen      bool      `json:"unseen,omitempty"`
	Check       Check     `json:"check,omitzero"`
	// Limit is the latest usage limit that stopped it.
	Limit Limit `json:"limit,omitzero"`
	// SeenTurn is the number of the latest turn whose end a person has seen.
	SeenTurn int `json:"seenTurn,omitempty"`

	// Checkpoint is the latest turn's, and NextCheckpoint the start for a message whose turn is yet to begin.
	Checkpoint     Checkpoint `json:"checkpoint,omitzero"`
	NextCheckpoint Checkpoint `json:"nextCheckpoint,omitzero"`
	Review         Reviewed   `json:"review,omitzero"`

	// TakingOver is true until the agent has got the work for which it was started. HandedTo is the id of the one that has got this one's.
	TakingOver bool   `json:"takingOver,omitempty"`
	HandedTo   string `json:"handedTo,omitempty"`

	LastSend   time.Time    `json:"lastSend,omitzero"`
	Activity   rpc.Activity `json:"activity,omitempty"`
	StateSince time.Time    `json:"stateSince,omitzero"`
}

// Process names a process. Its start tells it from a later one with the same pid.
type Process struct {
	PID     int       `json:"pid"`
	Started time.Time `json:"started"`
}

// Check is where a plan's check of an agent's work stands. The zero value is none, or one that passed.
type Check struct {
	// Due is true until the turn that it follows has completed, and Running from then on.
	Due     bool `json:"due,omitempty"`
	Running bool `json:"running,omitempty"`
	// Failure is what it came to, if it failed.
	Failure string `json:"failure,omitempty"`
}

// Limit is a usage limit that stopped a turn.
type Limit struct {
	// Turn is that turn's number, and At when the limit was first seen.
	Turn    int         `json:"turn"`
	At      time.Time   `json:"at"`
	Failure rpc.Failure `json:"failure"`
	// Message is the id of the message that asked for the work, which may have met several limits since.
	Message string `json:"message,omitempty"`
	// Tries counts the turns in a row by which agentd tried to go on, and which met the limit again.
	Tries int `json:"tries,omitempty"`
	// Sent is true once agentd has queued its word to go on, and Left once it has left that to a person.
	Sent bool `json:"sent,omitempty"`
	Left bool `json:"left,omitempty"`
	// Overruled is true if a person has told the queue to run regardless.
	Overruled bool `json:"overruled,omitempty"`
}

// Binding ties an agent to one session of a CLI.
type Binding struct {
	Kind string
	rpc.Transcript
}

// Agents returns all agents, oldest first.
func (s *Store) Agents() ([]Agent, error) {
	return collect(s.reads, func(rows *sql.Rows) (a Agent, err error) {
		err = rows.Scan(&a.ID, &a.Name, asJSON{&a.Launch}, micros{&a.CreatedAt}, asJSON{&a.State}, &a.StartedBy)
		return a, err
	}, "SELECT id, name, launch, created_at, state, started_by FROM agents ORDER BY created_at")
}

// PutAgent adds or replaces an agent, durably.
func (s *Store) PutAgent(a *Agent) error { return putAgent(s.durable, a) }

func putAgent(db executor, a *Agent) error {
	return run(db, `INSERT INTO agents (id, name, launch, created_at, state, started_by) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (id) DO UPDATE SET name = excluded.name, launch = excluded.launch, state = excluded.state`,
		a.ID, a.Name, asJSON{a.Launch}, micros{&a.CreatedAt}, asJSON{a.State}, a.StartedBy)
}

// SaveState updates an agent's State.
func (s *Store) SaveState(a *Agent) error {
	return run(s.quick, "UPDATE agents SET state = ? WHERE id = ?", asJSON{a.State}, a.ID)
}

// RemovedReason is the reason of the messages that DeleteAgent cancels.
const RemovedReason = "the agent was removed"

// DeleteAgent forgets an agent, retires its sessions and cancels its queue: all of that, or nothing.
// Its messages stay until PruneOrphans.
func (s *Store) DeleteAgent(id string) error {
	return transact(s.durable, func(tx *sql.Tx) error {
		err := run(tx, "UPDATE messages SET status = 'cancelled', paused = 0, reason = ? WHERE agent_id = ? AND status = 'queued'", RemovedReason, id)
		if err != nil {
			return err
		}
		if err := retire(tx, id); err != nil {
			return err
		}
		return run(tx, "DELETE FROM agents WHERE id = ?", id)
	})
}

// Unpause lets all of an agent's paused messages go on.
func (s *Store) Unpause(agent string) error {
	return run(s.durable, "UPDATE messages SET paused = 0 WHERE agent_id = ? AND paused", agent)
}

// Bind makes a session the agent's current one.
func (s *Store) Bind(agent string, b Binding) error {
	return run(s.quick, "INSERT OR REPLACE INTO bindings (agent_id, kind, session_id, path, bound_by) SELECT id, ?2, ?3, ?4, ?5 FROM agents WHERE id = ?1",
		agent, b.Kind, b.SessionID, b.Path, b.BoundBy)
}

// Bindings returns the sessions that an agent has had, the current one last.
func (s *Store) Bindings(agent string) ([]Binding, error) {
	return collect(s.reads, func(rows *sql.Rows) (b Binding, err error) {
		err = rows.Scan(&b.Kind, &b.SessionID, &b.Path, &b.BoundBy)
		return b, err
	}, "SELECT kind, session_id, path, bound_by FROM bindings WHERE agent_id = ? ORDER BY rowid", agent)
}
