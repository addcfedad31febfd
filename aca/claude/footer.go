package claude

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// footer is what the rows under the box say: a custom status line, the row with the
// permission mode and hints, and the list of subagents.
type footer struct {
	// hasMode is false while a notice, the help or a list of completions takes the mode's place.
	hasMode bool
	// bare is true if no hint of any sort follows the mode.
	bare bool
	// hasStatusLine is true if a custom status line stands above the mode, which hides some hints.
	hasStatusLine bool
	// cut is true if the mode's row ends before it could show that a turn runs.
	cut bool
	// inserting is true in Vim's insert mode, where Escape does not interrupt and no hint says that it does.
	inserting bool
	// hints is true if a hint shows that any draft would hide.
	hints         bool
	interruptible bool
	// namesEscape is true if some hint is about that key, which does nothing on an empty box at rest.
	namesEscape bool
	background  bool
	// hasKeys is true when typing would not reach the main conversation's box.
	hasKeys bool
}

func readFooter(all []screen.Row) (f footer) {
	// The status line comes first and may say anything, so the last row that fits counts.
	mode := rows.Above(all, len(all)-1, isModeRow)
	if mode >= 0 {
		f.readModeRow(all[mode])
		f.hasStatusLine = mode > 0
	}
	listsAgents := false
	for _, row := range all[mode+1:] {
		text := strings.TrimLeft(row.Text, " "+pointers)
		switch {
		case selectsAgent(row), text == idleAgent+mainAgent, hasAnyPrefix(text, searchPrompts...):
			f.hasKeys = true
		case listsAgents && strings.HasPrefix(text, idleAgent):
			f.background = true
		}
		listsAgents = listsAgents || startsWithMark(text, dots, mainAgent)
	}
	return f
}

func isModeRow(row screen.Row) bool {
	text := strings.TrimPrefix(row.Text, "  ")
	// Older versions do not name the usual mode, so the row starts with a hint.
	first, _, _ := strings.Cut(text, separator)
	first, _, _ = strings.Cut(first, "   ")
	return rows.Indent(text) == 0 && (hasAnyPrefix(text, modeRowStarts...) || strings.HasSuffix(first, interruptHint) || strings.Contains(text, agentsHint))
}

func selectsAgent(row screen.Row) bool {
	_, agent, _ := strings.Cut(row.Text, " ")
	return startsWithMark(row.Text, pointers, "") && (strings.HasPrefix(agent, idleAgent) || startsWithMark(agent, dots, ""))
}

func (f *footer) readModeRow(row screen.Row) {
	f.hasMode, f.hasKeys = true, slices.ContainsFunc(row.Cells, isInverse)
	text, _, _ := strings.Cut(strings.TrimSpace(row.Text), "   ") // a notice may follow, set to the right
	for part := range strings.SplitSeq(text, separator) {
		switch {
		case strings.Contains(part, interruptHint), shows(part, interruptKey+interruptHint):
			f.interruptible, f.hints = true, true
		case strings.HasPrefix(strings.ToLower(part), interruptKey):
			f.namesEscape = true
		case slices.ContainsFunc(emptyBoxHints, func(hint string) bool { return shows(part, hint) }):
			f.hints = true
		case strings.HasPrefix(part, enterHint):
			f.hasKeys = true
		case startsWithDigit(part):
			_, what, _ := strings.Cut(part, " ")
			f.background = f.background || hasAnyPrefix(what, backgroundTasks...)
		}
	}
	f.bare = !f.hints && !strings.Contains(text, cycleHint)
	f.inserting = strings.HasPrefix(text, insertMode)
	// A count of background tasks can fill the row, which then ends with no ellipsis.
	full := displaywidth.String("  "+text+separator+interruptKey+interruptHint) > len(row.Cells)-2
	f.cut = !f.hints && (full || strings.Contains(text, ellipsis))
}

// shows reports whether a part of a row is the hint, or what a narrow screen leaves of it.
// On a full row, only one space parts it from a notice.
func shows(part, hint string) bool {
	start, _, cut := strings.Cut(part, ellipsis)
	start = strings.TrimRight(start, " "+strings.TrimSpace(separator))
	return strings.HasPrefix(start, hint) || cut && start != "" && strings.HasPrefix(hint, start)
}
