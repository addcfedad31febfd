package codex

import (
	"slices"
	"strings"
	"unicode/utf8"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// margin is the column at which Codex's text starts; marks and bullets stand left of it.
const margin = 2

func cellAt(row screen.Row, x int) screen.Cell {
	if x < 0 || x >= len(row.Cells) {
		return screen.Cell{Rune: ' '}
	}
	return row.Cells[x]
}

func firstCell(row screen.Row) screen.Cell { return cellAt(row, rows.Indent(row.Text)) }

func textFrom(row screen.Row, x int) string { return rows.Cut(row, x, len(row.Cells)).Text }

// isStrong tells a live mark from a past prompt's, which is faint as well as bold.
func isStrong(cell screen.Cell) bool { return cell.Is(screen.Bold) && !cell.Is(screen.Faint) }

// isQuiet tells Codex's own faint text from a model's reasoning, which is italic as well.
func isQuiet(cell screen.Cell) bool { return cell.Is(screen.Faint) && !cell.Is(screen.Italic) }

// isSpace counts the braille dots that twinkle in a new session's box as space.
func isSpace(r rune) bool { return r == ' ' || rows.IsBraille(r) }

func isBlank(row screen.Row) bool { return strings.TrimFunc(row.Text, isSpace) == "" }

func hasText(row screen.Row) bool { return !isBlank(row) }

func startsAtEdge(row screen.Row) bool { return !isSpace(cellAt(row, 0).Rune) }

func shows(part []screen.Row, words string) bool {
	return slices.ContainsFunc(part, func(row screen.Row) bool { return strings.Contains(row.Text, words) })
}

// hint is a key in bold and the words after it, as in "esc to interrupt".
type hint struct{ key, does string }

type hints []hint

func hintsIn(footer []screen.Row) hints {
	var found hints
	for _, row := range footer {
		for x := 0; x < len(row.Cells); {
			key := x
			for x < len(row.Cells) && row.Cells[x].Is(screen.Bold) {
				x++
			}
			words := x
			for x < len(row.Cells) && !row.Cells[x].Is(screen.Bold) {
				x++
			}
			does := strings.TrimSpace(rows.Cut(row, words, x).Text)
			if name := strings.TrimSpace(rows.Cut(row, key, words).Text); name != "" {
				found = append(found, hint{name, does})
			}
		}
	}
	return found
}

// offer reports whether any key, whichever it is bound to, does what starts with any of these words.
func (h hints) offer(does ...string) bool {
	return slices.ContainsFunc(h, func(one hint) bool { return startsWithAny(one.does, does) })
}

// joinLabel joins the rows of a label, which break at spaces and after / and -.
func joinLabel(parts []string) string {
	var label string
	for _, part := range parts {
		part = strings.TrimSpace(part)
		if label != "" && part != "" && !breaksInWord(label, part) {
			label += " "
		}
		label += part
	}
	return label
}

func breaksInWord(before, after string) bool {
	last, size := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	if last == '/' || last == '-' {
		return !strings.HasSuffix(before[:len(before)-size], " ")
	}
	return isUnspaced(last) && isUnspaced(next)
}

// isUnspaced reports whether r is of Chinese or Japanese, which break anywhere.
func isUnspaced(r rune) bool { return r >= 0x3000 && r <= 0x9fff || r >= 0xff00 && r <= 0xffef }

// unwrap returns the text of a dialog's rows. A row ends a line of the text if the next
// word would have fitted on it; otherwise it is taken to have wrapped.
func unwrap(part []screen.Row) string {
	var text strings.Builder
	for y, row := range part {
		line := textFrom(row, margin)
		if y > 0 {
			text.WriteString(separator(part[y-1], row))
		}
		text.WriteString(line)
	}
	return strings.Trim(text.String(), "\n")
}

func separator(above, row screen.Row) string {
	edge, used, word := len(above.Cells)-margin, len(above.Cells), 0
	for used > 0 && above.Cells[used-1].Rune == ' ' {
		used--
	}
	for cellAt(row, margin+word).Rune != ' ' {
		word++
	}
	before, after := textFrom(above, margin), textFrom(row, margin)
	last, _ := utf8.DecodeLastRuneInString(before)
	switch {
	case before == "" || word == 0 || used+1+word <= edge:
		return "\n"
	case used >= edge && !strings.Contains(before, " "), isUnspaced(last) && breaksInWord(before, after):
		return ""
	}
	return " "
}
