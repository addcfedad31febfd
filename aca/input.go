package aca

import (
	"regexp"
	"time"

	"agentd/internal/terminal/screen"
)

// Keys as a terminal sends them.
const (
	Enter     = "\r"
	Escape    = "\x1b"
	Tab       = "\t"
	ShiftTab  = "\x1b[Z"
	Backspace = "\x7f"
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	Right     = "\x1b[C"
	Left      = "\x1b[D"
	CtrlC     = "\x03"
	CtrlU     = "\x15"
)

// Input says how to type into a CLI. The holder does the typing and all the checks.
type Input struct {
	// Compose returns the pastes that put text in the box so that Enter sends it as
	// text, or as a command if asked. The text has been through Clean. An error says why
	// the CLI cannot take this text, and refuses the send.
	Compose func(text string, command bool) (pastes []string, err error)
	// PasteLabel matches what the box shows in place of a long paste. It is applied to
	// the box's text with all white space taken out.
	PasteLabel *regexp.Regexp
	// Submit is the key that sends the box, and Erase the one that removes the character before
	// the cursor. Empty means Enter and Backspace.
	Submit, Erase string
	// Insert is pressed before a paste in a modal editor's normal mode, where Enter would not send a paste whole.
	Insert string
	// SubmitGap is the time that Enter must keep from the last paste.
	SubmitGap time.Duration
	// Raw is true if the CLI takes keys only in raw mode. A box on a terminal that echoes is then a dead one.
	Raw bool
	// SendsInTurn is true if text in the box keeps a dialog that opens from taking Enter.
	SendsInTurn bool
	// Clear returns keys that remove some or all of the draft and do nothing else, even in
	// a turn or on a box that has just become empty. It is called until the box is empty.
	Clear func(Reading) string

	// Interrupt are the keys that end a turn, pressed InterruptGap apart.
	Interrupt    []string
	InterruptGap time.Duration
	// NotesInterrupts is true if an interrupt either shows in Reading.Ended or gives the prompt back,
	// which may be long after the turn has ended.
	NotesInterrupts bool

	// Answer returns the next step towards an answer that has been checked against the
	// question's options. The holder takes the step, waits for Question or Dialog to
	// change, and asks again.
	Answer func(Reading, *screen.Snapshot, Answer) (Step, error)
	// StepGap is how long a dialog needs, after showing one step, before it takes the next.
	StepGap time.Duration
	// DialogDelay is how long a dialog must have been drawn before it takes keys.
	DialogDelay time.Duration

	// Rebind puts the user's own keys into a copy of this Input: it may set Submit, Erase and
	// Interrupt, and replace or wrap Clear and Answer. A file that the CLI ignores changes nothing.
	// An error says why no message can be submitted, and fails each send before its paste.
	Rebind func(*Input, User) error
	// RebindsLive is true if the CLI follows changes to its bindings. Rebind is then called
	// before each use of the keys, and otherwise once, when the CLI has started.
	RebindsLive bool
}

// Answer is a person's answer to a question.
type Answer struct {
	// Options are indexes from 0: one, or for a checkbox list all that must end up ticked.
	Options []int
	// Text is for the option that takes text or a note.
	Text string
}

// Step is one key or one paste.
type Step struct {
	Key   string
	Paste string
	// Decides marks the key that gives the answer. It is pressed once.
	Decides bool
}
