package pi

import (
	"regexp"
	"sync"

	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

// The glyphs that Pi draws.
const (
	dash = '─'
	// pointers mark the chosen row of a list. Pi has the first two, and the others are their likes.
	pointers     = "→›❯➤➜▸▶"
	fieldSign    = ">"
	scrolledSign = "↑"
	// noSpinners start a notice, a quotation or a list's item.
	noSpinners = "✓✔✗✘⚠│-$↳"
	titleSign  = "π"
)

// The words of dialogs.
const (
	listHint   = "↑↓ navigate"
	submitHint = " submit "
	// listPosition ends a list that scrolls.
	listPosition = "  (%d/%d)"
	yes, no      = "Yes", "No"
	trust        = "Trust"
	distrust     = "Do not trust"
)

var grants = rows.Grants{
	{Label: yes, Grant: rpc.GrantOnce},
	{Label: "Trust (this session only)", Grant: rpc.GrantSession},
	{Label: trust, Grant: rpc.GrantAlways},
	{Label: "Trust parent folder*", Grant: rpc.GrantAlways},
}

// The notices in the conversation, and other fixed words.
const (
	abortedNotice = "Operation aborted"
	errorNotice   = "Error: "
	rewoundNotice = "Navigated to selected point"
	clearedNotice = "✓ New session started"
	treeTitle     = "Session Tree"
	noModel       = "no-model"
	// shellWord is beside the spinner of a "!" command.
	retryWords = "Retrying ("
	shellWord  = "Running"
	// insertMode is one of the labels that modeLabel matches.
	insertMode = "INSERT"
)

func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

var (
	// workWords stand beside a spinner, unless an extension has set its own.
	workWords    = pattern(`^(Working|Running|Retrying|Compacting|Auto-compacting|Context overflow|Summarizing)\b`)
	compactWords = pattern(`[Cc]ompacting|Summarizing`)
	ellipsis     = pattern(`(\.\.\.|…)( \(.*)?$`)
	// modeLabel is the lower rule of a modal editor, which extensions provide.
	modeLabel = pattern(`^──.*─ (INSERT|NORMAL|VISUAL)\b[^─]{0,12}─*$`)
	// contextUse is in the footer's row of figures.
	contextUse = pattern(`[%?]/`)
	// countdown ends the title of a dialog that closes by itself.
	countdown  = pattern(`\s\(\d+s\)$`)
	pasteLabel = pattern(`\[paste#\d+(\+\d+lines|\d+chars)\]`)
	editWords  = pattern(`(?i)\b(edit|write|overwrite|create|change|modify)\b`)
)
