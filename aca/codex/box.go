package codex

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/rows"
	"agentd/internal/screen"
)

// box is the live input box, and what lies around it.
type box struct {
	above, inside, footer []screen.Row
	empty                 bool
}

// findBox finds the box that holds the cursor. Its edges are rules if the terminal does
// not tell its colours, and otherwise blank rows, shaded or not.
func findBox(s *screen.Snapshot) (box, bool) {
	cursor := s.Cursor
	if !cursor.Visible || cursor.X < margin || cursor.Y < 0 || cursor.Y >= len(s.Rows) {
		return box{}, false
	}
	first := rows.Above(s.Rows, cursor.Y, func(row screen.Row) bool { return startsAtEdge(row) || !isSpace(cellAt(row, 1).Rune) })
	if first < 1 {
		return box{}, false
	}
	mark := cellAt(s.Rows[first], 0)
	if !strings.ContainsRune("›»!", mark.Rune) || !isStrong(mark) {
		return box{}, false
	}
	if label := cellAt(s.Rows[cursor.Y], margin); cursor.Y > first && !isSpace(label.Rune) && label.Is(screen.Faint) {
		// A draft is never faint: this is a field in the footer, such as the history's search.
		return box{}, false
	}
	bottom := bottomEdge(s.Rows, first-1, cursor.Y)
	if bottom < 0 {
		return box{}, false
	}
	b := box{above: s.Rows[:first-1], inside: s.Rows[first:bottom], footer: s.Rows[bottom+1:]}
	b.empty = mark.Rune != '!' && cursor.X == margin && cursor.Y == first && isPlaceholder(s.Rows[first]) &&
		!slices.ContainsFunc(b.inside[1:], hasText)
	// Other fields, such as a thread's new name, look alike but say what Enter does.
	isField := slices.ContainsFunc(hintsIn(b.footer), func(h hint) bool { return h.key == "enter" })
	return b, !isField
}

// bottomEdge returns the row that closes a box with that top edge, or -1.
func bottomEdge(all []screen.Row, top, cursorY int) int {
	if isRule(all[top]) {
		if below := slices.IndexFunc(all[cursorY:], isRule); below > 0 {
			return cursorY + below
		}
		return -1
	}
	if hasText(all[top]) {
		return -1
	}
	// The footer is the last run of text. A tall draft leaves no room for one.
	last := rows.Above(all, len(all)-1, hasText)
	if edge := rows.Above(all, last, isBlank); edge > cursorY {
		return edge
	}
	if edge := max(last, cursorY) + 1; edge < len(all) {
		return edge
	}
	return -1
}

func isRule(row screen.Row) bool { return rows.IsRule(row, '─') }

func isPlaceholder(row screen.Row) bool {
	text := rows.Cut(row, margin, len(row.Cells))
	return hasText(text) && !slices.ContainsFunc(text.Cells, func(cell screen.Cell) bool {
		return cell.Rune != 0 && !isSpace(cell.Rune) && !rows.IsMuted(cell)
	})
}

// draft returns the box's text, and whether its start may have scrolled out of sight.
func (b box) draft() (text string, clipped bool) {
	// Inline there is no arrow, but a draft scrolls only once it has pushed the footer out.
	clipped = len(b.inside) > 1 && !slices.ContainsFunc(b.above, hasText) && !slices.ContainsFunc(b.footer, hasText)
	var lines []string
	for _, row := range b.inside {
		// The last column is kept for the arrows of a draft that scrolls.
		end := len(row.Cells) - 1
		switch cellAt(row, end).Rune {
		case '↑':
			clipped = true
		case '↓':
		default:
			end++
		}
		lines = append(lines, rows.Cut(row, margin, end).Text)
	}
	if cellAt(b.inside[0], 0).Rune == '!' {
		lines[0] = "!" + lines[0]
	}
	return strings.Join(lines, "\n"), clipped
}

// mode tells what Enter would make of the draft. Some versions run a ! even behind a space, and
// say so only in the footer. So such a draft is a prompt only where the footer shows that it is.
func (b box) mode(draft string, clipped bool) aca.Mode {
	saysShell := func(row screen.Row) bool { return strings.Contains(row.Text, "Shell mode") }
	switch {
	case strings.HasPrefix(draft, "!") && !clipped, slices.ContainsFunc(b.footer, saysShell):
		return aca.ModeShell
	case strings.HasPrefix(strings.TrimSpace(draft), "!") && !slices.ContainsFunc(b.footer, hasText):
		return aca.ModeShell
	case strings.HasPrefix(draft, "/"):
		return rows.CommandMode(draft, clipped)
	}
	return aca.ModePrompt
}

// hasPopup reports whether a list of completions stands on the box, and would take Enter.
func hasPopup(above []screen.Row) bool {
	popup := above[rows.Above(above, len(above)-1, isBlank)+1:]
	return slices.ContainsFunc(popup, func(row screen.Row) bool {
		mark := cellAt(row, 0)
		return mark.Rune == '›' && isStrong(mark)
	}) || hintsIn(popup).offer("insert")
}

// footer is what the rows under the box say: a status line of the person's choice, then hints.
type footer struct {
	model string
	// started is true if the footer has anything that needs a session.
	started       bool
	turn, overlay bool
}

func readFooter(under []screen.Row) footer {
	var f footer
	var status []string
	for _, row := range under {
		if rows.Indent(row.Text) == margin && len(hintsIn([]screen.Row{row})) == 0 {
			status = append(status, row.Text)
		}
		f.started = f.started || strings.Contains(row.Text, "context left")
	}
	keys := hintsIn(under)
	f.model = modelIn(joinLabel(status))
	f.started = f.started || len(status) > 0 || keys.offer("for agents")
	f.turn = keys.offer("to int") || keys.offer("to queue")
	f.overlay = keys.offer("close") || keys.offer("back")
	return f
}

// modelIn finds the model among the items of a status line, by the effort after it or by its name.
func modelIn(status string) string {
	for item := range strings.SplitSeq(status, " · ") {
		words := strings.Fields(item)
		effort := slices.IndexFunc(words, func(word string) bool {
			return slices.Contains([]string{"default", "none", "minimal", "low", "medium", "high", "xhigh", "max", "ultra"}, word)
		})
		switch {
		case effort > 0 && effort >= len(words)-2:
			return strings.Join(words[:effort], " ")
		case strings.HasPrefix(strings.ToLower(item), "gpt-"):
			return item
		}
	}
	return ""
}
