package gemini

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

// This file has all the words and glyphs that Gemini CLI draws and the parser relies on.

// titleSigns start the title. Ready is also shown under pickers and while compressing.
var titleSigns = map[string]state.Signal{
	"✋": state.SignalBlocked, "✦": state.SignalWorking, "⏲": state.SignalWorking, "◇": state.SignalIdle,
}

// The input box and its footer.
const (
	promptSigns = ">*!"
	shellSign   = '!'
	// commentStart is text, although it starts like a command.
	commentStart = "/*"

	insertPlaceholder = "Press 'Esc' for NORMAL mode."
	insertBadge       = "[INSERT]"
	modelLabel        = "/model"
	modelPrefix       = "gemini-"
	backgroundNote    = "Background process"
	ellipsis          = "…"
)

var (
	placeholders = []string{
		"Type your message or @path/to/file", "Type your shell command", insertPlaceholder,
		"Press 'i' for INSERT mode.", "Press 'i' for INSERT mode and 'Esc' for NORMAL mode.",
	}
	pasteLabel = pattern(`\[PastedText:\d+(lines|chars)(#\d+)?\]`)
)

// The conversation and the status above the box.
const (
	// entrySigns start what stays in the conversation: prompts, replies and notes.
	entrySigns  = ">$✦ℹ✕⚠"
	spokenSigns = ">✦"
	// spinners are the frames, other than braille, that the CLI's spinner library is mostly used with.
	spinners = "◐◓◑◒◴◷◶◵◰◳◲◱⊶⊷"

	compressing   = "Compressing"
	awaitingInput = "awaiting input"
	cancelled     = "ℹ Request cancelled"
	limitHeading  = "Usage limit reached"
	restarting    = "Gemini CLI is restarting"
)

var (
	// retries are the spinner's words while a request waits to be made again.
	retries  = []string{"Retrying in ", "Trying to reach ", "This is taking a bit longer"}
	failures = []string{"ℹ This request failed", "✕ [API Error"}
	// greetings are parts of the banner and of its last tip.
	greetings = []string{"Gemini CLI v", ". Be specific for"}
	// timer follows the spinner's words, also where the spinner is switched off.
	timer = pattern(`\(esc to cancel|, (\d+[hm] ?)*\d+[ms]\)`)
)

// Frames and the dialogs in them.
const (
	topCorner, bottomCorner, side, ruleLine = '╭', '╰', '│', '─'
	lastCorner                              = "╯"

	pointer, moreAbove, moreBelow = "●", "▲", "▼"
	unticked, ticked, answered    = "[ ]", "[x]", " ✓"
	fieldSign, tabsSign           = ">", "←"
	// toolSigns start the frame of a call that asks nothing.
	toolSigns = "✓✗x-o⊶⊷"

	toolHeading      = "? "
	actionHeading    = "Action Required"
	questionsHeading = "Answer Questions"
	planHeading      = "Ready to start"
	trustHeading     = "Do you trust"
	// retrustHeading is of a picker that has the trust dialog's options.
	retrustHeading = "Modify"
	reviewHeading  = "Review your answers"

	shellTool       = "Shell"
	writingTo       = "Writing to "
	editQuestion    = "Apply this change?"
	shellQuestion   = "Allow execution of"
	hiddenArguments = "to expand MCP tool details"
	mcpTool         = "MCP"
	multiNote       = "(Select all that apply)"
	enterHint       = "Enter to s"

	trustLabel  = "Trust folder"
	customLabel = "Enter a custom value"
	allLabel    = "All of the above"
	doneLabel   = "Done"
)

var (
	headings      = []string{toolHeading, questionsHeading, planHeading, actionHeading, trustHeading}
	allowLabels   = []string{"Allow", "Yes, allow"}
	refusalLabels = []string{"No", "Don't"}
	// counter ends the heading when several tool calls wait.
	counter = pattern(`\s*(\d+) of \d+$`)
	// elision stands for rows that did not fit.
	elision = pattern(`\.\.\. .*\d+ .*hidden.*`)
	// closeHint is in the pickers and panels that a person opens.
	closeHint = pattern(`(?i)\besc\b\W*(to )?close`)
)

var grants = rows.Grants{
	{Label: "Allow once", Grant: rpc.GrantOnce},
	{Label: "Yes, allow once", Grant: rpc.GrantOnce},
	{Label: "Yes, manually accept edits", Grant: rpc.GrantOnce},
	{Label: "Yes, automatically accept edits", Grant: rpc.GrantMode},
	{Label: "Allow * this session", Grant: rpc.GrantSession},
	{Label: "Allow * all future sessions", Grant: rpc.GrantAlways},
	{Label: "Trust folder*", Grant: rpc.GrantAlways},
	{Label: "Trust parent folder*", Grant: rpc.GrantAlways},
}

// pattern compiles on first use, since most runs of agentd read no screen.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func startsWithAny(text string, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}
