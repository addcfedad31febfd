package gemini

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// frame is what lies inside a dialog's border and padding.
type frame struct {
	rows  []screen.Row
	width int
	// heading is the first row, less its counter; it is empty when the top is out of sight.
	heading string
	// cursor is the terminal's cursor, counted from the first row and column.
	cursor screen.Cursor
}

// readFrame reads the frame that ends in row bottom: a question, a picker or a tool's output.
// If blocked, any list in it is taken for a question.
func readFrame(r *aca.Reading, s *screen.Snapshot, bottom int, blocked bool) {
	if strings.Contains(rows.Line(s.Rows[bottom:]), restarting) {
		// The answered dialog is still drawn, and must not be read by its shape.
		r.Starting, r.Menu, r.Why = true, true, "Gemini CLI is restarting"
		return
	}
	top := rows.Above(s.Rows, bottom-1, func(row screen.Row) bool { return !isCorner(row, side) })
	whole, above := top >= 0, s.Rows[:max(0, top)]
	left := rows.Indent(s.Rows[bottom].Text)
	right := left + len([]rune(strings.TrimSpace(s.Rows[bottom].Text))) - 1
	f := frame{rows: rows.Columns(s.Rows[top+1:bottom], left+2, right), width: right - left - 3}
	for len(f.rows) > 0 && f.rows[0].Text == "" {
		f.rows, top = f.rows[1:], top+1
	}
	f.cursor = screen.Cursor{X: s.Cursor.X - left - 2, Y: s.Cursor.Y - top - 1}
	if len(f.rows) > 0 && (whole || startsWithAny(f.rows[0].Text, headings)) {
		f.heading = f.rows[0].Text
		if count := counter().FindStringSubmatch(f.heading); count != nil {
			f.heading, r.Dialog.Asking = strings.TrimSuffix(f.heading, count[0]), count[1]
		}
	}
	if strings.HasPrefix(f.heading, limitHeading) {
		// The transcript has nothing of a limit until this dialog is answered. Its further lines name commands.
		r.Failure, _, _ = strings.Cut(rows.Line(f.rows), " /")
		blocked = true
	}
	r.Question = f.question(&r.Dialog, blocked)
	if r.Question == nil {
		r.Dialog, r.Menu, r.Why = aca.Dialog{}, f.asksNothing(above), "a frame with no known question is the last thing on screen"
		return
	}
	r.Question.Cut = r.Question.Cut || f.heading == "" || elision().MatchString(rows.Line(f.rows))
	grants.Mark(r.Question)
	r.Why = "a dialog is the last thing on screen"
}

// asksNothing reports whether the frame is known to be no question: a picker that a person opened,
// a tool's output, or an approval that is not yet whole. Any other is left to be read by its shape.
func (f *frame) asksNothing(above []screen.Row) bool {
	first, _, _ := strings.Cut(f.heading, " ")
	if closeHint().MatchString(rows.Line(f.rows)) || first != "" && strings.Contains(toolSigns, first) || f.lacksDiff() {
		return true
	}
	// A panel with no list, just below the command that opened it.
	_, hasList := readList(f.rows, f.width)
	last := rows.Last(above)
	return !hasList && last >= 0 && isPrompt(above[last]) && rows.At(above[last], textColumn).Rune == '/'
}

// lacksDiff is true for an approval's first drawing, which leaves its inner frame empty until the diff has been measured.
func (f *frame) lacksDiff() bool {
	y := slices.IndexFunc(f.rows, func(row screen.Row) bool { return isCorner(row, bottomCorner) })
	return y > 0 && isCorner(f.rows[y-1], topCorner)
}

func (f *frame) question(dialog *aca.Dialog, blocked bool) *rpc.Question {
	plan := strings.HasPrefix(f.heading, planHeading)
	if plan || f.heading == questionsHeading || f.heading == "" && hintStart(f.rows) >= 0 {
		return f.askUser(dialog, plan)
	}
	l, ok := readList(f.rows, f.width)
	if !ok || l.onDone {
		return nil
	}
	question := &rpc.Question{Options: l.options, Cut: l.cut()}
	dialog.More = l.more
	switch first := l.options[0].Label; {
	case startsWithAny(first, allowLabels) && (blocked || f.heading == actionHeading || strings.HasPrefix(f.heading, toolHeading)):
		if f.lacksDiff() {
			return nil
		}
		question.Kind = rpc.QuestionApproval
		f.readApproval(question, f.rows[:l.start])
	case strings.HasPrefix(first, trustLabel) && !strings.HasPrefix(f.heading, retrustHeading):
		question.Kind = rpc.QuestionTrust
		question.Text, question.Detail = f.titled(f.rows[:l.start])
	case blocked || strings.HasPrefix(f.heading, toolHeading):
		question.Kind = rpc.QuestionOther
		question.Text, question.Detail = f.titled(f.rows[:l.start])
		return question
	default:
		return nil
	}
	for i, option := range question.Options {
		question.Options[i].Refuses = startsWithAny(option.Label, refusalLabels)
	}
	return question
}

// titled splits rows into their first paragraph and the rest.
func (f *frame) titled(above []screen.Row) (title, rest string) {
	title, rest, _ = strings.Cut(rows.Unwrap(rows.Texts(above), f.width), "\n\n")
	return title, strings.TrimSpace(rest)
}

