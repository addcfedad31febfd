package display

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	italic Color = "3"
	struck Color = "9"
	// spanReach bounds the search for a span's end, which would otherwise take time that grows with the square.
	spanReach = 2000
)

// Markdown draws an agent's text for a terminal, a line at a time. Only marks that it knows are taken
// out, so no word is lost. A pipe gets the text as it is.
//
// The libraries that do this fill their tables when the program starts, which every holder and command would pay for.
func (s Style) Markdown(text string) string {
	text = strings.Trim(Text(text), "\n")
	if s.Width == 0 {
		return text + "\n"
	}
	var out strings.Builder
	for lines := strings.Split(text, "\n"); len(lines) > 0; {
		drawn, used := s.codeBlock(lines)
		if used == 0 {
			drawn, used = s.pipeTable(lines)
		}
		if used == 0 {
			drawn, used = s.markdownLine(lines[0]), 1
		}
		out.WriteString(drawn)
		lines = lines[used:]
	}
	return out.String()
}

// codeBlock draws a fenced block, and returns how many lines that took. Code is not wrapped, so that it can be copied.
func (s Style) codeBlock(lines []string) (drawn string, used int) {
	opening := strings.TrimSpace(lines[0])
	if !strings.HasPrefix(opening, "```") && !strings.HasPrefix(opening, "~~~") {
		return "", 0
	}
	language := strings.TrimLeft(opening, opening[:1])
	fence := opening[:len(opening)-len(language)]
	if strings.Contains(language, "`") {
		return "", 0
	}
	var out strings.Builder
	if language != "" {
		out.WriteString("  " + s.Paint(Faint, language) + "\n")
	}
	for i, line := range lines[1:] {
		if closing := strings.TrimSpace(line); strings.HasPrefix(closing, fence) && strings.Trim(closing, fence[:1]) == "" {
			return out.String(), i + 2
		}
		color := Cyan
		if language == "diff" && strings.HasPrefix(line, "+") {
			color = Green
		} else if language == "diff" && strings.HasPrefix(line, "-") {
			color = Red
		}
		out.WriteString("  " + s.Paint(color, line) + "\n")
	}
	return out.String(), len(lines)
}

// pipeTable lines a table's columns up. One that is too wide for that stays as it was written.
func (s Style) pipeTable(lines []string) (drawn string, used int) {
	isRow := func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "|") }
	if len(lines) < 2 || !isRow(lines[0]) || !isRow(lines[1]) || strings.Trim(lines[1], "|-: ") != "" {
		return "", 0
	}
	var rows [][]string
	var widths []int
	for ; used < len(lines) && isRow(lines[used]); used++ {
		if used == 1 {
			continue
		}
		// Text has left no NUL, so that can stand for an escaped bar.
		row := strings.ReplaceAll(strings.TrimSpace(lines[used]), `\|`, "\x00")
		cells := strings.Split(strings.TrimSuffix(row[1:], "|"), "|")
		for i, cell := range cells {
			color := Plain
			if used == 0 {
				color = Bold
			}
			cells[i] = s.inline(strings.ReplaceAll(strings.TrimSpace(cell), "\x00", "|"), color)
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], ansi.StringWidth(cells[i]))
		}
		rows = append(rows, cells)
	}
	var out strings.Builder
	for _, cells := range rows {
		for i := range len(cells) - 1 {
			cells[i] += strings.Repeat(" ", widths[i]-ansi.StringWidth(cells[i]))
		}
		row := strings.Join(cells, s.Paint(Faint, " │ "))
		if ansi.StringWidth(row) > s.Width {
			return strings.Join(lines[:used], "\n") + "\n", used
		}
		out.WriteString(row + "\n")
	}
	return out.String(), used
}

