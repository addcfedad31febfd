package rows

import (
	"slices"
	"strings"

	"github.com/clipperhouse/displaywidth"

	"agentd/internal/terminal/screen"
)

// Paragraphs returns the runs of rows that have text.
func Paragraphs(rows []screen.Row) [][]screen.Row {
	var paragraphs [][]screen.Row
	start := 0
	for y := 0; y <= len(rows); y++ {
		if y < len(rows) && rows[y].Text != "" {
			continue
		}
		if y > start {
			paragraphs = append(paragraphs, rows[start:y])
		}
		start = y + 1
	}
	return paragraphs
}

// Line makes one line of rows that were wrapped at spaces.
func Line(rows []screen.Row) string { return Join(Texts(rows)...) }

// Wraps reports whether next may go on with line: its first word did not fit in the width.
func Wraps(line, next string, width int) bool {
	word, _, _ := strings.Cut(strings.TrimLeft(next, " "), " ")
	return line != "" && word != "" && displaywidth.String(line)+1+displaywidth.String(word) > width
}

// Unwrap undoes wrapping at that width, and keeps the other line breaks.
func Unwrap(lines []string, width int) string {
	var text strings.Builder
	for i, line := range lines {
		switch {
		case i == 0:
		case !Wraps(lines[i-1], line, width):
			text.WriteByte('\n')
		case splitsWord(lines[i-1], line, width):
		default:
			text.WriteByte(' ')
			line = strings.TrimLeft(line, " ")
		}
		text.WriteString(line)
	}
	return strings.TrimSpace(text.String())
}

// splitsWord reports whether the break lies inside a word that is longer than a row.
func splitsWord(line, next string, width int) bool {
	end, _, _ := strings.Cut(next, " ")
	word := line[strings.LastIndexByte(line, ' ')+1:] + end
	return displaywidth.String(line) >= width && displaywidth.String(word) > width
}

// At returns the cell in column x, or a blank one beyond the row.
func At(row screen.Row, x int) screen.Cell {
	if x < 0 || x >= len(row.Cells) {
		return screen.Cell{Rune: ' '}
	}
	return row.Cells[x]
}

// Caret returns the column of a cursor that is drawn in reverse video, or -1.
func Caret(row screen.Row) int {
	return slices.IndexFunc(row.Cells, func(cell screen.Cell) bool { return cell.Is(screen.Inverse) })
}

// Columns cuts the same columns out of each row.
func Columns(rows []screen.Row, from, to int) []screen.Row {
	cut := make([]screen.Row, len(rows))
	for y, row := range rows {
		cut[y] = Cut(row, from, to)
	}
	return cut
}