// readApproval reads a heading, the command or diff in a frame of its own, and the question.
func (f *frame) readApproval(question *rpc.Question, above []screen.Row) {
	if f.heading != "" && len(above) > 0 {
		above = above[1:]
	}
	end := rows.Above(above, len(above)-1, func(row screen.Row) bool { return isCorner(row, bottomCorner) })
	var shown []string
	for _, row := range above[:end+1] {
		if inside, ok := rows.Unframe(row); ok {
			shown = append(shown, strings.TrimPrefix(inside.Text, " "))
		}
	}
	question.Text = rows.Unwrap(rows.Texts(above[end+1:]), f.width)
	question.Detail = rows.Unwrap(shown, f.width-4)
	tool, subject, _ := strings.Cut(strings.TrimPrefix(f.heading, toolHeading), "  ")
	switch {
	case end < 0:
		// Other tools describe themselves first and ask last.
		last := strings.LastIndexByte(question.Text, '\n')
		question.Text, question.Detail = question.Text[last+1:], strings.TrimSpace(question.Text[:last+1])
		question.Cut = question.Cut || strings.Contains(question.Detail, hiddenArguments)
	case tool != shellTool && subject != "":
		path, _, _ := strings.Cut(strings.TrimPrefix(subject, writingTo), ": ")
		question.Detail = path + "\n" + strings.Join(shown, "\n")
		question.Cut = question.Cut || strings.HasSuffix(path, ellipsis)
	}
}

// hintStart returns the first row of the hint that closes the question tool's dialog, or -1.
func hintStart(inside []screen.Row) int {
	y := rows.Above(inside, len(inside)-1, func(row screen.Row) bool { return strings.HasPrefix(row.Text, enterHint) })
	if y < 0 || len(rows.Paragraphs(inside[y:])) > 1 {
		return -1
	}
	return y
}

// askUser reads the question tool's pages, and a plan's approval, which has the same form.
func (f *frame) askUser(dialog *aca.Dialog, plan bool) *rpc.Question {
	hint := hintStart(f.rows)
	if hint < 1 {
		return nil
	}
	page, start := f.rows[:hint], 0
	if f.heading != "" {
		start = 1
	}
	if parts := rows.Paragraphs(page[start:]); len(parts) > 1 && strings.HasPrefix(parts[0][0].Text, tabsSign) {
		start += slices.IndexFunc(page[start:], func(row screen.Row) bool { return row.Text != "" }) + len(parts[0])
	}
	text := func(end int) string { return rows.Unwrap(rows.Texts(page[min(start, end):end]), f.width) }

	if answers, ok := strings.CutPrefix(text(hint), reviewHeading+":"); ok {
		return &rpc.Question{
			Kind: rpc.QuestionReview, Text: reviewHeading, Detail: strings.TrimSpace(answers),
			Options: []rpc.Option{{Label: "Submit", Takes: rpc.TakesChoice, Selected: true}},
		}
	}
	l, isList := readList(page, f.width)
	if !isList {
		y := rows.Above(page, hint-1, func(row screen.Row) bool { return strings.HasPrefix(row.Text, fieldSign) })
		if y < 0 {
			return nil
		}
		dialog.Focus, dialog.Field = focusField, f.typed(y, 2, rows.Line(page[y:])[1:])
		return &rpc.Question{Kind: rpc.QuestionOther, Text: text(y), Options: []rpc.Option{{Label: "Type an answer", Takes: rpc.TakesText, Selected: true}}}
	}
	f.findField(&l, dialog)
	question := &rpc.Question{Kind: rpc.QuestionChoice, Text: text(l.start), Options: l.options, Cut: l.cut()}
	dialog.More = l.more
	switch {
	case plan:
		question.Kind, question.Text, question.Detail = rpc.QuestionPlan, f.heading, question.Text
		for i, option := range l.options {
			l.options[i].Refuses = option.Takes == rpc.TakesText
		}
	case l.ticks || l.onDone:
		question.Kind = rpc.QuestionMulti
		question.Text = strings.TrimSpace(strings.TrimSuffix(question.Text, multiNote))
	}
	if l.onDone {
		dialog.Focus = focusDone
	}
	return question
}

// findField marks the last option, which is a text field whose text stands in the label's place.
func (f *frame) findField(l *list, dialog *aca.Dialog) {
	last := len(l.options) - 1
	if last < 0 {
		return
	}
	option := &l.options[last]
	// The hint cannot tell: it may go on naming the field's keys after a page has turned.
	hasCursor := f.cursor.X >= l.lastColumn && f.cursor.Y >= l.lastRow && f.cursor.Y < len(f.rows)
	editing := option.Selected && (hasCursor || rows.Caret(f.rows[l.lastRow]) >= 0)
	if !editing && l.more && option.Label != customLabel || option.Label == "" {
		return
	}
	option.Takes, l.more = rpc.TakesText, false
	if editing {
		dialog.Focus, dialog.Field = focusField, f.typed(l.lastRow, l.lastColumn, option.Label+" "+option.Description)
	}
	if dialog.Field != "" {
		option.Label, option.Description = customLabel, ""
	}
}

// typed returns a field's text, or nothing for a placeholder, which has the cursor at its start.
func (f *frame) typed(y, x int, text string) string {
	if text = strings.TrimSpace(text); text == customLabel || rows.Caret(f.rows[y]) == x || f.cursor.Y == y && f.cursor.X == x {
		return ""
	}
	return text
}
