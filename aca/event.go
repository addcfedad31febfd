package aca

import (
	"time"

	"agentd/rpc"
)

// Event is one thing that a transcript tells. A CLI's reader turns lines into events and gives them to
// Session.Apply. State, the log, search and usage all rest on them.
type Event struct {
	Kind EventKind
	// At is zero where the transcript has no times.
	At time.Time
	// ID is set where a CLI may write a text, a call or a result again. The later one replaces the earlier.
	ID string
	// Text is the words of a prompt, a reply, a result or a failure.
	Text string
	// Partial marks a text that is still being written.
	Partial bool
	// Call is that of an EventCall.
	Call Call
	// Failed marks the result of a call that went wrong or was refused.
	Failed bool
	// How is the outcome of an EventEnd. Guessed marks an end or a failure that later work may take back,
	// and a rewind that is not known to be a person's, such as a CLI's removal of a turn that failed.
	How     rpc.Turn
	Guessed bool
	// Cause and ResetsAt are those of an EventFailure. Where a reader leaves them empty, Diagnose reads them in Text.
	Cause    rpc.FailureKind
	ResetsAt time.Time
	// Usage is that of an EventUsage.
	Usage Usage
	// Branch is the turns that an EventRewind leaves.
	Branch []Turn
}

// EventKind sorts events.
type EventKind uint8

// The kinds of event.
const (
	// EventBegin starts a turn.
	EventBegin EventKind = iota + 1
	// EventPrompt is what a person typed or sent, without the CLI's wrapping.
	EventPrompt
	// EventLatePrompt is a turn's first prompt, written after its reply. It also gives the turn's true start.
	EventLatePrompt
	// EventWork says that the turn goes on, which takes back a guessed end.
	EventWork
	// EventText is the agent's words.
	EventText
	// EventCall and EventResult are a tool call and what it returned. They share an ID.
	EventCall
	EventResult
	// EventCallsOver says that all calls have returned, in a CLI that does not record each result.
	EventCallsOver
	// EventUsage is the tokens of one request to a model.
	EventUsage
	// EventFailure ends a turn with an error, and EventEnd in any other way. Either corrects an earlier end.
	EventFailure
	EventEnd
	// EventCompaction says that the CLI has replaced the conversation so far by a summary.
	EventCompaction
	// EventRewind goes back to an earlier point of the conversation.
	EventRewind
	// EventGap says that what comes next follows an entry that the reader does not remember, so it may be a
	// rewind. Text, if there is any, is in that entry's line and in no later one.
	EventGap
	// EventRetry says that a request was refused, and that the CLI will make it again.
	EventRetry
)

// Usage is the tokens of one request. Input leaves out the two cache counts, and Output includes reasoning.
type Usage struct {
	// Request is the same wherever the CLI writes this request: in several lines, or in a resumed or
	// forked session. A later line may have greater counts. It is empty if the CLI gives nothing to go by.
	Request string
	Model   string
	// Copied is true where the transcript shows that another session made the request.
	Copied bool

	Input, Output, CacheRead, CacheWrite int
}

// Listener hears the events of a Session, with those that they imply: each turn has its EventBegin.
type Listener struct {
	// Hear is called once the event has been applied.
	Hear func(Event)
	// Results asks for the text of tools' results, which is most of a transcript and otherwise not decoded.
	Results bool
	// Place is where the reading is, for Turn.Place. Whoever feeds the reader keeps it up to date.
	Place int64
}

// Listen sets who hears the session's events from now on, or nobody with nil.
func (s *Session) Listen(l *Listener) { s.listener = l }

// Heard reports whether anyone listens. If not, a reader may leave out what does not bear on the state.
func (s *Session) Heard() bool { return s.listener != nil }

// WantsResults reports whether an EventResult should have its Text.
func (s *Session) WantsResults() bool { return s.listener != nil && s.listener.Results }
