package rpc

import "time"

// Agent is the live state of one agent.
type Agent struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Kind    string `json:"kind"`
	Cwd     string `json:"cwd,omitempty"`
	PID     int    `json:"pid,omitempty"`
	Project string `json:"project,omitempty"`
	// Checkout is the root of the git work tree that holds Cwd. In a worktree it differs from Project.
	Checkout string `json:"checkout,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Title    string `json:"title,omitempty"`
	// Host names the other machine that runs the agent. ID and Name then start with "HOST/".
	Host string `json:"host,omitempty"`
	// Managed is false for a session seen only through its transcript.
	Managed   bool `json:"managed"`
	Sidechain bool `json:"sidechain"`
	// StartedBy is the id of the agent that started it or handed over to it.
	StartedBy string `json:"startedBy,omitempty"`
	// HelperOf is the id of the agent that it works for. A handoff alone makes no helper.
	HelperOf string `json:"helperOf,omitempty"`
	// Delegate is true if it was started to ask other agents.
	Delegate bool `json:"delegate,omitempty"`
	// HandedTo is the id of the agent that has taken over its work.
	HandedTo string `json:"handedTo,omitempty"`

	// Status is the one word for lists.
	Status AgentStatus `json:"status,omitempty"`
	// NeedsYou is true while it asks, has an unseen end or failure, or is Stuck.
	NeedsYou bool `json:"needsYou"`
	// Failure says why the latest turn, or the plan's check after it, failed.
	Failure *Failure `json:"failure,omitempty"`
	// ContinuesAt is when a limited agent will go on unasked, by itself or at agentd's word.
	ContinuesAt time.Time `json:"continuesAt,omitzero"`
	// Limits are those of its plan, shortest window first, as the CLI last told of them.
	Limits []Limit `json:"limits,omitempty"`
	// Stuck is what holds the next message, where only a person can end that.
	Stuck Hold `json:"stuck,omitempty"`

	Process  Process `json:"process,omitempty"`
	ExitCode *int    `json:"exitCode,omitempty"`
	// Ending says how an exited program ended, and Signal names the one that killed it.
	Ending   Ending   `json:"ending,omitempty"`
	Signal   string   `json:"signal,omitempty"`
	Activity Activity `json:"activity"`
	Doing    Doing    `json:"doing,omitempty"`
	Turn     Turn     `json:"turn"`
	// TurnNumber is that of the latest turn. They count from 1, through resumes and new conversations.
	TurnNumber int       `json:"turnNumber,omitempty"`
	Unseen     bool      `json:"unseen"`
	Ready      bool      `json:"ready"`
	HeldBy     Hold      `json:"heldBy,omitempty"`
	Draft      bool      `json:"draft"`
	Question   *Question `json:"question,omitempty"`
	// Unreadable is true when it asks something that its screen does not give as a Question.
	Unreadable bool `json:"unreadable,omitempty"`

	Model      string      `json:"model,omitempty"`
	Context    *Context    `json:"context,omitempty"`
	Transcript *Transcript `json:"transcript,omitempty"`
	// Usage counts the tokens of all its conversations, with their subagents.
	Usage *Usage `json:"usage,omitempty"`
	// Changes counts what is to review: what its ended turns changed since the reviewed mark. It is nil until a turn has a checkpoint.
	Changes *Changes `json:"changes,omitempty"`
	// Warning says what is amiss with a running agent, such as a wrong directory.
	Warning string `json:"warning,omitempty"`

	Queued       int       `json:"queued"`
	Paused       bool      `json:"paused"`
	LastSend     time.Time `json:"lastSend,omitzero"`
	LastActivity time.Time `json:"lastActivity,omitzero"`
	StateSince   time.Time `json:"stateSince,omitzero"`
}

// Context is the use of the model's context window, in tokens.
type Context struct {
	Used  int `json:"used"`
	Limit int `json:"limit,omitempty"`
}

// Transcript names an agent's session file and how it was found.
type Transcript struct {
	Path      string `json:"path,omitempty"`
	SessionID string `json:"sessionId,omitempty"`
	BoundBy   string `json:"boundBy,omitempty"`
}

// Process is the state of an agent's program.
type Process string

// The states of a program.
const (
	ProcessStarting Process = "starting"
	ProcessRunning  Process = "running"
	ProcessShell    Process = "shell"
	ProcessExited   Process = "exited"
)

// Activity is an agent's state in one word.
type Activity string

// The activities.
const (
	ActivityWorking Activity = "working"
	ActivityIdle    Activity = "idle"
	ActivityWaiting Activity = "waiting"
	ActivityUnknown Activity = "unknown"
)

// Doing is the sort of work that a working agent does.
type Doing string

// The sorts of work.
const (
	DoingThinking   Doing = "thinking"
	DoingCompacting Doing = "compacting"
	DoingReading    Doing = "reading"
	DoingWriting    Doing = "writing"
	DoingRunning    Doing = "running"
	DoingSearching  Doing = "searching"
	DoingBrowsing   Doing = "browsing"
	DoingSpawning   Doing = "spawning"
	DoingBackground Doing = "background"
	// DoingRetrying is a CLI's wait before it makes a refused request again.
	DoingRetrying Doing = "retrying"
	// DoingChecking is a plan's check, which runs after the agent's turn.
	DoingChecking Doing = "checking"
)

// Turn is the state of one turn: a prompt and all that the agent does for it.
type Turn string

// The states of a turn.
const (
	TurnNone        Turn = "none"
	TurnRunning     Turn = "running"
	TurnCompleted   Turn = "completed"
	TurnInterrupted Turn = "interrupted"
	TurnError       Turn = "error"
)

// Ended reports whether the turn is over, however it went.
func (t Turn) Ended() bool {
	return t == TurnCompleted || t == TurnInterrupted || t == TurnError
}

// Hold is what keeps a message from going in.
type Hold string

// The holds of an agent, in order of precedence, then those that only a message can have.
const (
	HoldExited   Hold = "exited"
	HoldShell    Hold = "shell"
	HoldQuestion Hold = "question"
	HoldStarting Hold = "starting"
	HoldTurn     Hold = "turn"
	HoldDraft    Hold = "draft"
	HoldUnknown  Hold = "unknown"

	HoldPaused  Hold = "paused"
	HoldQueue   Hold = "queue"
	HoldEditing Hold = "editing"
	HoldTime    Hold = "time"
	HoldLimit   Hold = "limit"
)
