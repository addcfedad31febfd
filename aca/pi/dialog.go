package pi

import (
	"fmt"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// maxOptions bounds the count that a scrolling list claims to have.
const maxOptions = 1000

// readDialog reads a dialog: a title, a list or a text field, and a hint.
// Top is -1 when the dialog is taller than the screen.
func readDialog(r *aca.Reading, s *screen.Snapshot, top, bottom int) bool {
	inside := s.Rows[top+1 : bottom]
	parts := rows.Paragraphs(inside)
	if len(parts) < 2 || inside[len(inside)-1].Text != "" {
		return false
	}
	hint, body := parts[len(parts)-1], parts[len(parts)-2]
	if rows.Indent(hint[0].Text) > 1 || isEditor(s, top, bottom) {
		return false
	}
	question := &rpc.Question{Kind: rpc.QuestionChoice, Cut: top < 0}
	switch {
	case slices.ContainsFunc(body, isChosen) && !slices.ContainsFunc(hint, isChosen):
		question.Options, r.Dialog.More = readList(body)
		if len(question.Options) < 2 && !strings.HasPrefix(rows.Line(hint), listHint) {
			return false
		}
		question.Cut = question.Cut || r.Dialog.More || question.Options[0].Label == ""
	case strings.Contains(rows.Line(hint), submitHint) && strings.HasPrefix(body[0].Text, fieldSign):
		question.Kind = rpc.QuestionOther
		question.Options = []rpc.Option{{Label: "Type an answer", Takes: rpc.TakesText, Selected: true}}
		r.Dialog.Focus, r.Dialog.Field = "field", strings.TrimSpace(body[0].Text[1:])
	default:
		return false
	}
	readTitle(question, parts[:len(parts)-2], s.Cols)
	classify(question, s.Status)
	r.Question = question
	return true
}

// readClippedDialog reads a list whose dialog has lost its lower rule, and some or all of its
// hint, to the foot of the screen. Only the footer's first row stays in sight.
func readClippedDialog(r *aca.Reading, s *screen.Snapshot, top int) bool {
	inside := s.Rows[top+1 : max(top+1, len(s.Rows)-1)]
	parts := rows.Paragraphs(inside)
	if len(parts) < 2 || inside[0].Text != "" || rows.Indent(parts[0][0].Text) != 1 {
		return false
	}
	more := inside[len(inside)-1].Text != ""
	if strings.HasPrefix(parts[len(parts)-1][0].Text, " "+listHint) {
		parts, more = parts[:len(parts)-1], false
	}
	options, scrolls := readList(parts[len(parts)-1])
	if rows.Selected(options) < 0 {
		return false
	}
	r.Dialog.More = more || scrolls
	r.Question = &rpc.Question{Kind: rpc.QuestionChoice, Options: options, Cut: r.Dialog.More || options[0].Label == ""}
	readTitle(r.Question, parts[:len(parts)-1], s.Cols)
	classify(r.Question, s.Status)
	return true
}

// readTitle takes the first line as the question, and the rest as its detail.
func readTitle(question *rpc.Question, paragraphs [][]screen.Row, cols int) {
	var lines []string
	for _, paragraph := range paragraphs {
		lines = append(append(lines, rows.Texts(rows.Columns(paragraph, 1, cols))...), "")
	}
	width, end := cols-2, min(1, len(lines))
	for end < len(lines) && !strings.HasSuffix(lines[end-1], "?") && rows.Wraps(lines[end-1], lines[end], width) {
		end++
	}
	question.Text = countdown().ReplaceAllString(rows.Unwrap(lines[:end], width), "")
	question.Detail = countdown().ReplaceAllString(rows.Unwrap(lines[end:], width), "")
}

// readList reads unnumbered options. A long list ends with its position, such as "(3/12)".
func readList(list []screen.Row) (options []rpc.Option, more bool) {
	var position, total int
	if _, err := fmt.Sscanf(list[len(list)-1].Text, listPosition, &position, &total); err == nil && rows.Indent(list[len(list)-1].Text) == 2 {
		list = list[:len(list)-1]
	}
	for _, row := range list {
		label, selected := row.Text, isChosen(row)
		if selected {
			label = rows.Cut(row, 3, len(row.Cells)).Text
		}
		if last := len(options) - 1; last >= 0 && !selected && rows.Indent(label) < 3 {
			options[last].Label = rows.Join(options[last].Label, label)
		} else {
			options = append(options, rpc.Option{Label: rows.Join(label), Takes: rpc.TakesChoice, Selected: selected})
		}
	}
	if hidden := position - 1 - rows.Selected(options); hidden > 0 && hidden < maxOptions {
		options = append(slices.Repeat([]rpc.Option{{Takes: rpc.TakesChoice}}, hidden), options...)
	}
	return options, len(options) < total
}

// isChosen knows the row of a dialog's list that has the pointer.
func isChosen(row screen.Row) bool {
	return rows.Indent(row.Text) == 1 && strings.ContainsRune(pointers, rows.At(row, 1).Rune) && rows.At(row, 2).Rune == ' '
}

func classify(question *rpc.Question, status screen.Status) {
	options := question.Options
	trusts := options[0].Label == trust && slices.ContainsFunc(options, func(o rpc.Option) bool { return o.Label == distrust })
	switch {
	case trusts:
		question.Kind = rpc.QuestionTrust
		for i := range options {
			options[i].Refuses = strings.HasPrefix(options[i].Label, distrust)
		}
	case len(options) == 2 && options[0].Label == yes && options[1].Label == no && status.Kind != "question":
		question.Kind, options[1].Refuses = rpc.QuestionApproval, true
	}
	grants.Mark(question)
}
