package rpc

import "time"

// Plan is the progress of the tasks of one file in one directory.
type Plan struct {
	ID string `json:"id"`
	// Name is the file's, less its extension.
	Name     string    `json:"name"`
	File     string    `json:"file"`
	Cwd      string    `json:"cwd"`
	State    PlanState `json:"state"`
	Parallel int       `json:"parallel"`
	// NeedsEnv is true from a restart of the daemon until plan/resume or plan/run brings the
	// environment again. Meanwhile no task or check starts.
	NeedsEnv bool `json:"needsEnv"`
	// Revision rises with each change, for as long as one daemon runs.
	Revision  uint64    `json:"revision"`
	Tasks     []Task    `json:"tasks"`
	StartedAt time.Time `json:"startedAt"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
}

// Task is the progress of one task.
type Task struct {
	Name string `json:"name"`
	// Kind is the kind or profile that the file gives as the task's agent.
	Kind     string    `json:"kind"`
	After    []string  `json:"after,omitempty"`
	Worktree string    `json:"worktree,omitempty"`
	State    TaskState `json:"state"`
	// Agent is the id of the task's agent, and Message that of its prompt.
	Agent     string `json:"agent,omitempty"`
	AgentName string `json:"agentName,omitempty"`
	Message   string `json:"message,omitempty"`
	// Retried counts the times that a failure went back to the agent.
	Retried int `json:"retried,omitempty"`
	// CheckLog is the file that holds the whole output of the latest check.
	CheckLog string `json:"checkLog,omitempty"`
	// Landed is the commit to which the task's landing moved its target.
	Landed string `json:"landed,omitempty"`
	// Reason says what the task waits for, or why it failed. It may have several lines.
	Reason    string    `json:"reason,omitempty"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
}

// PlanState is where a plan stands.
type PlanState string

// The states of a plan. It runs for as long as any task can go on.
const (
	PlanRunning PlanState = "running"
	PlanDone    PlanState = "done"
	PlanFailed  PlanState = "failed"
	PlanStopped PlanState = "stopped"
)

// TaskState is where a task stands.
type TaskState string

// The states of a task.
const (
	TaskPending  TaskState = "pending"
	TaskStarting TaskState = "starting"
	TaskRunning  TaskState = "running"
	TaskWaiting  TaskState = "waiting"
	TaskChecking TaskState = "checking"
	TaskLanding  TaskState = "landing"
	TaskDone     TaskState = "done"
	TaskFailed   TaskState = "failed"
	TaskBlocked  TaskState = "blocked"
	TaskStopped  TaskState = "stopped"
)

// Active reports whether the task has begun and not ended.
func (s TaskState) Active() bool {
	return s == TaskStarting || s == TaskRunning || s == TaskWaiting || s == TaskChecking || s == TaskLanding
}

// PlanRunParams runs a plan. Cwd and Env default to those of the client's process.
type PlanRunParams struct {
	File string `json:"file"`
	// Text stands in for the file's content.
	Text string `json:"text,omitempty"`
	Cwd  string `json:"cwd,omitempty"`
	Env  Env    `json:"env,omitempty"`
	// Again also runs the tasks that an earlier run has done.
	Again bool `json:"again,omitempty"`
}

// PlanParams names a plan by its id, name or file. It may be left out while only one runs.
type PlanParams struct {
	Plan string `json:"plan,omitempty"`
}

// PlanResumeParams gives a plan its environment again.
type PlanResumeParams struct {
	Plan string `json:"plan,omitempty"`
	Env  Env    `json:"env,omitempty"`
}

// PlanWaitParams waits for a plan's end or, with After, for a later revision than that.
type PlanWaitParams struct {
	Plan      string `json:"plan,omitempty"`
	After     uint64 `json:"after,omitempty"`
	TimeoutMs int64  `json:"timeoutMs,omitempty"`
}

// PlanList is the result of plan/list.
type PlanList struct {
	Plans []Plan `json:"plans"`
}

// PlanChange is the params of plan/didChange.
type PlanChange struct {
	Seq  uint64 `json:"seq"`
	Plan Plan   `json:"plan"`
}