func (s Style) markdownLine(line string) string {
	text := strings.TrimLeft(line, " \t")
	indent := strings.ReplaceAll(line[:len(line)-len(text)], "\t", "    ")
	mark, rest, _ := strings.Cut(text, " ")
	switch {
	case text == "":
		return "\n"
	case len(text) >= 3 && (strings.Trim(text, "-") == "" || strings.Trim(text, "*") == ""):
		return s.Paint(Faint, strings.Repeat("─", min(s.Width, 40))) + "\n"
	case s.Colors && rest != "" && len(mark) <= 6 && strings.Trim(mark, "#") == "":
		return s.hang(indent, indent, s.inline(rest, Bold))
	case mark == ">":
		bar := indent + s.Paint(Faint, "│ ")
		return s.hang(bar, bar, s.inline(rest, Plain))
	case rest != "" && (mark == "-" || mark == "*" || mark == "+"):
		return s.hang(indent+"• ", indent+"  ", s.inline(rest, Plain))
	case strings.TrimLeft(mark, "0123456789") == "." && len(mark) > 1:
		return s.hang(indent+mark+" ", indent+strings.Repeat(" ", len(mark)+1), s.inline(rest, Plain))
	}
	return s.hang(indent, indent, s.inline(text, Plain))
}

// hang wraps a painted line to the terminal, with one prefix for its first row and another for the others.
func (s Style) hang(first, others, text string) string {
	if room := s.Width - ansi.StringWidth(first); room >= 8 {
		text = ansi.Wrap(text, room, "")
	}
	return first + strings.ReplaceAll(text, "\n", "\n"+others) + "\n"
}

// inline paints code, emphasis and links. Underscores are left alone, since in these texts they are mostly parts of names.
func (s Style) inline(text string, color Color) string {
	if !s.Colors {
		return text
	}
	var out strings.Builder
	plain := 0
	for i := 0; i < len(text); {
		painted, length := s.span(text, i, color)
		if length == 0 {
			i += max(runOf(text[i:], "`*~"), 1)
			continue
		}
		out.WriteString(s.paintWords(color, text[plain:i]) + painted)
		i += length
		plain = i
	}
	return out.String() + s.paintWords(color, text[plain:])
}

// span paints the span that starts at an index, if one does, and returns its length.
func (s Style) span(text string, i int, color Color) (painted string, length int) {
	rest := text[i:min(len(text), i+spanReach)]
	if rest[0] == '[' {
		label, after, _ := strings.Cut(rest[1:], "](")
		target, _, closed := strings.Cut(after, ")")
		if !closed || strings.ContainsAny(label, "[]") || strings.Contains(target, " ") || endsInWord(text[:i]) {
			return "", 0
		}
		return s.inline(label, color) + " " + s.Paint(Faint, "("+target+")"), len(label) + len(target) + len("[]()")
	}
	mark := rest[:runOf(rest, "`*~")]
	if mark == "" {
		return "", 0
	}
	inside, after, closed := strings.Cut(rest[len(mark):], mark)
	length = len(inside) + 2*len(mark)
	if closed && mark[0] == '`' {
		return s.paintWords(color.and(Cyan), inside), length
	}
	// Stars between words, or round a path's parts, are a product or a pattern.
	next, _ := utf8.DecodeRuneInString(after)
	loose := mark == "*" && (endsInWord(text[:i]) || isWordPart(next) || strings.ContainsAny(inside[:min(len(inside), 1)], "./"))
	added := map[string]Color{"*": italic, "**": Bold, "***": Bold.and(italic), "~~": struck}[mark]
	if !closed || added == Plain || loose || inside == "" || inside != strings.TrimSpace(inside) || inside[0] == '/' {
		return "", 0
	}
	return s.inline(inside, color.and(added)), length
}

// runOf counts the repeats of a text's first byte, if that is one of the marks.
func runOf(text, marks string) int {
	if strings.IndexByte(marks, text[0]) < 0 {
		return 0
	}
	return len(text) - len(strings.TrimLeft(text, text[:1]))
}

func endsInWord(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	return isWordPart(last)
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '/' }

func (c Color) and(other Color) Color {
	if c == Plain {
		return other
	}
	return c + ";" + other
}

// paintWords paints each word by itself, since a pager ends a colour with its row.
func (s Style) paintWords(color Color, text string) string {
	if color == Plain {
		return text
	}
	words := strings.Split(text, " ")
	for i, word := range words {
		words[i] = s.Paint(color, word)
	}
	return strings.Join(words, " ")
}
