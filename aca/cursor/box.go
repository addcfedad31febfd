package cursor

import (
	"slices"
	"strings"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

const (
	markColumn = 2
	// boxRows is the height at which the box starts to scroll.
	boxRows  = 6
	stopHint = "ctrl+c to stop"
	// refusalPrompt is the placeholder of the box that follows a refused approval.
	refusalPrompt = "Tell the agent what to do instead"
)

// placeholders tell an empty box from a draft on a screen without styles.
var placeholders = []string{"Plan, search, build anything", "Add a follow-up"}

// box is the input box and what surrounds it.
type box struct {
	// mark is → for a message, ! in shell mode and & in cloud mode.
	mark rune
	// text is the draft or, if empty is true, the placeholder.
	text        string
	empty, full bool
	stopHint    bool
	// plain is true when Cursor draws no styles, as under NO_COLOR.
	plain bool
	// above and below are the rest of the screen, less the box's borders and margins.
	above, below []screen.Row
}

// findBox returns the lowest box. One that a reply quotes always has the real one below it.
func findBox(shown []screen.Row) (box, bool) {
	for y := len(shown) - 1; y >= 0; y-- {
		if b, ok := boxAt(shown, y); ok {
			return b, true
		}
	}
	return box{}, false
}

func boxAt(shown []screen.Row, y int) (box, bool) {
	x := rows.Indent(shown[y].Text)
	if x < markColumn || x > markColumn+1 || x+2 >= len(shown[y].Cells) {
		return box{}, false
	}
	mark := shown[y].Cells[x]
	shaded := mark.BG != 0
	if !strings.ContainsRune("→!&", mark.Rune) || shown[y].Cells[x+1].Rune != ' ' {
		return box{}, false
	}
	end := y + 1
	for next := end; next < len(shown) && (!shaded || shown[next].Cells[x].BG != 0); next++ {
		if text := shown[next].Text; text != "" {
			if rows.Indent(text) < x+2 {
				break
			}
			end = next + 1
		}
	}
	bordered := x == markColumn && (y == 0 || isBorder(shown[y-1])) && (end == len(shown) || isBorder(shown[end]))
	if !shaded && !bordered {
		return box{}, false
	}

	b := box{mark: mark.Rune, full: end-y >= boxRows, plain: !slices.ContainsFunc(shown[y:end], isStyled)}
	b.above = shown[:rows.Above(shown, y-1, isContent)+1]
	if start := slices.IndexFunc(shown[end:], isContent); start >= 0 {
		b.below = shown[end+start:]
	}
	b.readText(shown[y:end], x)
	return b, true
}

// readText fills in what the rows of a box with its mark in column x hold.
func (b *box) readText(inside []screen.Row, x int) {
	lines := make([]string, len(inside))
	dim := inside[0].Cells[x].Is(screen.Faint)
	for y, row := range inside {
		row = rows.Cut(row, x+2, len(row.Cells))
		lines[y] = row.Text
		// The cursor is drawn on a placeholder's first letter, which is then not dim.
		dim = dim && !slices.ContainsFunc(row.Cells, func(cell screen.Cell) bool {
			return cell.Rune > ' ' && !cell.Is(screen.Faint|screen.Inverse)
		})
	}
	if left, found := strings.CutSuffix(lines[0], stopHint); found && (dim || strings.HasSuffix(left, "  ")) {
		lines[0], b.stopHint = strings.TrimRight(left, " "), true
	}
	b.text = strings.Join(lines, "\n")
	words := rows.Join(lines...)
	// Styles under a box that has none mean that it is only a picture of one.
	known := b.plain && !slices.ContainsFunc(b.below, isDim) && slices.Contains(placeholders, words)
	b.empty = dim || known || strings.HasPrefix(words, refusalPrompt+" (")
	// In a very narrow box the hint itself wraps.
	b.stopHint = b.stopHint || b.empty && strings.Contains(words, "ctrl+c")
}

// isBorder accepts both of the box's looks: half blocks, and blank rows.
func isBorder(row screen.Row) bool { return strings.Trim(row.Text, " ▄▀") == "" }

func isContent(row screen.Row) bool { return !isBorder(row) }

func isStyled(row screen.Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell screen.Cell) bool { return cell.Attrs != 0 || cell.BG != 0 })
}

func isDim(row screen.Row) bool {
	return slices.ContainsFunc(row.Cells, func(cell screen.Cell) bool { return cell.Is(screen.Faint) })
}
