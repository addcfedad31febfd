package aca

import (
	"slices"
	"time"

	"agentd/rpc"
)

// KeptTurns bounds a session's memory. Messages go in one a turn, so a few are enough.
const KeptTurns = 8

// keptResults is more calls than a CLI runs at once.
const keptResults = 16

// Session is what a transcript says so far.
type Session struct {
	ID, Cwd, Title, Model string
	// Sidechain marks a subagent's session, and Parent is the id of the session that spawned it.
	Sidechain bool
	Parent    string
	Context   rpc.Context
	// StartedAt and LastActivity are the times of the first and the latest entry that counts.
	StartedAt, LastActivity time.Time
	// Turns are the latest turns, oldest first.
	Turns []Turn
	// Earlier are the turns before the latest on its branch, or after a rewind the whole branch.
	// Clones share the list, so it is never changed in place.
	Earlier []Turn
	// RewoundAt is the time of the latest rewind, where the transcript gives it.
	RewoundAt time.Time
	rewound   bool
	// Base is set for a file that goes on from another.
	Base *Base
	// Archived marks a session that a person has put away.
	Archived bool
	// Calls are the tool calls of the running turn that have no result yet.
	Calls []Call
	// Results are the ids of the calls that returned last.
	Results []string
	// Retrying is true from an EventRetry until the next sign of work.
	Retrying bool
	// Resent is true from when a request is made again until its answer, for a CLI that records no refusal.
	// That comes later than its screen shows a retry, and lasts longer, so it serves only where no screen is read.
	Resent bool
	// Limits are those of the plan, as the CLI last wrote them. Clones share the list, so it is never changed in place.
	Limits []rpc.Limit

	listener *Listener
}

// Base is the start of another file, which holds a session's earlier turns.
type Base struct {
	// Find returns the file's path, or "" if it is gone.
	Find func() string
	// End is how many bytes of it count.
	End int64
}

// Turn is one turn of a session.
type Turn struct {
	State              rpc.Turn
	StartedAt, EndedAt time.Time
	// Guessed marks an end that is inferred from a last reply, with no record of its own.
	Guessed bool
	// Prompts are the person's prompts that started or joined the turn, without the CLI's wrapping.
	Prompts []string
	// Reply is the agent's latest text.
	Reply string
	// Failure is the CLI's own error text, for a turn that failed.
	Failure string
	// Cause sorts that failure, and ResetsAt is when it ends, for a limit.
	Cause    rpc.FailureKind
	ResetsAt time.Time
	// Place is Listener.Place at its latest event. In a rewind's branch, it says how much of the turn is left.
	Place int64
}

// Call is a tool call.
type Call struct {
	ID string
	// Name is the CLI's name for the tool. Input is its arguments as the CLI wrote them, most often JSON.
	Name  string
	Input []byte
	// About says what the call works on, where Input is not JSON that shows it.
	About string
	Doing rpc.Doing
	// Asks is true for a tool that waits for a person's answer.
	Asks bool
	// Edits are the changes to files that the call asks for.
	Edits []Edit
	// Command is the command that it runs, where a dialog may have no room for all of it.
	Command string
	// Plan is the file of the plan that the call puts up for approval, where the dialog does not show it.
	// The path is absolute, or relative to the session's directory or to one above it.
	Plan string
	// Subject reads an approval in the words of the CLI that made the call. Without it, none is tied to the call.
	Subject func(*rpc.Question) Subject
}

// Edit is a change to one file.
type Edit struct {
	// Path is absolute, or relative to the session's directory.
	Path string
	// Apply returns the file's text after the change, or false if the change does not fit.
	Apply func(before string) (after string, ok bool)
}

// Latest returns the latest turn, or one with the state none.
func (s *Session) Latest() Turn {
	if len(s.Turns) == 0 {
		return Turn{State: rpc.TurnNone}
	}
	return s.Turns[len(s.Turns)-1]
}

// Doing returns the sort of work in the running turn.
func (s *Session) Doing() rpc.Doing {
	if s.Retrying {
		return rpc.DoingRetrying
	}
	if len(s.Calls) == 0 {
		return rpc.DoingThinking
	}
	return s.Calls[len(s.Calls)-1].Doing
}

// Clone returns a copy that later entries do not change.
func (s *Session) Clone() Session {
	clone := *s
	clone.Turns, clone.Calls, clone.listener = slices.Clone(s.Turns), slices.Clone(s.Calls), nil
	return clone
}

// With returns the session as it will be once an announced call is in the transcript.
func (s *Session) With(announced Call) *Session {
	pending := slices.ContainsFunc(s.Calls, func(call Call) bool { return call.ID == announced.ID })
	if announced.ID == "" || pending || slices.Contains(s.Results, announced.ID) {
		return s
	}
	ahead := *s
	ahead.Calls = append(slices.Clip(s.Calls), announced)
	return &ahead
}

// Touch notes an entry's time. Entries need not be in order.
func (s *Session) Touch(at time.Time) {
	if s.StartedAt.IsZero() {
		s.StartedAt = at
	}
	if at.After(s.LastActivity) {
		s.LastActivity = at
	}
}

// Begin starts a turn. One that still runs was cut short without a record.
// Like the methods below, it is short for Apply with one kind of event.
func (s *Session) Begin(at time.Time) { s.Apply(Event{Kind: EventBegin, At: at}) }

// Prompted adds a person's prompt to the running turn.
func (s *Session) Prompted(text string, at time.Time) {
	s.Apply(Event{Kind: EventPrompt, Text: text, At: at})
}

// Said notes the agent's latest text in the running turn.
func (s *Session) Said(text string, at time.Time) {
	s.Apply(Event{Kind: EventText, Text: text, At: at})
}

// Called notes a tool call in the running turn.
func (s *Session) Called(call Call, at time.Time) {
	s.Apply(Event{Kind: EventCall, Call: call, At: at})
}

// Returned notes the result of the call with that id.
func (s *Session) Returned(id string, at time.Time) {
	s.Apply(Event{Kind: EventResult, ID: id, At: at})
}

// Answered is Returned with what the call gave, and whether it went wrong.
func (s *Session) Answered(id, text string, failed bool, at time.Time) {
	s.Apply(Event{Kind: EventResult, ID: id, Text: text, Failed: failed, At: at})
}

// Compacted notes that a summary now stands for the conversation so far.
func (s *Session) Compacted(at time.Time) { s.Apply(Event{Kind: EventCompaction, At: at}) }

// Used notes the tokens of a request. One that has none is left out.
func (s *Session) Used(usage Usage, at time.Time) {
	if usage.Input+usage.Output+usage.CacheRead+usage.CacheWrite > 0 {
		s.Apply(Event{Kind: EventUsage, Usage: usage, At: at})
	}
}

// End ends the latest turn, or corrects how it ended.
func (s *Session) End(how rpc.Turn, at time.Time) { s.Apply(Event{Kind: EventEnd, How: how, At: at}) }

// Fail ends the latest turn as failed, with the CLI's own words for why.
func (s *Session) Fail(why string, at time.Time) {
	s.Apply(Event{Kind: EventFailure, Text: why, At: at})
}

// SeemsEnded completes the latest turn for a CLI that writes no end record.
// Further work without a Begin takes the guess back.
func (s *Session) SeemsEnded(at time.Time) {
	s.Apply(Event{Kind: EventEnd, How: rpc.TurnCompleted, Guessed: true, At: at})
}

// Running returns the running turn. It starts one where the turn's start was not read.
func (s *Session) Running(at time.Time) *Turn {
	s.Apply(Event{Kind: EventWork, At: at})
	return &s.Turns[len(s.Turns)-1]
}
