package qwen

import (
	"regexp"
	"strings"
	"sync"

	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

// This file has all the words and glyphs that Qwen Code draws and the parser relies on. It speaks
// nine languages, so whether it is ready rests on glyphs and places, and on words that it never translates.

// titleSignal reads the sign that starts the title. At rest there is none. Where a setting turns the
// signs off, the signal is older than any turn, and so says nothing about one.
func titleSignal(title string) state.Signal {
	switch sign, _, _ := strings.Cut(title, " "); sign {
	case "":
		return state.SignalNone
	case "◐\ufe0e":
		return state.SignalWorking
	case "✳\ufe0e":
		return state.SignalBlocked
	}
	return state.SignalIdle
}

// The input box and its footer.
const (
	ruleStart   = "──"
	promptSigns = ">*!"
	shellSign   = '!'
	// cursorGuard follows a cursor that is drawn at the end of a row.
	cursorGuard = "\u200b"
	// commentStart is text, although it starts like a command.
	commentStart = "/*"

	insertBadge = "-- INSERT --"
	normalBadge = "-- NORMAL --"
	queuedSign  = "⏳"
	panelCursor = '▸'
	// queueKey is in the hint that the footer has during a turn.
	queueKey = "Ctrl+Q"
	// teammatePlaceholder is in the box that talks to another agent than the main one.
	teammatePlaceholder = "Send a message to this agent"
	ellipsis            = "…"
)

var (
	// placeholders are known by their words only where there are no colours.
	placeholders = []string{"Type your message or @path/to/file", "Press 'i' for INSERT mode and 'Esc' for NORMAL mode."}
	exitWords    = []string{"exit", "quit", ":q", ":q!", ":wq", ":wq!"}

	pasteLabel   = pattern(`\[PastedContent\d+chars\](#\d+)?`)
	sideQuestion = pattern(`^\?btw(\s|$)`)
	imageName    = pattern(`(?i)\.(png|jpe?g|gif|webp|bmp)["']?\s*$`)
	attachment   = pattern(`(?i)\[clipboard-|\.(png|jpe?g|gif|webp|bmp)\]`)
	// presetModel finds the model in the stock status line, after the folder and the branch.
	presetModel = pattern(`^➜ [^·]+ · (?:git:\([^·]*\) · )?([^·%()]+?)(?: ·|$)`)
	runningTask = pattern(`· \d+ (local agent|shell|monitor|workflow)s?\b( paused)?`)
)

// The conversation.
const (
	// spokenSigns start a prompt and a reply, and openCallSigns a call that asks or runs.
	spokenSigns   = ">◆"
	openCallSigns = "?⊶⊷"
	entrySigns    = spokenSigns + openCallSigns + "●✓✕-"
	errorSign     = '✕'
	cancelledSign = '-'
	// tmuxSpinner is drawn in place of braille inside tmux.
	tmuxSpinner = '.'

	cancelled = "Request cancelled"
)

var (
	// retryHint follows an error until the next prompt.
	retryHint = pattern(`\s*\([^()]*Ctrl\s*\+\s*Y[^()]*\)$`)
	countdown = pattern(`\s*\(Retrying in \d+s…`)
	// clock follows the phrase of a turn's spinner.
	clock = pattern(`\(\d[\d.]*[smh]\b`)
)

// Dialogs.
const (
	approvalPointer = "›"
	// questionPointers has Qwen Code's own first, and then others that such lists use.
	questionPointers              = "❯●➤▶"
	keysHint                      = "↑/↓"
	unticked, ticked, answered    = "[ ] ", "[✓] ", " ✓"
	fieldSign, tabSign, focusSign = ">", "▸ ", "←"
	frameSigns                    = "╭│╰"

	trustLabel = "Trust folder ("
	restarting = "Qwen Code is restarting"
	writingTo  = "Writing to "
	// customLabel stands for whatever the text field holds.
	customLabel = "Type something..."
)

// Approvals are told apart in English and Chinese. In other languages they have no grants and no diff.
var (
	editQuestions = []string{"Apply this change?", "是否应用此更改？"}
	shellQuestion = pattern(`^(Allow execution of: |允许执行：)`)
	planLabel     = pattern(`^(Yes, restore previous|是，恢复之前的模式)`)
	// squeezedField is the start of a text field's row, with no space before its sign.
	squeezedField = pattern(`^(❯ (?:\[.\] )?\d+\.)>`)
	// planKey is the hint below a plan.
	planKey = pattern(`\n+o [^\n]*$`)
	// elision stands for rows that did not fit.
	elision = pattern(`(?m)^ *\.\.\. .*(hidden|more line).*$`)
	// pickerHint is in the pickers and panels that a person opens.
	pickerHint = pattern(`(?i)\besc\b\W*to (close|cancel|go back)|enter to select`)
)

var grants = rows.Grants{
	{Label: "Yes, allow once", Grant: rpc.GrantOnce},
	{Label: "是，允许一次", Grant: rpc.GrantOnce},
	{Label: "Yes, and manually approve edits", Grant: rpc.GrantOnce},
	{Label: "是，并手动批准编辑", Grant: rpc.GrantOnce},
	// For an edit, "always" is the mode that accepts all edits.
	{Label: "Yes, allow always", Grant: rpc.GrantMode},
	{Label: "是，总是允许", Grant: rpc.GrantMode},
	{Label: "Yes, and auto-accept edits", Grant: rpc.GrantMode},
	{Label: "是，并自动接受编辑", Grant: rpc.GrantMode},
	{Label: "Yes, restore previous mode*", Grant: rpc.GrantMode},
	{Label: "是，恢复之前的模式*", Grant: rpc.GrantMode},
	{Label: "Switch to Default Mode*", Grant: rpc.GrantMode},
	{Label: "Always allow *", Grant: rpc.GrantAlways},
	{Label: "在本项目中总是允许*", Grant: rpc.GrantAlways},
	{Label: "对该用户总是允许*", Grant: rpc.GrantAlways},
	{Label: "Trust folder*", Grant: rpc.GrantAlways},
	{Label: "Trust parent folder*", Grant: rpc.GrantAlways},
}

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}
