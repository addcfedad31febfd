package claude

import (
	"strings"

	"github.com/clipperhouse/displaywidth"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// overflows reports whether the first word of next had no room after line, in that width.
func overflows(line, next string, width int) bool {
	word, _, _ := strings.Cut(strings.TrimLeft(next, " "), " ")
	return displaywidth.String(line)+1+displaywidth.String(word) > width
}

// splitsWord reports whether a word that is wider than the text runs on from line into next.
func splitsWord(line, next string, width int) bool {
	start := line[strings.LastIndexByte(line, ' ')+1:]
	rest, _, _ := strings.Cut(next, " ")
	return displaywidth.String(line) >= width-1 && displaywidth.String(start+rest) > width
}

// unwrap makes one line of text that was wrapped to width.
func unwrap(lines []string, width int) string {
	var text strings.Builder
	for i, line := range lines {
		if i > 0 && !splitsWord(lines[i-1], line, width) {
			text.WriteByte(' ')
		}
		text.WriteString(line)
	}
	return rows.Join(text.String())
}

// inset returns the rows' text between margins of that size, and the width there is for it.
func inset(part []screen.Row, margin int) (lines []string, width int) {
	for _, row := range part {
		inside := rows.Cut(row, margin, len(row.Cells))
		width = len(inside.Cells) - margin
		if inside.Text == strings.TrimSpace(gutter) || strings.HasPrefix(inside.Text, gutter) {
			inside, width = rows.Cut(inside, 2, len(inside.Cells)), width-2
		}
		lines = append(lines, inside.Text)
	}
	return lines, width
}

// paragraphs unwraps the text between blank rows.
func paragraphs(part []screen.Row, margin int) []string {
	var all []string
	for start, y := 0, 0; y <= len(part); y++ {
		if y < len(part) && part[y].Text != "" {
			continue
		}
		if y > start {
			all = append(all, unwrap(inset(part[start:y], margin)))
		}
		start = y + 1
	}
	return all
}

// unwrapCommand keeps a command's own line ends. A row that goes on from the one above
// starts with the space at which it was wrapped.
func unwrapCommand(lines []string, width int) string {
	var text strings.Builder
	for i, line := range lines {
		if i > 0 {
			wrapped := rows.Indent(line) == 1 && overflows(lines[i-1], line, width)
			if !wrapped && !splitsWord(lines[i-1], line, width) {
				text.WriteByte('\n')
			}
		}
		text.WriteString(line)
	}
	return strings.Trim(text.String(), "\n")
}

// unwrapListing gives each numbered line of a file's preview one row, so that the text is the
// same at every width but for its spaces. In a diff, each row of a line repeats its sign.
func unwrapListing(listing string, diff bool) string {
	var text strings.Builder
	column, sign := 0, ""
	for line := range strings.SplitSeq(listing, "\n") {
		if column > 0 && rows.Indent(line) > column {
			text.WriteString(strings.TrimPrefix(line[column+1:], sign))
			continue
		}
		if text.Len() == 0 && !startsWithDigit(strings.TrimLeft(line, " ")) && rows.Indent(line) > 1 {
			continue // the rest of a line whose start has scrolled away
		}
		code := strings.TrimLeft(strings.TrimLeft(line, " "), "0123456789")
		column, sign = len(line)-len(code), ""
		if diff && len(code) > 1 {
			sign = code[1:2]
		}
		text.WriteString("\n" + line)
	}
	return strings.TrimPrefix(text.String(), "\n")
}
