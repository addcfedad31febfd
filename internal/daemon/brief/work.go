// Package brief tells an agent of the work that it takes over from another. It asks no model, and does no I/O.
package brief

import (
	"slices"
	"strings"

	"agentd/rpc"
)

// How much of the latest is kept while a conversation is read.
const keptReplies, keptCalls = 4, 8

// Work is what a brief can tell of one or more conversations, which are added in their order.
type Work struct {
	// requests are the person's, and the turns of the first settled ones have been completed.
	requests []string
	settled  int
	replies  []string
	// calls and ending are of the turns since the last that completed. Ending says what went wrong.
	calls  []string
	ending string
	// written has the paths that tools have changed.
	written []string
	// opening is true from a conversation's start until its first prompt.
	opening bool
	// unanswered is true while nothing has followed the latest prompt.
	unanswered bool
}

// Add takes the next entry of a conversation.
func (w *Work) Add(e rpc.LogEntry) {
	opening := w.opening
	if w.unanswered = e.Role == rpc.RoleUser; e.Role == rpc.RoleUser {
		w.opening = false
	}
	if e.Opens && !opening {
		w.endTurn()
		w.ending = ""
	}
	switch {
	case e.Role == rpc.RoleUser && strings.HasPrefix(strings.TrimSpace(e.Text), openingWords) && len(w.requests) > 0:
		// This is an earlier brief, and what it was made of has been added already.
		w.ending = ""
		return
	case e.Role == rpc.RoleUser && opening:
		*w = Work{unanswered: true}
	}
	switch e.Role {
	case rpc.RoleUser:
		w.requests = append(w.requests, shorten(e.Text, MaxBytes))
	case rpc.RoleAgent:
		w.replies = latest(append(w.replies, shorten(e.Text, MaxBytes)), keptReplies)
	case rpc.RoleTool:
		w.addCall(e)
	case rpc.RoleNote:
		if e.Note == rpc.NoteFailed || e.Note == rpc.NoteInterrupted {
			w.ending = e.Text
		}
	}
}

func (w *Work) addCall(e rpc.LogEntry) {
	call := strings.TrimSuffix(e.Tool+": "+e.Text, ": ")
	switch {
	case e.Failed:
		call += " (failed or refused)"
	case e.Pending:
		call += " (did not return)"
	default:
		for _, path := range e.Writes {
			if !slices.Contains(w.written, path) {
				w.written = append(w.written, path)
			}
		}
	}
	w.calls = latest(append(w.calls, call), keptCalls)
}

func (w *Work) endTurn() {
	if w.ending == "" {
		w.settled, w.calls = len(w.requests), nil
	}
}

// Leave ends one agent's conversation. Unfinished says that its last turn had not completed, and failure why, if that is known.
func (w *Work) Leave(unfinished bool, failure string) {
	switch {
	case failure != "":
		w.ending = "Failed: " + failure
	case w.ending == "" && (unfinished || w.unanswered):
		w.ending = "It was stopped in the middle of its turn"
	}
	if !w.opening {
		w.endTurn()
	}
	w.opening = true
}

// Instruct adds what the person said on handing the work over to the next agent.
func (w *Work) Instruct(text string) {
	if text != "" {
		w.requests = append(w.requests, text)
	}
}

// Empty reports whether there is nothing to tell.
func (w *Work) Empty() bool { return len(w.requests)+len(w.replies) == 0 }

// Written returns the paths that the agents' tools have changed, as the tools were given them.
func (w *Work) Written() []string { return w.written }

func latest(list []string, most int) []string { return list[max(0, len(list)-most):] }
