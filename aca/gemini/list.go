package gemini

import (
	"slices"
	"strings"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// The values of Dialog.Focus.
const (
	focusField = "field"
	focusDone  = "done"
)

// list is a dialog's numbered options. A checkbox list ends with an unnumbered "Done", which is no option.
type list struct {
	options []rpc.Option
	// start is its first row; lastRow and lastColumn are where the last label starts.
	start, lastRow, lastColumn int
	more, ticks, onDone        bool
}

func (l *list) cut() bool {
	for _, option := range l.options {
		if option.Label == "" || strings.HasSuffix(option.Label, ellipsis) {
			return true
		}
	}
	return l.more
}

// readList reads the paragraph that has the cursor's mark, in rows of that width.
func readList(inside []screen.Row, width int) (l list, ok bool) {
	marked := rows.Above(inside, len(inside)-1, func(row screen.Row) bool { return strings.HasPrefix(row.Text, pointer+" ") })
	if marked < 0 {
		return l, false
	}
	l.start = 1 + rows.Above(inside, marked, func(row screen.Row) bool {
		return !strings.HasPrefix(row.Text, "  ") && !strings.HasPrefix(row.Text, pointer+" ") && row.Text != moreAbove
	})
	// One label without a checkbox makes the others' brackets mere text.
	checkboxes := !slices.ContainsFunc(rows.Paragraphs(inside[l.start:])[0], func(row screen.Row) bool {
		numbered, ok := rows.ParseNumbered(row.Text, pointer)
		return ok && rows.Indent(row.Text) < 4 && !isCheckbox(numbered.Label)
	})
	done := false
	for y := l.start; y < len(inside) && inside[y].Text != ""; y++ {
		row := inside[y]
		numbered, isNumbered := rows.ParseNumbered(row.Text, pointer)
		switch unmarked := strings.TrimLeft(row.Text, pointer+" "); {
		case row.Text == moreBelow:
			l.more = !done
		case isNumbered && rows.Indent(row.Text) < 4 && numbered.Number > len(l.options):
			l.add(numbered, y, checkboxes)
		case unmarked == doneLabel && (y == marked || rows.Indent(row.Text) < l.lastColumn):
			done, l.onDone = true, y == marked
		case len(l.options) > 0 && !done:
			l.extend(inside[y-1], row, width)
		}
	}
	// A short screen shows one entry at a time, so with Done every option is out of sight.
	l.more = l.more || l.onDone && len(l.options) == 0
	return l, l.onDone || rows.Selected(l.options) >= 0
}

func isCheckbox(label string) bool {
	return strings.HasPrefix(label, unticked) || strings.HasPrefix(label, ticked)
}

func (l *list) add(row rows.Numbered, y int, checkbox bool) {
	option := rpc.Option{Label: row.Label, Takes: rpc.TakesChoice, Selected: row.Selected}
	l.lastRow, l.lastColumn = y, row.Column
	if checkbox && isCheckbox(row.Label) {
		option.Label, option.Takes, option.Ticked = strings.TrimSpace(row.Label[3:]), rpc.TakesTick, strings.HasPrefix(row.Label, ticked)
		l.ticks, l.lastColumn = true, row.Column+4
	} else {
		// A tick marks the answer given on an earlier visit to this page.
		option.Label = strings.TrimSuffix(option.Label, answered)
	}
	for len(l.options) < row.Number-1 {
		l.options = append(l.options, rpc.Option{Takes: option.Takes})
	}
	l.options = append(l.options, option)
}

// extend adds a further row to the last option: a description starts in another colour, or where the label had room left.
func (l *list) extend(previous, row screen.Row, width int) {
	option := &l.options[len(l.options)-1]
	if option.Label == "" {
		// A first word that is too wide for the number's row starts on the next.
		option.Label, l.lastColumn = rows.Join(row.Text), rows.Indent(row.Text)+1
		return
	}
	sameColour := rows.At(previous, l.lastColumn+1).FG == rows.At(row, l.lastColumn+1).FG
	if option.Description == "" && sameColour && rows.Wraps(previous.Text, row.Text, width) {
		option.Label = rows.Join(option.Label, row.Text)
	} else {
		option.Description = rows.Join(option.Description, row.Text)
	}
}
