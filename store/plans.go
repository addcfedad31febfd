package store

import (
	"database/sql"
	"time"

	"agentd/rpc"
)

// Plan is a plan's latest run. It never holds the environment.
type Plan struct {
	ID        string
	File, Cwd string
	Parallel  int
	StartedAt time.Time
	Tasks     []Task
}

// Task is what a plan's file asks for, and how far it has come.
type Task struct {
	Spec TaskSpec
	Progress
}

// TaskSpec is a task as its file gives it.
type TaskSpec struct {
	Name     string        `json:"name"`
	Kind     string        `json:"kind"`
	Prompt   string        `json:"prompt"`
	After    []string      `json:"after,omitempty"`
	Worktree rpc.Worktree  `json:"worktree,omitzero"`
	Check    string        `json:"check,omitempty"`
	Retries  int           `json:"retries,omitempty"`
	Timeout  time.Duration `json:"timeout,omitempty"`
	Land     bool          `json:"land,omitempty"`
	Into     string        `json:"into,omitempty"`
	Squash   bool          `json:"squash,omitempty"`
}

// Progress is all that a new daemon needs to carry a task on.
type Progress struct {
	State  rpc.TaskState `json:"state"`
	Reason string        `json:"reason,omitempty"`
	// Agent and Key are stored before the agent is started and the prompt is sent, so that
	// neither can happen twice.
	Agent string `json:"agent,omitempty"`
	Key   string `json:"key,omitempty"`
	// AgentName and Dir are set once the agent runs, and Message once it has the prompt.
	AgentName string `json:"agentName,omitempty"`
	Dir       string `json:"dir,omitempty"`
	Message   string `json:"message,omitempty"`
	// Worked is true once the prompt's turn has completed.
	Worked bool `json:"worked,omitempty"`
	// Recheck is true if that was in an earlier run, so a failed check leads to the prompt again.
	Recheck bool `json:"recheck,omitempty"`
	// Retried counts the failures that went back to the agent. Feedback, the latest, is sent in place of the prompt.
	Retried  int    `json:"retried,omitempty"`
	Feedback string `json:"feedback,omitempty"`
	CheckLog string `json:"checkLog,omitempty"`
	// Landed is stored once the target has moved, and before the agent is removed.
	Landed    string    `json:"landed,omitempty"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
}

// Plans returns all plans, oldest first.
func (s *Store) Plans() ([]Plan, error) {
	plans, err := collect(s.reads, func(rows *sql.Rows) (p Plan, err error) {
		err = rows.Scan(&p.ID, &p.File, &p.Cwd, &p.Parallel, micros{&p.StartedAt})
		return p, err
	}, "SELECT id, file, cwd, parallel, started_at FROM plans ORDER BY started_at")
	for i := 0; i < len(plans) && err == nil; i++ {
		plans[i].Tasks, err = collect(s.reads, func(rows *sql.Rows) (t Task, err error) {
			err = rows.Scan(asJSON{&t.Spec}, asJSON{&t.Progress})
			return t, err
		}, "SELECT spec, progress FROM tasks WHERE plan_id = ? ORDER BY position", plans[i].ID)
	}
	return plans, err
}

// PutPlan adds or replaces a plan with all its tasks, durably.
func (s *Store) PutPlan(p *Plan) error {
	return transact(s.durable, func(tx *sql.Tx) error {
		err := run(tx, "DELETE FROM plans WHERE id = ?", p.ID)
		if err == nil {
			err = run(tx, "INSERT INTO plans (id, file, cwd, parallel, started_at) VALUES (?, ?, ?, ?, ?)",
				p.ID, p.File, p.Cwd, p.Parallel, micros{&p.StartedAt})
		}
		for i := 0; i < len(p.Tasks) && err == nil; i++ {
			err = run(tx, "INSERT INTO tasks (plan_id, position, spec, progress) VALUES (?, ?, ?, ?)",
				p.ID, i, asJSON{p.Tasks[i].Spec}, asJSON{p.Tasks[i].Progress})
		}
		return err
	})
}

// SaveProgress updates one task of a plan, durably.
func (s *Store) SaveProgress(plan string, position int, progress Progress) error {
	return run(s.durable, "UPDATE tasks SET progress = ? WHERE plan_id = ? AND position = ?", asJSON{progress}, plan, position)
}

// DeletePlan forgets a plan.
func (s *Store) DeletePlan(id string) error {
	return run(s.quick, "DELETE FROM plans WHERE id = ?", id)
}
