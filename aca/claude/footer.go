package claude

import (
	"slices"
	"strings"

	"agentd/internal/rows"
	"agentd/internal/screen"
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
	background    bool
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
		text := strings.TrimLeft(row.Text, " ❯")
		switch {
		case selectsAgent(row), text == "◯ main", hasAnyPrefix(text, "search prompts:", "no matching prompt:"):
			f.hasKeys = true
		case listsAgents && strings.HasPrefix(text, "◯ "):
			f.background = true
		}
		listsAgents = listsAgents || startsWithDot(text, "main")
	}
	return f
}

func isModeRow(row screen.Row) bool {
	return hasAnyPrefix(row.Text, "  ⏸ ", "  ⏵⏵ ", "  -- INSERT", "  ? for shortcuts", "  esc to interrupt", "  ! for ")
}

func selectsAgent(row screen.Row) bool { return hasAnyPrefix(row.Text, "❯ ◯ ", "❯ ● ", "❯ ⏺ ") }

func (f *footer) readModeRow(row screen.Row) {
	f.hasMode, f.hasKeys = true, slices.ContainsFunc(row.Cells, isInverse)
	text, _, _ := strings.Cut(strings.TrimSpace(row.Text), "   ") // a notice may follow, set to the right
	for part := range strings.SplitSeq(text, " · ") {
		switch {
		case strings.Contains(part, " to interrupt"), shows(part, "esc to interrupt"):
			f.interruptible, f.hints = true, true
		case shows(part, "? for shortcuts"), shows(part, "← for agents"), shows(part, "↓ to manage"):
			f.hints = true
		case strings.HasPrefix(part, "enter to "):
			f.hasKeys = true
		case startsWithDigit(part):
			_, what, _ := strings.Cut(part, " ")
			f.background = f.background || hasAnyPrefix(what, "sh", "background", "monitor", "local agent")
		}
	}
	f.bare = !f.hints && !strings.Contains(text, " to cycle)")
	f.inserting = strings.HasPrefix(text, "-- INSERT")
	// A count of background tasks can fill the row, which then ends with no ellipsis.
	full := overflows("  "+text+" · esc to", "interrupt", len(row.Cells)-2)
	f.cut = !f.hints && (full || strings.Contains(text, "…"))
}

// shows reports whether a part of a row is the hint, or what a narrow screen leaves of it.
// On a full row, only one space parts it from a notice.
func shows(part, hint string) bool {
	start, _, cut := strings.Cut(part, "…")
	start = strings.TrimRight(start, " ·")
	return strings.HasPrefix(start, hint) || cut && start != "" && strings.HasPrefix(hint, start)
}
