package rpc

import "time"

// MethodAgentLog gives one page of a conversation.
const MethodAgentLog = "agent/log"

// LogParams says which page of a conversation to give. With none of the fields that choose one, it is the last page.
type LogParams struct {
	// Agent may also be a session's id, or the name of a removed agent.
	Agent string `json:"agent"`
	// First starts the page at the conversation's start, and Last at so many turns before its end.
	First bool `json:"first,omitempty"`
	Last  int  `json:"last,omitempty"`
	// Turn keeps to the turn with that number, also together with After.
	Turn int `json:"turn,omitempty"`
	// Unseen starts at the first turn whose end nobody has seen. The page that reaches the end marks the agent seen.
	// Give it again together with After.
	Unseen bool `json:"unseen,omitempty"`
	// At starts at the turn that ran at that time, such as a search hit's.
	At time.Time `json:"at,omitzero"`
	// Before and After are those of an earlier result, and give the page on that side of it.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Wait, together with After, answers only once there is something new.
	Wait bool `json:"wait,omitempty"`
	// Tools adds each call's Input and Result.
	Tools bool `json:"tools,omitempty"`
}

// LogPage is the result of agent/log.
type LogPage struct {
	// Entries are oldest first. One whose ID the client already has replaces that one.
	Entries []LogEntry `json:"entries"`
	// Before is absent if nothing comes before the page.
	Before string `json:"before,omitempty"`
	// After is always there, and More says whether anything comes after the page yet.
	After string `json:"after"`
	More  bool   `json:"more"`
	// Reset says that a rewind has taken back the place that was asked for. This is then the last page, and replaces all others.
	Reset bool `json:"reset,omitempty"`
	// Focus is the ID of the entry that is nearest to LogParams.At.
	Focus string `json:"focus,omitempty"`
}

// LogEntry is one item of a conversation. Its texts hold no control characters other than line feed and tab.
type LogEntry struct {
	ID string `json:"id"`
	// Turn is the number in agent/turns. It is absent for a turn from before agentd ran the session, and
	// in a very large observed session that has not been read from its start.
	Turn int `json:"turn,omitempty"`
	// Opens marks the first entry of a turn.
	Opens bool `json:"opens,omitempty"`
	Role  Role `json:"role"`
	// Text is Markdown for RoleAgent. For RoleTool it is one line that says what the call is about.
	Text string `json:"text"`
	// Tool is the CLI's name for the tool.
	Tool   string `json:"tool,omitempty"`
	Input  string `json:"input,omitempty"`
	Result string `json:"result,omitempty"`
	// Writes has the paths of the files that a call asks to change, where its CLI tells.
	Writes []string `json:"writes,omitempty"`
	// Note says what an entry of RoleNote tells of.
	Note Note `json:"note,omitempty"`
	// Failed marks a call that went wrong or was refused.
	Failed bool `json:"failed,omitempty"`
	// Pending marks a call that has not returned, or a text that is still being written. It will come again.
	Pending bool `json:"pending,omitempty"`
	// Truncated is true when Text, Input or Result has been cut.
	Truncated bool      `json:"truncated,omitempty"`
	At        time.Time `json:"at,omitzero"`
}

// Role says whose an entry is.
type Role string

// The roles.
const (
	RoleUser  Role = "user"
	RoleAgent Role = "agent"
	RoleTool  Role = "tool"
	RoleNote  Role = "note"
)

// Note sorts the entries of RoleNote.
type Note string

// The notes.
const (
	NoteFailed      Note = "failed"
	NoteInterrupted Note = "interrupted"
	NoteCompacted   Note = "compacted"
	// NoteSession stands where the agent went on in another session, as after /clear.
	NoteSession Note = "session"
)
