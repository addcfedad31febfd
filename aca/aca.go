// Package aca says what agentd needs to know about an AI coding agent's CLI.
// Each subfolder describes one CLI, and aca/all lists them.
package aca

import (
	"time"

	"agentd/internal/state"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// CLI describes one AI CLI.
type CLI struct {
	// Kind is the word in the protocol, and Name the one for people.
	Kind, Name string
	// Programs are the names of its executable, the usual one first.
	Programs []string
	// Packages are parts of a script's path that mark the CLI when an interpreter runs it.
	Packages []string
	// Checked is the version against which all this was checked.
	Checked string
	// Oldest is the oldest version from which on the version matrix passes. Empty means Checked.
	Oldest string
	// Experimental marks a CLI that was never run, whose description rests on what others have published.
	Experimental bool
	// Offline sets the CLI up for agentd selftest. It is nil for one that needs an account.
	Offline func(Stage) Offline
	// HasLauncher is true if its first process only starts another, and so stays behind when that changes its directory.
	HasLauncher bool
	// ParentEnv names the variables by which the CLI marks its child processes.
	ParentEnv []string

	// Read is the screen parser: a pure function of one snapshot.
	Read func(*screen.Snapshot) Reading
	// ShowsTurns is true if a screen with an empty box always shows a running turn.
	ShowsTurns bool
	// Quiet is how long output must pause, outside a synchronized frame, for a redraw to
	// count as finished. Zero means a few milliseconds.
	Quiet time.Duration
	// NarrowGraphemes is true if the CLI lays a grapheme out as wide as its first character, so that
	// a Devanagari vowel sign, say, has no column of its own.
	NarrowGraphemes bool
	// NeedsFocus is true if Read cannot tell the CLI's state once it has heard that its terminal
	// has lost the focus. It is then never told so.
	NeedsFocus bool

	Input Input

	// Launch returns the arguments for one run. Nil leaves them as they are.
	Launch func(Launch) (Launched, error)
	// Optional are those of Launch's flags without which a CLI that rejects them is started again.
	Optional []Optional
	// MCP is nil for a CLI that takes no MCP server.
	MCP *MCP
	// Variables returns the variables that make the CLI look where a session's file lies.
	Variables func(path string) rpc.Env
	// Directory returns where a session that has no transcript yet works, if that is not cwd.
	Directory func(cwd, sessionID string) string
	// ReadStatus reads what the CLI gives to the command in Launch.Hook on its stdin.
	ReadStatus func(stdin []byte) (Status, error)
	// ReadCall reads Status.Call, for a CLI that writes calls to its transcript late.
	ReadCall func(announced string) Call
	// Transcripts is nil for a CLI that keeps none.
	Transcripts *Transcripts
}

// Reading is what a parser finds. Only Screen and Session leave the holder.
type Reading struct {
	state.Screen
	// Text is the draft as the box shows it, rows joined by newlines.
	Text string
	// Clipped is true when the start of the draft is out of sight.
	Clipped bool
	// Mode is what Enter would make of the draft.
	Mode Mode
	// MayRun is a sign that the CLI may run as a shell line, where the screen cannot show whether
	// it would. A message that starts with it is refused, even if its start is out of sight.
	MayRun string
	// Presumed is true if Turn rests only on a reply that may as well be finished. It then
	// prolongs a turn, but begins none on a screen that was ready.
	Presumed bool
	// Partial is true if the screen shows that a redraw has paused halfway. The holder then waits
	// a while for the rest before it believes this reading.
	Partial bool
	// Garbled is true if stray output has spoilt a screen that the CLI redraws only in part. The holder
	// then changes the terminal's size until the CLI has drawn everything again.
	Garbled bool
	// Inserting is true in a modal editor's insert mode, which takes an Escape for itself.
	Inserting bool
	// Normal is true in its normal mode, in which letters are commands.
	Normal bool
	Dialog Dialog
	// Settle is how long this screen must stand before it ends the start, in a CLI that draws
	// its box and may then replace it.
	Settle time.Duration
	// Session is the conversation's id, or its start, where the title or screen gives it.
	Session string
}

// Mode is how a CLI takes the text in its box. The values fit into a sentence.
type Mode string

// The modes. A box that is in another than ModePrompt counts as a draft even with no text, and
// Input.Clear leaves that mode.
const (
	ModePrompt  Mode = ""
	ModeShell   Mode = "a shell command"
	ModeCommand Mode = "one of its commands"
)

// Dialog is the state of an open question that its wire form leaves out.
type Dialog struct {
	// Style tells Input.Answer which of the CLI's dialogs this is.
	Style string
	// Asking tells two questions with the same words apart, such as a "2 of 3" counter.
	// It must not change with the width, the cursor or the ticks.
	Asking string
	// Locked is true while the dialog is drawn but does not take keys yet.
	Locked bool
	// Delay is Input.DialogDelay for this dialog alone. The longer of the two counts.
	Delay time.Duration
	// More is true when options below the last one are scrolled out of sight. Those
	// above keep their places in Question.Options, with empty labels.
	More bool
	// Focus names what has the keys, where it is not an option: a button, a text field.
	Focus string
	// Field is the text in the dialog's text field.
	Field string
	// NotePage is true on a page that takes the selected option's note, and shows the question no longer.
	// When an answer has led there, the question goes on as it was, under its id.
	NotePage bool
}

// Status is what a CLI tells its status-line command or hook.
type Status struct {
	SessionID string      `json:"sessionId,omitempty"`
	Path      string      `json:"path,omitempty"`
	Model     string      `json:"model,omitempty"`
	Context   rpc.Context `json:"context,omitzero"`
	// ModelID is the exact model, where the CLI's hooks name it. Its limit is remembered for later runs.
	ModelID string `json:"modelId,omitempty"`
	// Limits are the plan's shorter and longer limit, each of which may be unknown.
	Limits [2]rpc.Limit `json:"limits,omitzero"`
	// Call announces a tool call that is about to run.
	Call string `json:"call,omitempty"`
}
