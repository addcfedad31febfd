package rpc

// InitializeParams introduces a client. Calling initialize is optional.
type InitializeParams struct {
	ProtocolVersion *int   `json:"protocolVersion,omitempty"`
	ClientName      string `json:"clientName,omitempty"`
	Capabilities    any    `json:"capabilities,omitempty"`
}

// AgentParams names an agent by its name or id.
type AgentParams struct {
	Agent string `json:"agent"`
}

// KindListParams asks what can be started with the PATH in Env, or else the client's.
type KindListParams struct {
	Env  Env    `json:"env,omitempty"`
	Host string `json:"host,omitempty"`
}

// ListParams selects agents. What is left out comes from config.toml.
type ListParams struct {
	// Filter is all, active, done, or any Activity or Doing.
	Filter string `json:"filter,omitempty"`
	// WindowMinutes hides observed sessions that have been still for longer.
	WindowMinutes float64 `json:"windowMinutes,omitempty"`
	// All lifts the window and shows subagents.
	All bool `json:"all,omitempty"`
	// Local leaves out the agents of other machines.
	Local bool `json:"local,omitempty"`
}

// SubscribeParams is ListParams without a filter, since an agent's state changes.
type SubscribeParams struct {
	WindowMinutes float64 `json:"windowMinutes,omitempty"`
	All           bool    `json:"all,omitempty"`
	Local         bool    `json:"local,omitempty"`
	// Events also brings agent/event notifications.
	Events bool `json:"events,omitempty"`
	// Reviews also brings review/didChange: at once for each review that has comments, and then at each change.
	Reviews bool `json:"reviews,omitempty"`
}

// WaitParams waits For ready, idle, working, waiting or exited.
type WaitParams struct {
	Agent     string `json:"agent"`
	For       string `json:"for"`
	TimeoutMs int64  `json:"timeoutMs,omitempty"`
}

// StartParams starts an agent. Cwd and Env default to those of the client's process.
type StartParams struct {
	// Command may be left out when Kind names a CLI or a profile.
	Command []string `json:"command,omitempty"`
	Name    string   `json:"name,omitempty"`
	Kind    string   `json:"kind,omitempty"`
	Cwd     string   `json:"cwd,omitempty"`
	Env     Env      `json:"env,omitempty"`
	Prompt  string   `json:"prompt,omitempty"`
	Cols    int      `json:"cols,omitempty"`
	Rows    int      `json:"rows,omitempty"`
	Host    string   `json:"host,omitempty"`
	// Worktree moves the agent from Cwd to a worktree of the same repository.
	Worktree *Worktree `json:"worktree,omitempty"`
	// Delegate gives it agentd's MCP server, and puts it under the guards.
	Delegate bool `json:"delegate,omitempty"`
	// StartedBy is the id of the agent that asks for this one. Prompt is then from it. Only the daemon sets it.
	StartedBy string `json:"-"`
}

// ResumeParams restarts an exited agent or takes over an observed session.
type ResumeParams struct {
	Agent string `json:"agent"`
	Env   Env    `json:"env,omitempty"`
	// Force overrides the refusal maybeInUse: the person knows that the session is open nowhere else.
	Force bool `json:"force,omitempty"`
}

// RenameParams gives an agent a new name.
type RenameParams struct {
	Agent string `json:"agent"`
	Name  string `json:"name"`
}

// RemoveParams stops an agent if it runs, cancels its queue and forgets it.
type RemoveParams struct {
	Agent string `json:"agent"`
	// Worktree also removes the git worktree that it runs in, and Force does so despite unsaved work.
	Worktree bool `json:"worktree,omitempty"`
	Force    bool `json:"force,omitempty"`
	// Env is for git, and defaults to that of the client's process.
	Env Env `json:"env,omitempty"`
}

// SendParams queues a message.
type SendParams struct {
	Agent string `json:"agent"`
	Text  string `json:"text"`
	When  When   `json:"when,omitempty"`
	// Command lets a leading / or ! mean what it does in the CLI.
	Command bool `json:"command,omitempty"`
	// Key makes a retry harmless: the same key returns the first message.
	Key string `json:"key,omitempty"`
	// From is the id of the agent that sends it. Only the daemon sets it.
	From string `json:"-"`
	// At holds it until a time: 15:30, 3pm, +2h, 2026-12-31 09:00, one as in RFC 3339, or AtReset.
	At string `json:"at,omitempty"`
	// TimeZone is that of At, such as Europe/Berlin. It defaults to that of the client's process.
	TimeZone string `json:"timeZone,omitempty"`
}

// InsertParams adds text to the person's draft.
type InsertParams struct {
	Agent string `json:"agent"`
	Text  string `json:"text"`
}

// KeysParams types Text and then the named Keys, with no checks.
type KeysParams struct {
	Agent string   `json:"agent"`
	Text  string   `json:"text,omitempty"`
	Keys  []string `json:"keys,omitempty"`
}

// AnswerParams answers the question with that id. Options count from 1.
type AnswerParams struct {
	Agent    string `json:"agent"`
	Question string `json:"question"`
	Options  []int  `json:"options,omitempty"`
	Text     string `json:"text,omitempty"`
}

// MessageListParams lists one agent's messages, or with no Agent everyone's.
type MessageListParams struct {
	Agent string `json:"agent,omitempty"`
	// Open keeps what may need a person: queued, sending, failed and unconfirmed.
	Open bool `json:"open,omitempty"`
	// Local leaves out the messages of other machines.
	Local bool `json:"local,omitempty"`
}

// MessageParams names a message.
type MessageParams struct {
	ID string `json:"id"`
}

// MessageWaitParams waits For "delivered" (any final status ends it) or "reply" (its turn's end).
type MessageWaitParams struct {
	ID        string `json:"id"`
	For       string `json:"for,omitempty"`
	TimeoutMs int64  `json:"timeoutMs,omitempty"`
}

// MessageEditParams changes a queued message (message/edit), or queues a new one in
// place of one that is failed, cancelled or unconfirmed (message/retry).
type MessageEditParams struct {
	ID string `json:"id,omitempty"`
	// Agent has message/retry take that agent's latest prompt. So does an ID that names an agent and no message.
	Agent string `json:"agent,omitempty"`
	Text  string `json:"text,omitempty"`
	When  When   `json:"when,omitempty"`
	// At and TimeZone are as in SendParams. AtNow takes a message's time away, and so does When alone.
	At       string `json:"at,omitempty"`
	TimeZone string `json:"timeZone,omitempty"`
}
