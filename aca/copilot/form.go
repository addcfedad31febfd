package copilot

import (
	"cmp"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

const (
	styleForm        = "form"
	otherLabel       = "Other (type your answer"
	otherPlaceholder = "Type your answer..."
)

// readForm reads the model's questions, or an MCP server's. They stand between two rules, one field at a
// time: a message, tabs if there are several fields, the field, and hints. A box for "Other" may follow.
func readForm(p pane, r *aca.Reading) bool {
	bottom, typed := len(p.rows)-1, ""
	if b, ok := p.boxEndingAt(bottom, 0); ok && b.top > 0 {
		bottom, typed = b.top-1, b.typed()
	}
	if !rows.IsRule(p.rows[bottom], '─') {
		return false
	}
	blank := func(row screen.Row) bool { return row.Text == "" }
	top := rows.Above(p.rows, bottom-1, func(row screen.Row) bool { return rows.IsRule(row, '─') })
	gap := rows.Above(p.rows, bottom-1, blank)
	hints := rows.Line(p.rows[gap+1 : bottom])
	if gap <= top+1 || top < 0 && !strings.Contains(hints, "enter") {
		return false
	}
	q := &rpc.Question{Cut: top < 0}
	var start int
	if b, ok := p.boxEndingAt(gap-1, 1); ok {
		start, typed = b.top, b.text
		q.Kind, q.Options = rpc.QuestionOther, []rpc.Option{{Label: "Type an answer", Takes: rpc.TakesText, Selected: true}}
	} else {
		start = max(top, rows.Above(p.rows, gap-1, blank)) + 1
		start += readChoices(p.rows[start:gap], q)
	}
	if len(q.Options) == 0 || top >= 0 && rows.Selected(q.Options) < 0 {
		return false
	}
	heading := min(start, max(top, rows.Above(p.rows, start-1, blank))+1)
	title, description := readHeading(p.rows[heading:start])
	message := p.rows[min(top+1, heading):heading]
	if top < 0 {
		message = message[min(len(message), 2):] // the bar of tabs
	}
	several := strings.Contains(hints, "tab ")
	describe(q, title, description, readMessage(message, several, p.width-2), several)
	r.Question, r.Dialog = q, aca.Dialog{Style: styleForm, Asking: aca.Squeeze(title), Field: typed}
	r.Why = "a form is at the bottom"
	return true
}

// typed tells the placeholder from the same words typed.
func (b box) typed() string {
	if b.text == otherPlaceholder && b.beforeCursor == "" {
		return ""
	}
	return b.text
}

// readChoices returns the row of the first option. An option starts two columns further in than the heading and than its own rest.
func readChoices(field []screen.Row, q *rpc.Question) (first int) {
	for y, row := range field {
		selected := strings.ContainsRune(pointers, rows.At(row, 1).Rune)
		switch {
		case selected || rows.Indent(row.Text) >= 3:
			q.Options = append(q.Options, rpc.Option{Label: rows.Join(rows.Cut(row, 3, len(row.Cells)).Text), Takes: rpc.TakesChoice, Selected: selected})
		case len(q.Options) == 0:
			first = y + 1
		default:
			last := &q.Options[len(q.Options)-1]
			last.Label = rows.Join(last.Label, row.Text)
		}
	}
	// Only a list of checkboxes has a mark before every option.
	q.Kind = rpc.QuestionMulti
	if slices.ContainsFunc(q.Options, func(o rpc.Option) bool {
		return !strings.HasPrefix(o.Label, "• ") && !strings.HasPrefix(o.Label, "✓ ")
	}) {
		q.Kind = rpc.QuestionChoice
	}
	for i := range q.Options {
		option := &q.Options[i]
		if q.Kind == rpc.QuestionMulti {
			option.Takes, option.Ticked = rpc.TakesTick, strings.HasPrefix(option.Label, "✓")
			_, option.Label, _ = strings.Cut(option.Label, " ")
		}
		if i == len(q.Options)-1 && strings.HasPrefix(option.Label, otherLabel) {
			option.Label, option.Takes = "Other", rpc.TakesText
		}
	}
	return first
}

// readHeading splits a field's title, which is bold, from its description.
func readHeading(heading []screen.Row) (title, description string) {
	end := min(1, len(heading))
	for end < len(heading) && rows.At(heading[end], rows.Indent(heading[end].Text)).Is(screen.Bold) {
		end++
	}
	return strings.TrimSuffix(rows.Line(heading[:end]), ":"), rows.Line(heading[end:])
}

// readMessage leaves out the row that says who asks, and the tabs.
func readMessage(above []screen.Row, hasTabs bool, width int) string {
	paragraphs := rows.Paragraphs(above)
	if hasTabs && len(paragraphs) > 0 {
		paragraphs = paragraphs[:len(paragraphs)-1]
	}
	var texts []string
	for i, paragraph := range paragraphs {
		if i == 0 && strings.TrimSpace(paragraph[0].Text) == "Copilot needs information." {
			paragraph = paragraph[1:]
		}
		texts = append(texts, rows.Unwrap(rows.Texts(rows.Columns(paragraph, 1, 1+width)), width))
	}
	return strings.TrimSpace(strings.Join(texts, "\n\n"))
}

// describe takes the words that are most about this field as the question, and keeps the others as its detail.
func describe(q *rpc.Question, title, description, message string, several bool) {
	q.Text = cmp.Or(description, message, title)
	if several {
		q.Text = cmp.Or(description, title, message)
	}
	rest := slices.DeleteFunc([]string{message, title}, func(text string) bool { return text == "" || text == q.Text })
	q.Detail = strings.Join(rest, "\n")
}
