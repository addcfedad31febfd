package claude

import (
	"slices"
	"strings"
	"unicode"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// textColumn is where the box's text starts, after the prompt mark and a no-break space.
const textColumn = 2

// box is the input box: the rows between two rules, with the footer below.
type box struct {
	// top is the row of the upper rule, or 0 if that has scrolled away.
	top int
	// rows hold the text, without the prompt mark.
	rows, footer []screen.Row
	// mark is the glyph before the text, or 0 if that is out of sight.
	mark    rune
	clipped bool
	// coloured is false under NO_COLOR.
	coloured bool
	// cursor counts the cells before the cursor. It is -1 if none is drawn, as when the
	// terminal has lost the focus.
	cursor int
}

func findBox(drawn []screen.Row, cursor screen.Cursor) (b box, ok bool) {
	bottom := rows.Above(drawn, len(drawn)-1, func(row screen.Row) bool { return atEdge(row) && !selectsAgent(row) && !isModeRow(row) })
	if bottom < 1 || !isBoxRule(drawn[bottom]) {
		return box{}, false
	}
	b.footer, b.coloured = drawn[bottom+1:], drawn[bottom].Cells[0].FG != 0
	// Older versions have no footer under a draft, or only a notice that is set to the right.
	footless := !slices.ContainsFunc(b.footer, func(row screen.Row) bool { return row.Text != "" && rows.Indent(row.Text) <= textColumn })
	first := rows.Above(drawn, bottom-1, atEdge)
	switch {
	case first < 0:
		first, b.clipped = 0, true
	case strings.HasPrefix(drawn[first].Text, clippedRule):
		b.top, first, b.clipped = first, first+1, true
	case isPrompt(drawn[first]) && (first == 0 || endsInRule(drawn[first-1])):
		b.top, b.mark = max(0, first-1), drawn[first].Cells[0].Rune
	default:
		return box{}, false
	}

	b.cursor = -1
	for y := first; y < bottom; y++ {
		row := rows.Cut(drawn[y], textColumn, len(drawn[y].Cells))
		x := slices.IndexFunc(row.Cells, isInverse)
		if cursor.Visible && cursor.Y == y {
			x = cursor.X - textColumn
		}
		if x >= 0 && b.cursor < 0 {
			b.cursor = len(b.rows)*len(row.Cells) + x
		}
		b.rows = append(b.rows, row)
	}
	switch {
	case len(b.rows) == 0:
		return box{}, false
	case footless:
		// Under an empty box, the footer is still to be drawn. A dialog in a named session ends
		// in a rule too, but its last row is a hint, where no cursor is.
		atEnd := b.cursor >= (len(b.rows)-1)*len(b.rows[0].Cells)
		return b, !b.blank() && !b.showsPlaceholder(footer{}) && (!b.clipped || atEnd)
	}
	// Without a prompt mark, this may as well be a long reply above the rule of a dialog.
	return b, !b.clipped || b.top > 0 || readFooter(b.footer).hasMode
}

// mayScroll reports whether the box is as tall as the fullscreen renderer lets it be. Older
// versions then scroll the text past the prompt mark, with no sign of it.
func (b box) mayScroll(snapshot *screen.Snapshot) bool {
	return snapshot.Modes.AltScreen && b.takesPrompts() && len(b.rows) >= max(3, len(snapshot.Rows)/2-5)
}

func isInverse(cell screen.Cell) bool { return cell.Is(screen.Inverse) }

// isBoxRule allows for words in the rule, such as the session's name.
func isBoxRule(row screen.Row) bool {
	return strings.HasPrefix(row.Text, string(ruleRune)) && endsInRule(row)
}

func endsInRule(row screen.Row) bool {
	return len(row.Cells) > 0 && row.Cells[len(row.Cells)-1].Rune == ruleRune
}

// isPrompt tells the box's mark from that of an earlier prompt, which a plain space follows.
func isPrompt(row screen.Row) bool {
	return len(row.Cells) > 1 && row.Cells[1].Rune == '\u00a0' && !unicode.IsLetter(row.Cells[0].Rune)
}

// takesPrompts is false for a box whose start is out of sight or has the mark of another mode.
func (b box) takesPrompts() bool { return strings.ContainsRune(pointers, b.mark) }

// mode returns what Enter would make of the draft. Older versions turn a pasted "!" into the
// shell's mark only then.
func (b box) mode(text string) aca.Mode {
	switch {
	case b.clipped:
		return aca.ModePrompt
	case strings.HasPrefix(text, string(shellMark)):
		return aca.ModeShell
	case !b.takesPrompts():
		return aca.ModeCommand
	}
	return rows.CommandMode(text, false)
}

func (b box) blank() bool {
	return b.takesPrompts() && len(b.rows) == 1 && b.rows[0].Text == "" && b.cursor <= 0
}

// showsPlaceholder reports whether the text is a hint or a suggestion, not a person's.
func (b box) showsPlaceholder(foot footer) bool {
	if !b.takesPrompts() || b.cursor > 0 || b.rows[0].Text == "" {
		return false
	}
	muted, plain := 0, 0
	for _, row := range b.rows {
		for _, cell := range row.Cells {
			switch {
			case cell.Rune == ' ' || cell.Rune == 0 || isInverse(cell):
			case rows.IsMuted(cell):
				muted++
			default:
				plain++
			}
		}
	}
	if muted > 0 {
		return plain == 0
	}
	// NO_COLOR takes the faintness away. What is left is the footer, whose hints a draft hides.
	hintsDue := foot.bare && !foot.cut && !foot.hasStatusLine
	return foot.hints || !b.coloured && !hintsDue && b.cursor == 0 && len(b.rows) == 1 && isStockPlaceholder(b.rows[0].Text)
}

func isStockPlaceholder(text string) bool {
	return strings.HasPrefix(text, stockPlaceholder) && (strings.HasSuffix(text, `"`) || strings.HasSuffix(text, ellipsis))
}

// text returns the draft, without the completion or the hint of a command's arguments
// that may follow the cursor.
func (b box) text() string {
	var lines []string
	for y, row := range b.rows {
		if x := b.cursor - y*len(row.Cells); b.cursor > 0 && x >= 0 && x < len(row.Cells) {
			typed, rest := rows.Cut(row, 0, x).Text, rows.Cut(row, x, len(row.Cells))
			command := y == 0 && strings.HasPrefix(typed, "/") && !strings.Contains(typed, " ")
			if slices.ContainsFunc(rest.Cells, rows.IsMuted) || command && hasAnyPrefix(rest.Text, " <", " [") {
				lines = append(lines, typed)
				break
			}
		}
		lines = append(lines, row.Text)
	}
	if !b.clipped && !b.takesPrompts() {
		lines[0] = string(b.mark) + lines[0]
	}
	return strings.Join(lines, "\n")
}
