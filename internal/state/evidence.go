// Package state merges what the screen, a CLI's signals and its transcript say
// into one state. It does no I/O and reads no clock.
package state

import (
	"time"

	"agentd/rpc"
)

// Box is the state of a CLI's input box.
type Box string

// The states of an input box.
const (
	// BoxAbsent is a box that is not drawn, or that does not have the keys.
	BoxAbsent Box = ""
	// BoxEmpty has the keys and no text; a placeholder or suggestion is not text.
	BoxEmpty Box = "empty"
	// BoxDraft has the keys and a person's text, or is in a mode such as shell mode.
	BoxDraft Box = "draft"
)

// Signal is what a CLI says about itself, by OSC 7501 or its title.
type Signal string

// The signals.
const (
	SignalNone    Signal = ""
	SignalIdle    Signal = "idle"
	SignalWorking Signal = "working"
	SignalBlocked Signal = "blocked"
	SignalDone    Signal = "done"
	SignalError   Signal = "error"
)

// AtRest reports whether the signal says that no turn runs.
func (s Signal) AtRest() bool { return s == SignalIdle || s == SignalDone || s == SignalError }

// Screen is what a parser reads in one snapshot. The zero value knows nothing.
type Screen struct {
	Box Box `json:"box,omitempty"`
	// Starting is true while the CLI is visibly not yet taking input, even if a box is drawn.
	Starting bool `json:"starting,omitempty"`
	// Turn is true when the cells show a turn.
	Turn bool `json:"turn,omitempty"`
	// Background is true when they show work that does not keep the CLI from taking a prompt.
	Background bool `json:"background,omitempty"`
	// Menu is true under a picker, pager or other overlay that is not a question.
	Menu bool `json:"menu,omitempty"`
	// Mute is true when this screen would look the same in a turn, so motion must decide.
	Mute bool `json:"mute,omitempty"`
	// Doing is set where the screen says more than a transcript can, as when compacting.
	Doing rpc.Doing `json:"doing,omitempty"`
	// Ended is how the latest turn went, where the screen shows an interrupt or an error.
	Ended rpc.Turn `json:"ended,omitempty"`
	// Failure is the CLI's words for a refusal that it shows as the latest turn's end, while it waits to try again,
	// or in a dialog. It counts where the transcript does not tell.
	Failure string `json:"failure,omitempty"`
	// GoesOn is true while the CLI shows that it will go on by itself once its limit resets.
	GoesOn   bool          `json:"goesOn,omitempty"`
	Question *rpc.Question `json:"question,omitempty"`
	Signal   Signal        `json:"signal,omitempty"`
	Model    string        `json:"model,omitempty"`
	// ContextLimit is the size of the context window in tokens, where only the screen gives it.
	ContextLimit int `json:"contextLimit,omitempty"`
	// Why names the rule that applied or what was missing, in the parser's words, never the screen's.
	Why string `json:"why,omitempty"`
}

// View is a Screen with what only watching it over time can tell.
type View struct {
	Screen
	// Finished is true when the screen was read from a finished redraw.
	Finished bool `json:"finished,omitempty"`
	// Moving is true while text keeps changing, other than as the echo of typing.
	Moving bool `json:"moving,omitempty"`
	// Still is true once an empty box with no turn has stood for StillFor.
	Still bool `json:"still,omitempty"`
	// SignalAt is when Signal took its present value.
	SignalAt time.Time `json:"signalAt,omitzero"`
	// Cut is the latest rewind or new conversation that the screen has shown.
	Cut Cut `json:"cut,omitzero"`
}

// Cut is a rewind or a new conversation that was seen on the screen.
type Cut struct {
	At      time.Time `json:"at"`
	Cleared bool      `json:"cleared,omitempty"`
	// Prompt is the aca.Fingerprint of the first prompt that a rewind took back.
	Prompt string `json:"prompt,omitempty"`
}

// StillFor is how long a ready screen must stand to outweigh a transcript's running turn.
const StillFor = 2 * time.Second

// Transcript is what a session file says about the latest turn.
type Transcript struct {
	Turn      rpc.Turn
	StartedAt time.Time
	Doing     rpc.Doing
}

// Evidence is all that is known about an agent.
type Evidence struct {
	Process    rpc.Process
	View       View
	Transcript Transcript
	// ShowsTurns is true for a CLI in which a screen with an empty box always shows a turn.
	ShowsTurns bool
}
