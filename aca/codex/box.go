package codex

import (
	"slices"
	"strings"
	"unicode"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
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
	if !isBoxMark(mark) {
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
	b.empty = mark.Rune != shellMark && cursor.X == margin && cursor.Y == first && isPlaceholder(s.Rows[first]) &&
		!slices.ContainsFunc(b.inside[1:], hasText)
	// Other fields, such as a thread's new name, look alike but say what Enter does.
	isField := slices.ContainsFunc(hintsIn(b.footer), func(h hint) bool { return h.key == keyEnter })
	return b, !isField
}

// isBoxMark takes any bold sign but a bullet, since the glyph differs with the effort and the release.
func isBoxMark(cell screen.Cell) bool {
	return isStrong(cell) && unicode.In(cell.Rune, unicode.Punct, unicode.Symbol) && cell.Rune != bullet && cell.Rune != questionMark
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

func isRule(row screen.Row) bool { return rows.IsRule(row, rule) }

func isPlaceholder(row screen.Row) bool {
	text := rows.Cut(row, margin, len(row.Cells))
	return hasText(text) && !slices.ContainsFunc(text.Cells, func(cell screen.Cell) bool {
		return cell.Rune != 0 && !isSpace(cell.Rune) && !rows.IsMuted(cell)
	})
}

// draft returns the box's text, and whether its start may have scrolled out of sight.
func (b box) draft() (text string, clipped bool) {
	// Inline there is no arrow, but a draft scrolls only once it fills the window. Older versions keep the footer even then.
	fills := !slices.ContainsFunc(b.footer, hasText) || len(b.above) <= 1 && hasText(b.footer[len(b.footer)-1])
	clipped = len(b.inside) > 1 && !slices.ContainsFunc(b.above, hasText) && fills
	var lines []string
	for _, row := range b.inside {
		// The last column is kept for the arrows of a draft that scrolls.
		end := len(row.Cells) - 1
		switch cellAt(row, end).Rune {
		case moreAbove:
			clipped = true
		case moreBelow:
		default:
			end++
		}
		lines = append(lines, rows.Cut(row, margin, end).Text)
	}
	if cellAt(b.inside[0], 0).Rune == shellMark {
		lines[0] = string(shellMark) + lines[0]
	}
	return strings.Join(lines, "\n"), clipped
}

// mode tells what Enter would make of the draft.
func (b box) mode(r *aca.Reading) aca.Mode {
	switch draft, clipped := r.Text, r.Clipped; {
	case strings.HasPrefix(draft, string(shellMark)) && !clipped, shows(b.footer, saysShellMode):
		return aca.ModeShell
	case r.MayRun != "" && strings.HasPrefix(strings.TrimSpace(draft), r.MayRun) && !clipped:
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
		return mark.Rune == pointer && isStrong(mark)
	}) || hintsIn(popup).offer(doesInsert)
}
