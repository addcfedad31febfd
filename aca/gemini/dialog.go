package gemini

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentd/aca"
	"agentd/internal/rows"
	"agentd/internal/screen"
	"agentd/rpc"
)

var (
	// counter ends the heading when several tool calls wait.
	counter = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\s*(\d+) of \d+$`) })
	// elision stands for rows that did not fit.
	elision = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.\.\. .*\d+ .*hidden.*`) })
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
	if strings.Contains(rows.Line(s.Rows[bottom:]), "Gemini CLI is restarting") {
		r.Starting, r.Why = true, "Gemini CLI is restarting"
		return
	}
	top := rows.Above(s.Rows, bottom-1, func(row screen.Row) bool { return !isCorner(row, '│') })
	whole := top >= 0
	left := rows.Indent(s.Rows[bottom].Text)
	right := left + len([]rune(strings.TrimSpace(s.Rows[bottom].Text))) - 1
	f := frame{rows: rows.Columns(s.Rows[top+1:bottom], left+2, right), width: right - left - 3}
	for len(f.rows) > 0 && f.rows[0].Text == "" {
		f.rows, top = f.rows[1:], top+1
	}
	f.cursor = screen.Cursor{X: s.Cursor.X - left - 2, Y: s.Cursor.Y - top - 1}
	if len(f.rows) > 0 && (whole || isHeading(f.rows[0].Text)) {
		f.heading = f.rows[0].Text
		if count := counter().FindStringSubmatch(f.heading); count != nil {
			f.heading, r.Dialog.Asking = strings.TrimSuffix(f.heading, count[0]), count[1]
		}
	}
	r.Question = f.question(&r.Dialog, blocked)
	if r.Question == nil {
		r.Dialog, r.Menu, r.Why = aca.Dialog{}, true, "a frame that asks nothing is the last thing on screen"
		return
	}
	r.Question.Cut = r.Question.Cut || f.heading == "" || elision().MatchString(rows.Line(f.rows))
	grants.Mark(r.Question)
	r.Why = "a dialog is the last thing on screen"
}

// isHeading knows the first rows of the usual dialogs, for when the border above is out of sight.
func isHeading(text string) bool {
	return slices.ContainsFunc([]string{"? ", "Answer Questions", "Ready to start", "Action Required", "Do you trust"},
		func(start string) bool { return strings.HasPrefix(text, start) })
}

func (f *frame) question(dialog *aca.Dialog, blocked bool) *rpc.Question {
	plan := strings.HasPrefix(f.heading, "Ready to start")
	if plan || f.heading == "Answer Questions" || f.heading == "" && hintStart(f.rows) >= 0 {
		return f.askUser(dialog, plan)
	}
	l, ok := readList(f.rows, f.width)
	if !ok || l.onDone {
		return nil
	}
	question := &rpc.Question{Options: l.options, Cut: l.cut()}
	dialog.More = l.more
	switch first := l.options[0].Label; {
	case strings.HasPrefix(first, "Allow") && (blocked || f.heading == "Action Required" || strings.HasPrefix(f.heading, "? ")):
		// The first drawing, before the diff has been measured, leaves its frame empty.
		if y := slices.IndexFunc(f.rows, func(row screen.Row) bool { return isCorner(row, '╰') }); y > 0 && isCorner(f.rows[y-1], '╭') {
			return nil
		}
		question.Kind = rpc.QuestionApproval
		f.readApproval(question, f.rows[:l.start])
	case strings.HasPrefix(first, "Trust folder") && !strings.HasPrefix(f.heading, "Modify"):
		question.Kind = rpc.QuestionTrust
		question.Text, question.Detail = f.titled(f.rows[:l.start])
	case blocked || strings.HasPrefix(f.heading, "? "):
		question.Kind = rpc.QuestionOther
		question.Text, question.Detail = f.titled(f.rows[:l.start])
		return question
	default:
		return nil
	}
	for i, option := range question.Options {
		question.Options[i].Refuses = strings.HasPrefix(option.Label, "No") || strings.HasPrefix(option.Label, "Don't")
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
	end := rows.Above(above, len(above)-1, func(row screen.Row) bool { return isCorner(row, '╰') })
	var shown []string
	for _, row := range above[:end+1] {
		if inside, ok := rows.Unframe(row); ok {
			shown = append(shown, strings.TrimPrefix(inside.Text, " "))
		}
	}
	question.Text = rows.Unwrap(rows.Texts(above[end+1:]), f.width)
	question.Detail = rows.Unwrap(shown, f.width-4)
	tool, subject, _ := strings.Cut(strings.TrimPrefix(f.heading, "? "), "  ")
	switch {
	case end < 0:
		// Other tools describe themselves first and ask last.
		last := strings.LastIndexByte(question.Text, '\n')
		question.Text, question.Detail = question.Text[last+1:], strings.TrimSpace(question.Text[:last+1])
	case tool != "Shell" && subject != "":
		path, _, _ := strings.Cut(strings.TrimPrefix(subject, "Writing to "), ": ")
		question.Detail = path + "\n" + strings.Join(shown, "\n")
		question.Cut = question.Cut || strings.HasSuffix(path, "…")
	}
}

// hintStart returns the first row of the hint that closes the question tool's dialog, or -1.
func hintStart(inside []screen.Row) int {
	y := rows.Above(inside, len(inside)-1, func(row screen.Row) bool { return strings.HasPrefix(row.Text, "Enter to s") })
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
	if parts := rows.Paragraphs(page[start:]); len(parts) > 1 && strings.HasPrefix(parts[0][0].Text, "←") {
		start += slices.IndexFunc(page[start:], func(row screen.Row) bool { return row.Text != "" }) + len(parts[0])
	}
	text := func(end int) string { return rows.Unwrap(rows.Texts(page[min(start, end):end]), f.width) }

	if answers, ok := strings.CutPrefix(text(hint), "Review your answers:"); ok {
		return &rpc.Question{
			Kind: rpc.QuestionReview, Text: "Review your answers", Detail: strings.TrimSpace(answers),
			Options: []rpc.Option{{Label: "Submit", Takes: rpc.TakesChoice, Selected: true}},
		}
	}
	l, isList := readList(page, f.width)
	if !isList {
		y := rows.Above(page, hint-1, func(row screen.Row) bool { return strings.HasPrefix(row.Text, ">") })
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
		question.Text = strings.TrimSpace(strings.TrimSuffix(question.Text, "(Select all that apply)"))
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
