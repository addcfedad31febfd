package claude

import (
	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

// This file has every word and glyph of Claude Code's screen that the parser knows, over all versions.

// Glyphs. A string of several is a set.
const (
	// pointers mark the input box, an earlier prompt and the selected option.
	pointers = "❯>›»➤▶▸"
	// dots start a reply or a tool call. The second is that of macOS.
	dots        = "●⏺"
	shellMark   = '!'
	warningMark = "∷ "
	resultMark  = "⎿"
	idleAgent   = "◯ "
	searchMark  = "⌕ "
	ellipsis    = "…"
	separator   = " · "
	scrollUp    = "↑"
	scrollDown  = "↓"
	// gutter marks the rows of a question or command that takes several.
	gutter = "│ "

	ruleRune    = '─'
	plainRule   = "────────"
	dashedRule  = "╌╌╌╌╌╌╌╌"
	overlayRule = "▔"
	clippedRule = "─── ↑"
	bannerTop   = "╭─── Claude Code"
	bannerSide  = "│"

	workingTitles = "◐◑◒◓"
	idleTitle     = '✳'
)

// The banner, the input box and the footer.
const (
	bannerVersion     = "Claude Code v"
	bannerEffort      = " with "
	queuedPlaceholder = "Press up to edit"
	stockPlaceholder  = `Try "`
	pasteLabelPattern = `\[Pastedtext#\d+(\+\d+lines?)?\]|\[\.\.\.Truncatedtext#\d+\+\d+lines?\.\.\.\]`

	insertMode    = "-- INSERT"
	interruptKey  = "esc"
	interruptHint = " to interrupt"
	cycleHint     = " to cycle)"
	agentsHint    = "← for agents"
	enterHint     = "enter to "
	mainAgent     = "main"
	limitNotice   = "Usage limit"
	// blockedByLogin is the kind of the blocked signal that follows a refused key.
	blockedByLogin = "auth"
)

var (
	modeRowStarts   = []string{"⏸ ", "⏵⏵ ", insertMode, "? for shortcuts", "! for "}
	emptyBoxHints   = []string{"? for shortcuts", agentsHint, "↓ to manage"}
	searchPrompts   = []string{"search prompts:", "no matching prompt:"}
	continuing      = []string{"continuing automatically", "continuing shortly"}
	backgroundTasks = []string{"sh", "background", "monitor", "local agent"}
)

// The rows above the box.
const (
	doneAfterVerb    = "for "
	stillRunning     = " still running"
	retrying         = "retrying"
	compacting       = "Compacting"
	awaitsPermission = "Waiting for permission"
	apiError         = "API Error"
	// surveyPattern matches the answers under a survey, which takes no keys from the box.
	surveyPattern = `^ +\d: \S.* \d: \S`
)

var interruptions = []string{"Interrupted ·", "Rejected "}

// Dialogs.
const (
	hiddenQuestion = "Claude has a question for you."
	// keyHintPattern matches the row under a dialog that names its keys.
	keyHintPattern = `(?i)\b(esc|enter|tab|ctrl[+-]\w)( to |: )`
	amendHint      = "to amend"
	feedbackHint   = "shift+tab to"

	approvalQuestion = "Do you want to "
	createQuestion   = "Do you want to create "
	commandHeading   = "Bash command"
	savedRule        = " and don"
	notePlaceholder  = "and tell Claude what"
	refusalField     = "Type here to tell Claude what to do differently"

	planQuestion    = "Would you like to proceed"
	barePlanTitle   = "Exit plan mode?"
	planPlaceholder = "Tell Claude what to change"

	choicePlaceholder = "Type something"
	chatLabel         = "Chat about this"
	reviewYes         = "Submit answers"
	reviewNo          = "Cancel"
	trustWords        = "trust th"
	rewindOption      = ". Restore conversation"
	yes, no           = "Yes", "No"
)

var (
	heldNotices     = []string{"Send or clear your message", "You can answer in a moment"}
	overflowNotices = []string{" more line", " more option"}
	editQuestions   = []string{createQuestion, "Do you want to make this edit to ", "Do you want to overwrite "}
	choiceTabs      = []string{"Ask · ", "Ask  ", "☐ ", "☒ "}
	choiceHints     = []string{"enter to select", "enter to submit"}
	checkboxes      = []string{"[ ]", "[✔]", "[✓]", "[√]"}
	buttons         = []string{"Submit", "Next"}
	// panelTitles head the pickers and panels that a person opens with a command.
	panelTitles = []string{
		"Select model", "Settings ", "Rewind", "Search prompts", "Resume session", "Resume Session", "Help ", "Theme",
		"Manage MCP servers", "Permissions ", "Hooks", "Memory", "Agents", "Plugins ", "Skills", "Background", "Export", "Effort",
	}
)

var grants = rows.Grants{
	{Label: "Yes", Grant: rpc.GrantOnce},
	{Label: "Yes, run it", Grant: rpc.GrantOnce},
	{Label: "Yes, manually approve edits", Grant: rpc.GrantOnce},
	{Label: "Yes, and switch to *", Grant: rpc.GrantMode},
	{Label: "Yes, and use auto mode*", Grant: rpc.GrantMode},
	{Label: "Yes, and bypass permissions*", Grant: rpc.GrantMode},
	{Label: "Yes, auto-accept edits*", Grant: rpc.GrantMode},
	{Label: "Yes, allow all edits *", Grant: rpc.GrantMode},
	{Label: "Yes, clear context*", Grant: rpc.GrantMode},
	{Label: "Yes, * this session", Grant: rpc.GrantSession},
	{Label: "Yes, and don't ask again*", Grant: rpc.GrantAlways},
	{Label: "Yes, and always allow *", Grant: rpc.GrantAlways},
	{Label: "Yes, * this project", Grant: rpc.GrantAlways},
	{Label: "Yes, I trust *", Grant: rpc.GrantAlways},
	{Label: "Yes, trust *", Grant: rpc.GrantAlways},
}
