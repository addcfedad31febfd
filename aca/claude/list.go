package claude

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// list is the options at the end of a dialog. The cursor stands at the dialog's margin, and
// the options two columns further in.
type list struct {
	// top is the list's first row.
	top      int
	items    []item
	numbered bool
	// skipped counts the options that are scrolled off the top, and more marks any below.
	skipped int
	more    bool
	// onButton is true when the cursor is on the Submit or Next of a checkbox list.
	onButton bool
}

// item is the rows of one option, from the column where its label starts.
type item struct {
	rows             []screen.Row
	width            int
	selected         bool
	checkbox, ticked bool
	// quiet is the colour of the number, which the description shares.
	quiet screen.Color
}

// findList takes more to mean that the screen's edge has cut options off.
func findList(body []screen.Row, margin int, more bool) (list, bool) {
	top := 1 + rows.Above(body, len(body)-1, func(row screen.Row) bool {
		text := strings.TrimLeft(row.Text, " ")
		return text != "" && rows.Indent(row.Text) < margin+2 && !startsWithMark(text, pointers+scrollUp+scrollDown, "")
	})
	l, ok := numberedList(body, top, margin)
	if !ok {
		l = plainList(body, top, margin)
	}
	// A very short screen cuts a plan's options off with no sign of it.
	l.more = l.more || more || ok && len(l.items) == 1 && l.skipped == 0 && isYes(l.items[0].whole())
	return l, len(l.items) > 1 || len(l.items) == 1 && (l.skipped > 0 || l.more)
}

func numberedList(body []screen.Row, top, margin int) (l list, ok bool) {
	l.numbered = true
	column, allTick := 0, allCheckboxes(body[top:], margin)
	for y := top; y < len(body); y++ {
		row := body[y]
		cursor := strings.TrimSpace(rows.Cut(row, margin, margin+1).Text)
		rest := rows.Cut(row, margin+2, len(row.Cells))
		text := strings.TrimLeft(rest.Text, " ")
		head, isHead := rows.ParseNumbered(rest.Text, "")
		switch inLabel := len(l.items) > 0 && margin+2+rows.Indent(rest.Text) >= column; {
		case text == "":
		case isHead && rows.Indent(rest.Text) < 2:
			if len(l.items) == 0 {
				l.top, l.skipped = y, head.Number-1
			}
			if head.Number != l.skipped+len(l.items)+1 {
				return list{}, false
			}
			it := item{selected: isPointer(cursor), quiet: rest.Cells[rows.Indent(rest.Text)].FG}
			column = margin + 2 + head.Column
			if it.checkbox = allTick && isCheckbox(head.Label); it.checkbox {
				it.ticked, column = head.Label[1] != ' ', column+len("[ ] ")
			}
			it.rows, it.width = []screen.Row{rows.Cut(row, column, len(row.Cells))}, len(row.Cells)-margin-column
			l.items, l.more = append(l.items, it), cursor == scrollDown
		case inLabel:
			last := &l.items[len(l.items)-1]
			last.rows = append(last.rows, rows.Cut(row, column, len(row.Cells)))
		case strings.HasPrefix(text, scrollDown):
			l.more = true
		case slices.Contains(buttons, text) && rows.Indent(rest.Text) > 0:
			l.onButton = isPointer(cursor)
		case allTick && len(l.items) > 0 && rows.Indent(rest.Text) == 0:
			// Older versions do not indent the description of a checkbox.
			last := &l.items[len(l.items)-1]
			last.rows = append(last.rows, rest)
		}
	}
	if l.skipped > 0 && l.top > 0 && strings.Contains(body[l.top-1].Text, scrollUp) {
		l.top--
	}
	return l, len(l.items) > 0
}

func isCheckbox(label string) bool { return hasAnyPrefix(label, checkboxes...) }

func isPointer(mark string) bool { return mark != "" && strings.Contains(pointers, mark) }

// allCheckboxes tells a checkbox list from a choice in which some labels start like a checkbox.
func allCheckboxes(part []screen.Row, margin int) bool {
	return !slices.ContainsFunc(part, func(row screen.Row) bool {
		text := rows.Cut(row, margin+2, len(row.Cells)).Text
		head, isHead := rows.ParseNumbered(text, "")
		return isHead && rows.Indent(text) < 2 && !isCheckbox(head.Label) && head.Label != chatLabel
	})
}

// plainList reads options without numbers, where only the wording and the room that was
// left tell a new option from a wrapped label.
func plainList(body []screen.Row, top, margin int) (l list) {
	end := rows.Last(body) + 1
	l.top = max(top, 1+rows.Above(body, end-1, func(row screen.Row) bool { return row.Text == "" }))
	above := ""
	for _, row := range body[min(l.top, end):end] {
		label, width := rows.Cut(row, margin+2, len(row.Cells)), len(row.Cells)-2*margin-2
		selected := isPointer(rows.Cut(row, margin, margin+1).Text)
		goesOn := overflows(above, label.Text, width) || rows.Indent(label.Text) > 0
		if above == "" || selected || isYes(label.Text) || isNo(label.Text) || !goesOn {
			l.items = append(l.items, item{selected: selected, width: width})
		}
		last := &l.items[len(l.items)-1]
		last.rows, above = append(last.rows, label), label.Text
	}
	return l
}

func isYes(label string) bool { return label == yes || hasAnyPrefix(label, yes+",", yes+" ") }
func isNo(label string) bool  { return label == no || hasAnyPrefix(label, no+",", no+" ") }

func (it item) join(from, to int) string { return unwrap(rows.Texts(it.rows[from:to]), it.width) }

func (it item) whole() string { return it.join(0, len(it.rows)) }

func (it item) hasTextCursor() bool {
	return slices.ContainsFunc(it.rows, func(row screen.Row) bool { return slices.ContainsFunc(row.Cells, isInverse) })
}

// changesStyleAt reports whether the label goes on in another style at a column.
// Without the focus there is no text cursor, and only this tells a field from a label.
func (it item) changesStyleAt(x int) bool {
	cells := it.rows[0].Cells
	return x < len(cells) && (cells[x].FG != cells[0].FG || cells[x].Is(screen.Faint) != cells[0].Is(screen.Faint))
}

// split returns the label, and the description that starts at the first later row that fits.
func (it item) split(describes func(y int) bool) (label, description string) {
	y := 1
	for y < len(it.rows) && !describes(y) {
		y++
	}
	return it.join(0, y), it.join(y, len(it.rows))
}

// describes reports whether row y of a choice is its description rather than more of its label.
func (it item) describes(y int) bool {
	row := it.rows[y]
	// In a terminal without the focus, labels are quiet too.
	if it.quiet != 0 && len(row.Cells) > 0 && it.rows[0].Cells[0].FG != it.quiet {
		return row.Cells[0].FG == it.quiet
	}
	first, _ := utf8.DecodeRuneInString(row.Text)
	if above := it.rows[y-1].Text; y < len(it.rows)-1 && len(row.Cells) > 1 && row.Cells[1].Rune == 0 && !strings.Contains(above, " ") {
		// Text in wide characters has no spaces, so it wraps only where a row is full.
		return displaywidth.String(above) < it.width-1
	}
	return y == len(it.rows)-1 || unicode.IsUpper(first) || !overflows(it.rows[y-1].Text, row.Text, it.width)
}
