package antigravity

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// What the left of the footer says. It is blank under a draft.
const (
	footerAtRest = "? for shortcuts"
	footerInTurn = "esc to cancel"
	footerQueued = "  Press up to edit queued messages"
)

// spinnerRows is how far above the box the spinner is looked for.
const spinnerRows = 12

// read leans on column 0: replies are indented, so they cannot imitate what starts there.
func read(s *screen.Snapshot) aca.Reading {
	shown := s.Rows[:rows.Last(s.Rows)+1]
	top, bottom, ok := findBox(shown)
	if !ok {
		return readWithoutBox(shown)
	}
	above, below := shown[:top-1], shown[bottom+1:]
	panel, footer := splitFooter(below)
	left, right := splitSides(footer)
	text := boxText(shown[top:bottom])
	draft := text != "" && !isPlaceholder(shown[top:bottom], text, left) || shown[top].Cells[0].Rune != '>'
	if !draft && slices.ContainsFunc(below, isHint) {
		return readWithoutBox(shown)
	}

	var r aca.Reading
	r.Model = model(right)
	// The menu of commands says "esc to cancel" too, but only under a draft.
	r.Turn = showsSpinner(above) || left == footerQueued || left == footerInTurn && !draft
	r.Background = slices.ContainsFunc(panel, isAtWork) || strings.Contains(right, " task(s)") || strings.Contains(right, " subagent(s)")
	if !r.Turn {
		r.Ended = ending(above)
	}
	switch {
	case draft:
		r.Box, r.Text, r.Why = state.BoxDraft, text, "the box holds text"
	case left == footerAtRest && r.Model == "":
		r.Starting, r.Why = true, "the footer names no model yet"
	case left != "":
		r.Box, r.Why = state.BoxEmpty, "the box is empty, and the footer agrees"
	case r.Model != "" && rows.Indent(footer) > 2:
		r.Box, r.Why = state.BoxDraft, "the footer has no hint, as under a draft of white space"
	default:
		r.Why = "the row under the box is not a known footer"
	}
	readBesideBox(&r, above, panel)
	return r
}

// findBox returns the box's first row and the rule below it. A past message has the same
// mark, but no rule directly below.
func findBox(shown []screen.Row) (top, bottom int, ok bool) {
	for bottom = len(shown) - 1; bottom > 1; bottom-- {
		if !isRule(shown[bottom]) {
			continue
		}
		top = rows.Above(shown, bottom-1, func(row screen.Row) bool { return row.Text != "" && rows.Indent(row.Text) < 2 })
		if top < 1 || shown[top-1].Text != shown[bottom].Text {
			continue
		}
		if mark, _, _ := strings.Cut(shown[top].Text, " "); mark == ">" || mark == "!" {
			return top, bottom, true
		}
	}
	return 0, 0, false
}

// isRule does not ask for the full width, which a rule lacks between a resize and the repaint.
func isRule(row screen.Row) bool {
	return strings.HasPrefix(row.Text, "──────────") && strings.Trim(row.Text, "─") == ""
}

func boxText(inside []screen.Row) string {
	lines := make([]string, len(inside))
	for y, row := range inside {
		lines[y] = rows.Cut(row, 2, len(row.Cells)).Text
	}
	return strings.Join(lines, "\n")
}

// isPlaceholder knows a mode's description by its words or its grey. Typing takes the footer's hint away.
func isPlaceholder(inside []screen.Row, text, footerHint string) bool {
	typed := slices.ContainsFunc(inside, func(row screen.Row) bool {
		return slices.ContainsFunc(rows.Cut(row, 2, len(row.Cells)).Cells, func(cell screen.Cell) bool {
			return cell.Rune > ' ' && cell.FG == 0 && !cell.Is(screen.Faint|screen.Inverse)
		})
	})
	mode, _, named := strings.Cut(text, " mode: ")
	return footerHint != "" && (!typed && !strings.HasPrefix(text, "/") || named && !strings.Contains(mode, " "))
}

// splitFooter sorts what is under the box. A status line may follow the footer.
func splitFooter(below []screen.Row) (panel []screen.Row, footer string) {
	if len(below) > 0 && rows.Indent(below[0].Text) == 2 && !strings.HasPrefix(below[0].Text, footerQueued) {
		if end := slices.IndexFunc(below, isRule); end >= 0 {
			panel, below = below[:end], below[end+1:]
		}
	}
	if len(below) > 0 {
		footer = below[0].Text
	}
	return panel, footer
}

func splitSides(footer string) (left, right string) {
	for _, hint := range []string{footerAtRest, footerInTurn, footerQueued} {
		if right, ok := strings.CutPrefix(footer, hint); ok {
			return hint, strings.TrimSpace(right)
		}
	}
	if rows.Indent(footer) <= 2 {
		return "", ""
	}
	return "", strings.TrimSpace(footer)
}

// model reads "[mode · ]model[ · effort][ · 1 task(s) · /tasks]", which a narrow screen cuts short.
func model(right string) string {
	for part := range strings.SplitSeq(right, "·") {
		part = strings.TrimSpace(part)
		if !slices.Contains([]string{"accept-edits", "plan", "auto", "/tasks", ""}, part) && !strings.HasSuffix(part, "(s)") {
			return part
		}
	}
	return ""
}

func showsSpinner(above []screen.Row) bool {
	y := rows.Above(above, len(above)-1, func(row screen.Row) bool {
		return row.Text != "" && (rows.IsBraille(row.Cells[0].Rune) || row.Cells[0].Rune == '>')
	})
	return y >= 0 && len(above)-y <= spinnerRows && above[y].Cells[0].Rune != '>'
}

func isAtWork(task screen.Row) bool {
	words := strings.Fields(strings.ToLower(task.Text))
	return len(words) > 0 && !slices.Contains([]string{"done", "completed", "finished", "failed"}, words[len(words)-1])
}

// ending reads how the last turn ended, which the transcript does not record.
func ending(above []screen.Row) rpc.Turn {
	last := rows.Last(above)
	if last < 0 {
		return ""
	}
	switch result := rows.Join(above[last].Text); {
	case strings.HasPrefix(result, "⎿ Interrupted"), strings.HasPrefix(result, "⎿ User declined"):
		return rpc.TurnInterrupted
	case strings.HasPrefix(result, "⎿ Eligibility check failed"):
		return rpc.TurnError
	}
	return ""
}
