package claude

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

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
	blocked := status.State == string(state.SignalBlocked)
	body, hint := cutHint(drawn)
	if d, ok := findDialog(body, hint); ok && (hint != "" || d.needsNoHint()) && d.ask(reading, blocked) {
		return
	}
	reading.Why = "there is no input box, and no dialog that a rule knows"
	if !blocked && isPanel(drawn) {
		reading.Menu, reading.Why = true, "a picker or panel has replaced the input box"
	}
}

var keyHint = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(keyHintPattern) })

// cutHint takes off the last rows if they name keys, and returns them in lower case.
func cutHint(drawn []screen.Row) (body []screen.Row, hint string) {
	top := 1 + rows.Above(drawn, len(drawn)-1, func(row screen.Row) bool {
		_, isOption := rows.ParseNumbered(row.Text, pointers)
		return row.Text == "" || isOption || isDivider(row) || isOverflowNotice(row)
	})
	hint = strings.ToLower(rows.Join(rows.Texts(drawn[top:])...))
	// The last option's own rows may name a key too.
	if !keyHint().MatchString(hint) || top > 0 && drawn[top-1].Text != "" && !isOverflowNotice(drawn[top-1]) {
		return drawn, ""
	}
	return drawn[:top], hint
}

// needsNoHint reports whether this is one of the dialogs that older versions draw without a hint.
func (d dialog) needsNoHint() bool {
	return d.isReview() || d.isPlan() || cmp.Or(paragraphs(d.text, d.margin)...) == barePlanTitle
}

// isPanel reports whether the screen ends in something that a person has opened.
func isPanel(drawn []screen.Row) bool {
	body := drawn[rows.Above(drawn, len(drawn)-1, atEdge)+1:]
	title := strings.TrimLeft(cmp.Or(rows.Texts(body)...), " ")
	return hasAnyPrefix(title, panelTitles...) && !strings.HasSuffix(title, "?") ||
		slices.ContainsFunc(body, func(row screen.Row) bool {
			return strings.HasPrefix(strings.TrimLeft(row.Text, gutter), searchMark)
		})
}

// readHeldDialog looks for a question that is drawn above the box and waits for it to empty.
func readHeldDialog(reading *aca.Reading, above []screen.Row) {
	// The notice is the last text but for blank rows and one tip.
	notice := rows.Above(above, len(above)-1, func(row screen.Row) bool {
		return strings.HasPrefix(row.Text, hiddenQuestion) || rows.Indent(row.Text) <= textColumn && hasAnyPrefix(strings.TrimLeft(row.Text, " "), heldNotices...)
	})
	if notice < 0 || len(above)-notice > 5 {
		return
	}
	if strings.HasPrefix(above[notice].Text, hiddenQuestion) {
		reading.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: hiddenQuestion, Options: []rpc.Option{}, Cut: true}
		reading.Why = "a question is hidden until the input box is empty"
		markBlocked(reading)
	} else if slices.ContainsFunc(above[notice+1:], func(row screen.Row) bool { return atEdge(row) && !keyHint().MatchString(row.Text) }) {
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
	if asked, _, whole := strings.Cut(text, "?"); whole && strings.HasPrefix(asked, approvalQuestion) {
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
	divider := rows.Above(all, len(all)-1, isDivider)
	d.cut = d.cut || divider < 0
	body := all[divider+1:]
	// Only the choices of older versions reach the edge, where the history's marks are too.
	if slices.ContainsFunc(body, atEdge) && !slices.ContainsFunc(body, isChoiceTabs) && (divider >= 0 || !containsAny(hint, choiceHints)) {
		return dialog{}, false
	}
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
		if !d.isPlan() {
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
	start := rows.Above(all, end-1, func(row screen.Row) bool { return isDashed(row) || atEdge(row) && row.Text != ellipsis })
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
	return strings.HasPrefix(row.Text, overlayRule) || isDashed(row) || strings.HasPrefix(text, plainRule)
}

func isDashed(row screen.Row) bool {
	return strings.HasPrefix(strings.TrimPrefix(row.Text, "  "), dashedRule)
}

// isOverflowNotice matches "↑ 2 more lines · +1 more option", and either half of it. Alone,
// the second half stands at the dialog's margin.
func isOverflowNotice(row screen.Row) bool {
	return hasAnyPrefix(row.Text, " "+scrollUp+" ", " "+scrollDown+" ", " +", "  +", "   +") && containsAny(row.Text, overflowNotices)
}
