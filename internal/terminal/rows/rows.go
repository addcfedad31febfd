// Package rows holds the small steps that screen parsers share.
package rows

import (
	"strings"
	"unicode/utf8"

	"agentd/internal/terminal/screen"
)

// Above returns the nearest row at or above from that matches, or -1.
func Above(rows []screen.Row, from int, match func(screen.Row) bool) int {
	for y := min(from, len(rows)-1); y >= 0; y-- {
		if match(rows[y]) {
			return y
		}
	}
	return -1
}

// Last returns the last row that has text, or -1.
func Last(rows []screen.Row) int {
	return Above(rows, len(rows)-1, func(row screen.Row) bool { return row.Text != "" })
}

// Indent counts the spaces that text starts with.
func Indent(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }

// IsRule reports whether r fills the row from edge to edge.
func IsRule(row screen.Row, r rune) bool {
	for _, cell := range row.Cells {
		if cell.Rune != r {
			return false
		}
	}
	return len(row.Cells) > 0
}

// IsBraille reports whether r is a braille pattern, of which most spinners are made.
func IsBraille(r rune) bool { return r >= 0x2800 && r <= 0x28ff }

// Cut returns the columns from up to, but not including, to.
func Cut(row screen.Row, from, to int) screen.Row {
	to = max(0, min(to, len(row.Cells)))
	from = max(0, min(from, to))
	return screen.Row{
		Text:  strings.TrimRight(row.Text[offset(row, from):offset(row, to)], " "),
		Cells: row.Cells[from:to],
	}
}

// offset finds where column x starts in the row's text. A cell has only the first
// rune of its cluster, so the text is searched for each in turn.
func offset(row screen.Row, x int) int {
	at := 0
	for column, cell := range row.Cells {
		if cell.Rune == 0 {
			continue
		}
		skip := strings.IndexRune(row.Text[at:], cell.Rune)
		if skip < 0 {
			break
		}
		at += skip
		if column >= x {
			return at
		}
		_, size := utf8.DecodeRuneInString(row.Text[at:])
		at += size
	}
	return len(row.Text)
}

// Unframe returns what lies between a row's first and last │, if nothing lies outside them.
func Unframe(row screen.Row) (inside screen.Row, ok bool) {
	left, right := Indent(row.Text), len(row.Cells)-1
	for right > left && row.Cells[right].Rune == ' ' {
		right--
	}
	if right <= left || row.Cells[left].Rune != '│' || row.Cells[right].Rune != '│' {
		return screen.Row{}, false
	}
	return Cut(row, left+1, right), true
}

// Texts returns the text of each row.
func Texts(rows []screen.Row) []string {
	texts := make([]string, len(rows))
	for y, row := range rows {
		texts[y] = row.Text
	}
	return texts
}

// Join makes one line of text that was wrapped at spaces.
func Join(lines ...string) string {
	return strings.Join(strings.Fields(strings.Join(lines, " ")), " ")
}

// IsMuted reports whether the cell has faint or grey text, as a placeholder does.
func IsMuted(cell screen.Cell) bool {
	return cell.Rune != ' ' && (cell.Is(screen.Faint) || isGrey(cell.FG))
}

func isGrey(color screen.Color) bool {
	if n, ok := color.Index(); ok {
		return n == 8 || 240 <= n && n <= 249
	}
	r, g, b, ok := color.Channels()
	return ok && r == g && g == b && 0x58 <= r && r <= 0xb2
}
