package codex

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

// The marks at the screen's edge.
const (
	pointer = '›'
	// fieldMarks open the field for notes. shellMark opens the box in shell mode.
	fieldMarks = "›»"
	shellMark  = '!'
	bullet     = '•'
	// hollowBullet alternates with bullet while something runs.
	hollowBullet = '◦'
	errorMark    = '■'
	questionMark = '?'
	queuedMark   = '↳'
	// historyMarks begin an entry of the history, under which a status line would stand.
	historyMarks = "•›▸■?─"
	rule         = '─'
	moreAbove    = '↑'
	moreBelow    = '↓'
	ellipsis     = "…"
)

// What stands above the box.
const (
	saysReconnecting = "Reconnecting..."
	saysCompacting   = "Compacting"
	saysInterrupted  = "Conversation interrupted"
	nounBackground   = "background terminal"
	nounQuestion     = "question"
	labelModel       = "│ model:"
	saysLoading      = "loading"
)

var queueHeads = []string{"• Queued follow-up", "• Messages to be"}

// The footer, and what its keys are said to do.
const (
	itemSeparator = " · "
	saysShellMode = "Shell mode"
	saysContext   = "context left"
	modelPrefix   = "gpt-"
	keyEnter      = "enter"
	keyEscape     = "esc"
	keyHelp       = "?"
	doesAgents    = "for agents"
	doesInsert    = "insert"
	doesSubmit    = "submit"
	doesClose     = "close"
	doesSkip      = "skip"
)

var (
	efforts = []string{"default", "none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra"}
	// vimMode is the mode's name, which stands apart from the status line.
	vimMode = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?:  |· )(?:(INSERT|Vim: Insert)|(NORMAL|Vim: Normal))(?: ·| \||  |$)`)
	})
	doesInTurn   = []string{"to int", "to queue"}
	doesLeave    = []string{doesClose, "back"}
	doesAtRest   = []string{"again", "esc", "to edit"}
	panelsOnlyDo = []string{doesClose, "to close", "scroll", "to scroll", "toggle", "browse", "move", "help"}
)

// The terminal's title.
const (
	titleSeparator = " | "
	titleBlocked   = "] Action Required"
	titleReady     = "Ready"
	titleStarting  = "Starting"
)

var titlesAtWork = []string{"Working", "Thinking", "Waiting"}

// The dialogs.
const (
	titleCommand    = "Would you like to run the following command?"
	titleEdits      = "Would you like to make the following edits?"
	titlePlan       = "Implement this plan?"
	titleReview     = "Submit with unanswered"
	titleServerCall = "Allow "
	saysServerCall  = "to run tool"
	headOnlyField   = "Field 1/1"
	labelCancel     = "Cancel"
	headPlan        = "Proposed Plan"
	headCounter     = "Question "
	counterOptions  = "  option %d/%d"
	counterAsync    = "  %d of %d"
	saysClearNotes  = "to clear notes"
	saysContinue    = "continue"
	saysCutShort    = "[… "
	labelCommand    = "$"
	labelFile       = "Destination:"
	labelNo         = "No,"
	labelOther      = "Other"
	pasteLabel      = "[PastedContent%dchars]"
	pasteLabelShape = `\[PastedContent\d+chars\](#\d+)?`
)

var (
	titlesApproval = []string{"Would you like to", "Do you want to"}
	// titlesPicker head the lists that only a person opens. Codex asks with the same look and keys.
	titlesPicker = []string{
		"Select ", "Configure ", "Update Model Permissions", "Where should the ", "Task is still running", "Skills",
		"How was this?", "Advanced Reasoning", "Experimental features", "Resume a previous", "Fork a previous",
	}
	footersChoice = []string{"to submit a", "to add notes", saysClearNotes}
	saysTrust     = []string{"trust", "to work in this folder"}
	// headsFolder come before the folder in the trust dialog of older versions.
	headsFolder = []string{"> You are in ", "> You are running Codex in "}
	// afterPlan is the note of a turn's end, or a tip.
	afterPlan  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^  (Worked for|└|\d+:\d\d)`) })
	editedFile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:• (?:Edited|Added|Deleted)|  └) (.+) \(\+\d+ -\d+\)$`)
	})
	severalFiles = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^• Edited \d+ files `) })
	// idleFields say nothing about what is approved.
	idleFields = []string{"", "Environment: local", "Description: Apply proposed file edits"}
)

var grants = rows.Grants{
	{Label: "Yes, proceed (y)", Grant: rpc.GrantOnce},
	{Label: "Yes, just this once (y)", Grant: rpc.GrantOnce},
	{Label: "Yes, implement this plan", Grant: rpc.GrantOnce},
	{Label: "Yes, clear context and implement", Grant: rpc.GrantMode},
	{Label: "Yes, and don't ask again for commands that*", Grant: rpc.GrantAlways},
	{Label: "Yes, and allow this host in the future*", Grant: rpc.GrantAlways},
	{Label: "Allow", Grant: rpc.GrantOnce},
	{Label: "Allow for this session", Grant: rpc.GrantSession},
	{Label: "Always allow", Grant: rpc.GrantAlways},
	{Label: "Trust and continue", Grant: rpc.GrantAlways},
	{Label: "Yes, continue", Grant: rpc.GrantAlways},
	{Label: "Yes, allow Codex to work in this folder*", Grant: rpc.GrantAlways},
	{Label: "Yes, and don't ask again for these files*", Grant: rpc.GrantSession},
	{Label: "Yes, and don't ask again for this command in this session*", Grant: rpc.GrantSession},
	{Label: "Yes, and allow these permissions for this session*", Grant: rpc.GrantSession},
	{Label: "Yes, and allow this host for this conversation*", Grant: rpc.GrantSession},
	{Label: "Yes, grant these permissions for this session*", Grant: rpc.GrantSession},
}

func startsWithAny(text string, starts []string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(text, start) })
}

func containsAny(text string, parts []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
