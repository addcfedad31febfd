package opencode

import (
	"regexp"
	"sync"

	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

// The glyphs of the screen.
const (
	// bar runs down the left of the box, of dialogs, and of past prompts and tool output.
	bar = '┃'
	// corner and edge close the box, unless the theme leaves it transparent.
	corner = '╹'
	edge   = '▀'
	// dot parts the fields of the box's caption and of the mark that closes a reply.
	dot           = '·'
	retryMark     = "[retrying"
	expandHint    = "click to expand"
	replyMark     = "▣ "
	progressCells = "■⬝"
	stillProgress = "[⋯]"
	scrollBar     = "▀▄█"
	warningSign   = "△ "
	tabsHint      = "⇆"
	listHint      = "↑"
	pickedSign    = " ✓"
	ticked        = "[✓] "
	unticked      = "[ ] "
	commandSign   = "$ "
	commandIcon   = "#"
)

// The words of the box and of the conversation.
const (
	homePlaceholder = "Ask anything"
	shellCaption    = "Shell"
	compactionMark  = "Compaction ·"
	interruptedMark = "· interrupted"
)

// The words of dialogs.
const (
	permissionTitle = "Permission required"
	shellRequest    = "Shell command"
	editRequest     = "Edit "
	noteTitle       = "Reject permission"
	noteHint        = "enter confirm"
	onceButton      = "Allow once"
	rejectButton    = "Reject"
	cancelButton    = "Cancel"
	// saveButton is OpenCode 2's. While it is selected, the dialog shows what it would allow in the request's place.
	saveButton = "Always allow"

	// formTitle heads the question tool's pages in OpenCode 2.
	formTitle   = "Questions"
	customLabel = "Type your own answer"
	multiNote   = "(select all that apply)"
	reviewTitle = "Review"
	submitLabel = "Submit"
	escapeHint  = "esc"
)

var (
	placeholder   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(Ask anything|Run a command)(…|\.\.\.) "`) })
	interruptHint = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|\s)esc (again to )?interrupt`) })
	pasteLabel    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[Pasted~\d+lines\]`) })
)

// vimModes are the badges that Kilo's caption has before the model while Vim's keys are on.
var vimModes = []string{"INSERT", "NORMAL", "VISUAL", "V-LINE"}

// quitWords end OpenCode when one is the whole prompt.
var quitWords = []string{"exit", "quit", ":q"}

var grants = rows.Grants{
	{Label: onceButton, Grant: rpc.GrantOnce},
	// OpenCode 1 forgets its "always" when it is restarted. Confirm is that button's second step.
	{Label: "Allow always", Grant: rpc.GrantSession},
	{Label: "Confirm", Grant: rpc.GrantSession},
	// OpenCode 2 stores it for the project.
	{Label: saveButton, Grant: rpc.GrantAlways},
}
