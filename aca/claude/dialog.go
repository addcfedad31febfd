package claude

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/rows"
	"agentd/internal/screen"
	"agentd/internal/state"
	"agentd/rpc"
)

const hiddenQuestion = "Claude has a question for you."

// dialog is the layout that all questions share. From the top: a rule, a heading, a preview
// between dashed rules, some text, the options, and a hint about the keys. A tall dialog
// loses its top.
type dialog struct {
	margin                 int
	heading, preview, text []screen.Row
	list
	hint string
	// cut is true if the top has scrolled away.
	cut bool
}

// readOverlay reads a screen that has no input box.
func readOverlay(reading *aca.Reading, drawn []screen.Row, status screen.Status) {
	if last := len(drawn) - 1; last >= 0 && endsInRule(drawn[last]) {
		drawn = drawn[:rows.Last(drawn[:last])+1] // a named session keeps its name in sight
	}
	top := 1 + rows.Above(drawn, len(drawn)-1, func(row screen.Row) bool {
		return row.Text == "" || atEdge(row) || isOverflowNotice(row)
	})
	hint := strings.ToLower(rows.Join(rows.Texts(drawn[top:])...))
	if !strings.Contains(hint, "esc to ") && !strings.Contains(hint, "enter to ") {
		reading.Why = "there is no input box, and no hint of a dialog's keys"
		return
	}
	if d, ok := findDialog(drawn[:top], hint); !ok || !d.ask(reading, status.State == string(state.SignalBlocked)) {
		reading.Menu, reading.Why = true, "a picker or panel has replaced the input box"
	}
}

// readHeldDialog looks for a question that is drawn above the box and waits for it to empty.
func readHeldDialog(reading *aca.Reading, above []screen.Row) {
	// The notice is the last text but for blank rows and one tip.
	notice := rows.Above(above, len(above)-1, func(row screen.Row) bool {
		return hasAnyPrefix(row.Text, hiddenQuestion, "  Send or clear your message", "  You can answer in a moment")
	})
	if notice < 0 || len(above)-notice > 5 {
		return
	}
	if atEdge(above[notice]) {
		reading.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: hiddenQuestion, Options: []rpc.Option{}, Cut: true}
		reading.Why = "a question is hidden until the input box is empty"
		markBlocked(reading)
	} else if slices.ContainsFunc(above[notice:], atEdge) {
		return
	} else if d, ok := findDialog(above[:notice], ""); (!ok || !d.ask(reading, true)) && !readSqueezed(reading, above[:notice]) {
		return
	}
	reading.Dialog.Locked = true
	if reading.Question != nil && reading.Box == state.BoxDraft {
		reading.Question.HeldBy = rpc.HoldDraft
	}
}

// readSqueezed reads a held dialog for whose options the box leaves no room. Its last row
// says so one column in, where no reply can write.
func readSqueezed(reading *aca.Reading, drawn []screen.Row) bool {
	last := rows.Last(drawn)
	if last < 0 || !isOverflowNotice(drawn[last]) || rows.Indent(drawn[last].Text) != 1 {
		return false
	}
	q := &rpc.Question{Kind: rpc.QuestionOther, Text: hiddenQuestion, Options: []rpc.Option{}, Cut: true}
	text := rows.Line(drawn[rows.Above(drawn, last, atEdge)+1 : last])
	if asked, _, whole := strings.Cut(text, "?"); whole && strings.HasPrefix(asked, "Do you want to ") {
		q.Kind, q.Text = rpc.QuestionApproval, asked+"?"
	}
	reading.Question, reading.Why = q, "a dialog's options are out of sight until the input box is empty"
	markBlocked(reading)
	return true
}

func findDialog(all []screen.Row, hint string) (d dialog, ok bool) {
	d.hint = hint
	all = all[:rows.Last(all)+1]
	more := false
	if n := len(all); n > 0 && isOverflowNotice(all[n-1]) {
		all, d.cut, more = all[:n-1], true, strings.Contains(all[n-1].Text, "+")
	}
	// Some versions rule off the last option.
	if n := len(all); n > 1 && isDivider(all[n-2]) && strings.HasSuffix(all[n-1].Text, chatLabel) {
		all = append(all[:n-2:n-2], all[n-1])
	}
	divider := rows.Above(all, len(all)-1, func(row screen.Row) bool { return atEdge(row) || isDivider(row) })
	if divider >= 0 && !isDivider(all[divider]) {
		return dialog{}, false
	}
	d.cut = d.cut || divider < 0
	body := all[divider+1:]
	d.margin = 3
	for _, row := range body {
		if row.Text != "" {
			d.margin = min(d.margin, rows.Indent(row.Text))
		}
	}
	if d.list, ok = findList(body, d.margin, more); !ok {
		return dialog{}, false
	}
	d.text = body[:d.top]
	if divider >= 0 {
		d.findPreview(all[:divider+1])
	}
	return d, true
}

// findPreview reads upwards from the rule above the dialog's text, which is the last of the rows.
func (d *dialog) findPreview(all []screen.Row) {
	end := len(all) - 1
	if !isDashed(all[end]) {
		// Only a plan has a second plain rule, with its preview above that.
		if !strings.HasPrefix(rows.Join(rows.Texts(d.text)...), planQuestion) {
			return
		}
		if end = rows.Last(all[:end]); end < 0 {
			d.cut = true
			return
		}
		if !isDashed(all[end]) {
			end, d.cut = end+1, true
		}
	}
	start := rows.Above(all, end-1, func(row screen.Row) bool { return isDashed(row) || atEdge(row) && row.Text != loading })
	d.preview = all[start+1 : end]
	top := rows.Above(all, start-1, atEdge)
	if start >= 0 && isDashed(all[start]) {
		d.heading, d.cut = all[top+1:start], d.cut || top < 0
	}
	d.cut = d.cut || start < 0
}

// isDivider matches a dialog's rules. Those in an overlay are indented; the upper one may carry a notice.
func isDivider(row screen.Row) bool {
	text := strings.TrimPrefix(row.Text, "  ")
	return strings.HasPrefix(row.Text, "▔") || isDashed(row) || strings.HasPrefix(text, "────────")
}

func isDashed(row screen.Row) bool {
	return strings.HasPrefix(strings.TrimPrefix(row.Text, "  "), "╌╌╌╌╌╌╌╌")
}

// isOverflowNotice matches "↑ 2 more lines · +1 more option", and either half of it. Alone,
// the second half stands at the dialog's margin.
func isOverflowNotice(row screen.Row) bool {
	return hasAnyPrefix(row.Text, " ↑ ", " ↓ ", " +", "  +", "   +") && (strings.Contains(row.Text, " more line") || strings.Contains(row.Text, " more option"))
}
