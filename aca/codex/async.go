package codex

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// An async question does not stop the turn. It is printed in the history and counted in a
// notice above the box, and shift+← opens it in the box's place. Both forms must read as
// the same question.

// otherOption is the text field that Codex adds to the model's options.
var otherOption = rpc.Option{Label: labelOther, Takes: rpc.TakesText}

// readAsyncNotice reads the first of the pending questions from the history.
func readAsyncNotice(history []screen.Row, pending int, r *aca.Reading) {
	r.Dialog = aca.Dialog{Style: styleAsync, Asking: strconv.Itoa(pending), Focus: focusBox}
	start := len(history)
	for ; pending > 0 && start >= 0; pending-- {
		start = rows.Above(history, start-1, func(row screen.Row) bool { return strings.HasPrefix(row.Text, string(questionMark)+" ") })
	}
	if start < 0 {
		r.Question = &rpc.Question{
			Kind: rpc.QuestionOther, Text: "Codex has a question, which has scrolled out of sight.", Cut: true,
			Options: []rpc.Option{{Label: "Show the question", Takes: rpc.TakesChoice}},
		}
		return
	}
	text, labels := []string{textFrom(history[start], margin)}, [][]string(nil)
	for _, row := range history[start+1:] {
		label, begins := strings.CutPrefix(row.Text, "  "+string(bullet)+" ")
		if startsAtEdge(row) || (len(labels) > 0 && !begins && rows.Indent(row.Text) == margin) || isQuiet(firstCell(row)) {
			break
		}
		switch {
		case begins:
			labels = append(labels, []string{label})
		case len(labels) > 0:
			labels[len(labels)-1] = append(labels[len(labels)-1], row.Text)
		default:
			text = append(text, row.Text)
		}
	}
	r.Question = &rpc.Question{Kind: rpc.QuestionChoice, Text: joinLabel(text)}
	for _, label := range labels {
		r.Question.Options = append(r.Question.Options, rpc.Option{Label: joinLabel(label), Takes: rpc.TakesChoice})
	}
	r.Question.Options = append(r.Question.Options, otherOption)
}

// readAsync reads an async question that has been opened.
func readAsync(s *screen.Snapshot, r *aca.Reading) bool {
	last := rows.Last(s.Rows)
	footer := rows.Above(s.Rows, last, isBlank) + 1
	if keys := hintsIn(s.Rows[footer : last+1]); !keys.offer(doesSubmit) || !keys.offer(doesSkip) {
		return false
	}
	head := rows.Above(s.Rows, footer-1, startsAtEdge)
	text := s.Rows[head+1 : footer]
	q := &rpc.Question{Kind: rpc.QuestionChoice, Options: []rpc.Option{otherOption}, Cut: head < 0}
	r.Question, r.Why = q, "an async question has the keys"
	r.Dialog = aca.Dialog{Style: styleAsync, Asking: "1"}

	var field []screen.Row
	column := margin
	if l, ok := findList(text); ok {
		text, q.Options = l.above, l.options(false)
		other := l.entries[len(l.entries)-1]
		q.Options[other.Number-1] = otherOption
		q.Options[other.Number-1].Selected = other.Selected
		if other.Selected {
			field, column = other.rows, other.Column
		}
	} else if end := rows.Last(text); end >= 0 {
		// With no options, the last paragraph is the field.
		start := rows.Above(text, end, isBlank) + 1
		text, field, q.Options[0].Selected = text[:start], text[start:end+1], true
	}
	if s.Cursor.Visible && len(field) > 0 {
		r.Dialog.Focus, r.Dialog.Field = focusField, fieldText(field, column)
	}
	if counter := slices.IndexFunc(text, hasText); counter >= 0 && isQuiet(firstCell(text[counter])) {
		var at, total int
		if n, _ := fmt.Sscanf(text[counter].Text, counterAsync, &at, &total); n == 2 {
			text, r.Dialog.Asking = text[counter+1:], strconv.Itoa(total-at+1)
		}
	}
	q.Text = joinLabel(rows.Texts(text))
	q.Cut = q.Cut || slices.ContainsFunc(q.Options, isCut)
	return true
}
