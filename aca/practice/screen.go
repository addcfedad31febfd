package practice

import (
	"strings"
	"unicode/utf8"

	"agentd/aca"
	agent "agentd/internal/practice"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

const focusField = "field"

// read finds the box or a dialog between the two rules above the footer.
func read(s *screen.Snapshot) (r aca.Reading) {
	r.Signal = rows.Signal(s.Status)
	if session, ok := strings.CutPrefix(s.Title, agent.TitlePrefix); ok {
		r.Session = session
	}
	isRule := func(row screen.Row) bool {
		return strings.HasPrefix(strings.TrimPrefix(row.Text, agent.MarkClipped), agent.Rule)
	}
	footer := rows.Last(s.Rows)
	if footer < 3 || !strings.HasPrefix(s.Rows[footer].Text, agent.Footer) || !isRule(s.Rows[footer-1]) {
		r.Starting, r.Why = footer < 0, "no footer under a rule"
		return r
	}
	r.Model = agent.Model
	top := rows.Above(s.Rows, footer-2, isRule)
	inside := s.Rows[top+1 : footer-1]
	switch {
	case top < 0 || len(inside) == 0:
		r.Why = "no upper rule"
	case strings.HasPrefix(inside[0].Text, agent.MarkKind):
		readDialog(&r, inside)
	case strings.HasPrefix(inside[0].Text, agent.MarkCursor):
		r.Clipped = strings.HasPrefix(s.Rows[top].Text, agent.MarkClipped)
		readBox(&r, inside, s.Rows[max(top-1, 0)].Text)
	default:
		r.Why = "neither a box nor a dialog between the rules"
	}
	return r
}

// after returns the text behind the mark that starts a row.
func after(row screen.Row) string {
	_, size := utf8.DecodeRuneInString(row.Text)
	return strings.TrimPrefix(row.Text[size:], " ")
}

func readBox(r *aca.Reading, box []screen.Row, above string) {
	r.Box, r.Why = state.BoxEmpty, "the box shows its placeholder"
	if !box[0].Cells[2].Is(screen.Faint) {
		var lines []string
		for _, row := range box {
			lines = append(lines, after(row))
		}
		r.Box, r.Text, r.Why = state.BoxDraft, strings.Join(lines, "\n"), "the box holds text"
	}
	first, _ := utf8.DecodeRuneInString(above)
	r.Turn = rows.IsBraille(first)
	if strings.HasPrefix(above, agent.MarkWaiting) {
		r.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: strings.TrimPrefix(above, agent.MarkWaiting), Options: []rpc.Option{}, HeldBy: rpc.HoldDraft}
	}
}

func readDialog(r *aca.Reading, dialog []screen.Row) {
	kind, counter, _ := strings.Cut(after(dialog[0]), " ")
	q := &rpc.Question{Kind: rpc.QuestionKind(kind)}
	r.Question, r.Dialog.Asking, r.Why = q, counter, "a dialog stands in place of the box"
	starts := func(row screen.Row, mark string) bool { return strings.HasPrefix(row.Text, strings.TrimSpace(mark)) }
	var detail []string
	for i, row := range dialog[1:] {
		numbered, isOption := rows.ParseNumbered(row.Text, agent.MarkCursor)
		switch {
		case isOption:
			q.Options = append(q.Options, option(numbered))
		case starts(row, agent.MarkField), starts(row, agent.MarkWrapped) && r.Dialog.Focus == focusField:
			r.Dialog.Focus, r.Dialog.Field = focusField, r.Dialog.Field+after(row)
		case starts(row, agent.MarkDetail):
			detail = append(detail, after(row))
		case starts(row, agent.MarkWrapped) && len(detail) > 0:
			// The row above was full, so any blank cells at its end are spaces of the text.
			above := dialog[i].Cells
			for x := len(above) - 1; x > 1 && above[x].Rune == ' '; x-- {
				detail[len(detail)-1] += " "
			}
			detail[len(detail)-1] += after(row)
		case starts(row, agent.MarkCut):
			q.Cut = true
		default:
			q.Text = rows.Join(q.Text, row.Text)
		}
	}
	q.Detail = strings.Join(detail, "\n")
	grants.Mark(q)
}

func option(row rows.Numbered) rpc.Option {
	o := rpc.Option{Label: row.Label, Takes: rpc.TakesChoice, Selected: row.Selected}
	switch {
	case o.Label == agent.LabelNo:
		o.Refuses, o.Note = true, true
	case o.Label == agent.LabelOther:
		o.Takes = rpc.TakesText
	case strings.HasPrefix(o.Label, agent.Ticked), strings.HasPrefix(o.Label, agent.Unticked):
		o.Takes, o.Ticked, o.Label = rpc.TakesTick, strings.HasPrefix(o.Label, agent.Ticked), o.Label[len(agent.Ticked):]
	}
	return o
}
