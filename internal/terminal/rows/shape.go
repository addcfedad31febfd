package rows

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

const (
	// A dialog has the keys, so only its hints and a footer are drawn below it.
	mostRowsBelow = 6
	// mostRowsAbove bounds what is taken for the question and its subject.
	mostRowsAbove = 16
	// mostRowsInOption allows for a wrapped label with a description.
	mostRowsInOption = 6

	sides    = "│┃║▎▏"
	pointers = "❯›>→▸▶►▹➤➜»●◉"
)

// ReadShape finds a dialog that no rule knows: a list at the bottom of the screen in which exactly one
// option is marked. It is only for a screen with no live input box. The question is marked as cut,
// since nothing tells where what it is about begins.
func ReadShape(snapshot *screen.Snapshot) (*rpc.Question, bool) {
	lines := make([]line, Last(snapshot.Rows)+1)
	for y := range lines {
		lines[y] = lineOf(snapshot.Rows[y])
	}
	for y, below := len(lines)-1, 0; y >= 0 && below <= mostRowsBelow+mostRowsInOption; y-- {
		options, top := numberedList(lines, y)
		if options == nil && below <= mostRowsBelow {
			// A list of completions looks the same, but neither asks nor names a key.
			if options, top = highlightedList(lines, y); !asksOrNamesKeys(lines[max(0, top-mostRowsAbove):top], lines[y+1:]) {
				options = nil
			}
		}
		if options != nil {
			text, detail := wordsAbove(lines[:top])
			return &rpc.Question{Kind: rpc.QuestionOther, Text: text, Detail: detail, Options: options, Cut: true}, true
		}
		if lines[y].text != "" {
			below++
		}
	}
	return nil, false
}

// line is a row without its frame.
type line struct {
	// mark is a lone symbol before the text, which starts at column.
	mark   rune
	text   string
	column int
	first  screen.Cell
	// rule is true for a row that is drawn from line characters alone.
	rule bool
}

func lineOf(row screen.Row) (l line) {
	isMargin := func(cell screen.Cell) bool { return cell.Rune == ' ' || strings.ContainsRune(sides, cell.Rune) }
	left, right := 0, len(row.Cells)
	for left < right && isMargin(row.Cells[left]) {
		left++
	}
	for right > left && isMargin(row.Cells[right-1]) {
		right--
	}
	if left == right {
		return l
	}
	if r := row.Cells[left].Rune; right-left > 2 && row.Cells[left+1].Rune == ' ' && (unicode.IsSymbol(r) || unicode.IsPunct(r)) {
		for l.mark, left = r, left+1; row.Cells[left].Rune == ' '; {
			left++
		}
	}
	l.text, l.column, l.first = Cut(row, left, right).Text, left, row.Cells[left]
	if l.rule = !strings.ContainsFunc(l.text, func(r rune) bool { return r < '─' || r > '▟' }); l.rule {
		l.text = ""
	}
	return l
}

var numbered = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d{1,2})[.)] +(\S.*)`) })

func (l line) number() (int, string) {
	match := numbered().FindStringSubmatch(l.text)
	if match == nil {
		return 0, ""
	}
	n, _ := strconv.Atoi(match[1])
	return n, match[2]
}

// numberedList reads the options from 1 to the one on row last, and returns the row of the first.
func numberedList(lines []line, last int) (options []rpc.Option, top int) {
	count, _ := lines[last].number()
	if count < 2 {
		return nil, 0
	}
	starts := []int{last}
	for y := last - 1; y >= 0 && len(starts) < count && starts[0]-y <= mostRowsInOption; y-- {
		if n, _ := lines[y].number(); n == count-len(starts) {
			starts = slices.Insert(starts, 0, y)
		}
	}
	marked := oddOneOut(lines, starts)
	if len(starts) < count || marked < 0 {
		return nil, 0
	}
	for _, y := range starts {
		_, label := lines[y].number()
		for _, more := range lines[y+1:] {
			if n, _ := more.number(); n > 0 || more.column <= lines[y].column {
				break
			}
			label += " " + more.text
		}
		options = append(options, rpc.Option{Label: Join(label), Takes: rpc.TakesChoice, Selected: y == marked})
	}
	return options, starts[0]
}

// oddOneOut returns the one row among some that has a mark, or a pointer where all have marks. Otherwise it is -1.
func oddOneOut(lines []line, among []int) int {
	marked := slices.DeleteFunc(slices.Clone(among), func(y int) bool { return lines[y].mark == 0 })
	if len(marked) == len(among) {
		marked = slices.DeleteFunc(marked, func(y int) bool { return !strings.ContainsRune(pointers, lines[y].mark) })
	}
	if len(marked) != 1 {
		return -1
	}
	return marked[0]
}

// highlightedList reads options without numbers that end on row last. A prompt of several rows has the
// same outline, so the marked row must also be drawn differently from all the others.
func highlightedList(lines []line, last int) (options []rpc.Option, top int) {
	var starts []int
	for y := last; y >= 0 && lines[y].text != "" && lines[y].column == lines[last].column; y-- {
		starts = slices.Insert(starts, 0, y)
	}
	marked := oddOneOut(lines, starts)
	if len(starts) < 2 || marked < 0 || !strings.ContainsRune(pointers, lines[marked].mark) {
		return nil, 0
	}
	style := func(y int) screen.Cell {
		return screen.Cell{FG: lines[y].first.FG, BG: lines[y].first.BG, Attrs: lines[y].first.Attrs}
	}
	for _, y := range starts {
		if style(marked) == (screen.Cell{}) || (y != marked && style(y) == style(marked)) {
			return nil, 0
		}
		options = append(options, rpc.Option{Label: Join(lines[y].text), Takes: rpc.TakesChoice, Selected: y == marked})
	}
	return options, starts[0]
}

var keyName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)\b(enter|return|esc|escape)\b|[↑↓⏎]`) })

func asksOrNamesKeys(above, below []line) bool {
	text, _ := wordsAbove(above)
	return strings.HasSuffix(text, "?") || slices.ContainsFunc(below, func(l line) bool { return keyName().MatchString(l.text) })
}

// wordsAbove splits the rows between a list and the rule above it into the question and the rest.
func wordsAbove(lines []line) (text, detail string) {
	var words []string
	for y := len(lines) - 1; y >= max(0, len(lines)-mostRowsAbove) && (!lines[y].rule || len(words) == 0); y-- {
		if l := lines[y]; l.mark != 0 {
			words = append(words, string(l.mark)+" "+l.text)
		} else if l.text != "" {
			words = append(words, l.text)
		}
	}
	if len(words) == 0 {
		return "", ""
	}
	asking := max(0, slices.IndexFunc(words, func(row string) bool { return strings.HasSuffix(row, "?") }))
	text = words[asking]
	words = slices.Delete(words, asking, asking+1)
	slices.Reverse(words)
	return text, strings.Join(words, "\n")
}
