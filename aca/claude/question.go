package claude

import (
	"cmp"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// The values of Dialog.Style and Dialog.Focus.
const (
	styleNumbered = "numbered"
	stylePlain    = "plain"
	focusField    = "field"
	focusButton   = "button"
)

// ask puts the dialog's question in the reading. It returns false for a list that asks
// nothing, such as a picker; blocked says that Claude Code is known to wait for an answer.
func (d dialog) ask(reading *aca.Reading, blocked bool) bool {
	if len(d.preview) == 1 && d.preview[0].Text == ellipsis {
		// Read now, the question would become another one once its diff is in.
		reading.Dialog.Locked, reading.Why = true, "a dialog's preview is still loading"
		markBlocked(reading)
		return true
	}
	q := &rpc.Question{Cut: d.cut || d.more || d.skipped > 0}
	form := aca.Dialog{Style: stylePlain, More: d.more}
	if d.numbered {
		form.Style = styleNumbered
	}
	if d.onButton {
		form.Focus = focusButton
	}
	for _, it := range d.items {
		q.Options = append(q.Options, rpc.Option{Label: it.whole(), Takes: rpc.TakesChoice, Selected: it.selected})
	}

	ofTool := true
	switch {
	case d.readChoice(q, &form), d.readPlan(q, &form), d.readApproval(q, &form, blocked):
	case d.readOffer(q, blocked):
		ofTool = false
	default:
		return false
	}
	grants.Mark(q)
	q.Options = append(slices.Repeat([]rpc.Option{{Takes: rpc.TakesChoice}}, d.skipped), q.Options...)
	reading.Question, reading.Dialog, reading.Why = q, form, "a dialog with options is drawn"
	if ofTool {
		markBlocked(reading)
	}
	return true
}

// readChoice reads the questions of the AskUserQuestion tool, and their review.
func (d dialog) readChoice(q *rpc.Question, form *aca.Dialog) bool {
	tabs := slices.IndexFunc(d.text, isChoiceTabs)
	headless := d.cut && d.preview == nil && (d.items[0].checkbox || containsAny(d.hint, choiceHints) ||
		strings.HasPrefix(q.Options[len(q.Options)-1].Label, choicePlaceholder))
	if !d.numbered || d.preview != nil || tabs < 0 && !headless {
		return false
	}
	text := d.text
	if tabs >= 0 {
		blank := slices.IndexFunc(text[tabs:], func(row screen.Row) bool { return row.Text == "" })
		text = text[tabs+max(blank, 1):]
	}
	if d.isReview() {
		q.Kind, q.Text, q.Detail = rpc.QuestionReview, "Submit these answers?", verbatim(text, d.margin)
		return true
	}

	q.Kind, q.Text = rpc.QuestionChoice, strings.Join(paragraphs(text, d.margin), "\n")
	field := len(d.items) - 1
	if !d.more && q.Options[field].Label == chatLabel {
		q.Options[field].Takes = rpc.TakesChat
		field--
	}
	for i, it := range d.items[:field+1] {
		option := &q.Options[i]
		if it.checkbox {
			q.Kind, option.Takes, option.Ticked = rpc.QuestionMulti, rpc.TakesTick, it.ticked
		}
		if i == field && !d.more {
			takeText(option, form, choicePlaceholder)
		} else {
			option.Label, option.Description = it.split(it.describes)
		}
	}
	return true
}

func isChoiceTabs(row screen.Row) bool {
	return hasAnyPrefix(strings.TrimLeft(row.Text, " ←"), choiceTabs...)
}

func (d dialog) isReview() bool {
	return len(d.items) == 2 && d.items[0].whole() == reviewYes && d.items[1].whole() == reviewNo
}

func (d dialog) isPlan() bool {
	return strings.Contains(cmp.Or(paragraphs(d.text, d.margin)...), planQuestion)
}

// takeText marks an option as a text field, whose label is its text or else the placeholder.
func takeText(option *rpc.Option, form *aca.Dialog, placeholder string) {
	option.Takes = rpc.TakesText
	if rest, ok := strings.CutPrefix(option.Label, placeholder); !ok || !slices.Contains([]string{"", ".", " else"}, rest) {
		form.Field = option.Label
	}
	if option.Selected {
		form.Focus = focusField
	}
}

func (d dialog) readPlan(q *rpc.Question, form *aca.Dialog) bool {
	if !d.isPlan() {
		return false
	}
	q.Kind, q.Text = rpc.QuestionPlan, rows.Join(rows.Texts(d.text)...)
	preview := slices.Clone(d.preview)
	for y, row := range preview {
		// Arrows at the right edge show that the plan scrolls.
		if arrow := strings.TrimRight(row.Text, scrollUp+scrollDown); arrow != row.Text && strings.HasSuffix(arrow, "  ") {
			preview[y].Text, q.Cut = strings.TrimRight(arrow, " "), true
		}
	}
	q.Detail = verbatim(preview, d.margin)
	if last := d.items[len(d.items)-1]; d.more || isYes(last.whole()) && len(last.rows) == 1 && !last.hasTextCursor() {
		// The way to refuse comes last, so it lies below the screen.
		form.More, q.Cut = true, true
		return true
	}
	it, feedback := d.items[len(d.items)-1], &q.Options[len(q.Options)-1]
	feedback.Label, feedback.Description = it.split(func(y int) bool { return strings.HasPrefix(it.rows[y].Text, feedbackHint) })
	feedback.Refuses = true
	if feedback.Description != "" || !isNo(feedback.Label) {
		takeText(feedback, form, planPlaceholder)
	}
	return true
}

func (d dialog) readApproval(q *rpc.Question, form *aca.Dialog, blocked bool) bool {
	asks := rows.Above(d.text, len(d.text)-1, func(row screen.Row) bool {
		return strings.HasPrefix(strings.TrimLeft(row.Text, " "), approvalQuestion)
	})
	if d.preview == nil && !strings.Contains(d.hint, amendHint) && (asks < 0 || !blocked && strings.Contains(d.hint, enterHint)) {
		return false
	}
	asks = max(asks, 0)
	q.Kind, q.Text = rpc.QuestionApproval, strings.Join(paragraphs(d.text[asks:], d.margin), "\n")
	subject, remarks := d.subject(q.Text), d.text[:asks]
	if command, after, ok := d.unruledCommand(remarks); ok {
		subject, remarks = command, after
	}
	q.Detail = strings.TrimSpace(strings.Join(append([]string{subject}, paragraphs(remarks, d.margin)...), "\n"))

	// Tab turns "Yes" or "No" into a text field. A dialog that names Enter has no such fields.
	amends := !strings.Contains(d.hint, enterHint)
	for i, it := range d.items {
		option := &q.Options[i]
		option.Refuses = isNo(option.Label)
		word, note, amended := strings.Cut(option.Label, ",")
		inYes := i == 0 && it.selected && word == yes && it.changesStyleAt(len(yes+", "))
		// The rule that "don't ask again" saves is a text field too, and must not read as a plain Yes.
		amended = amended && (i == 0 || !strings.HasPrefix(note, savedRule))
		if amended && (it.hasTextCursor() || inYes || option.Refuses && amends && d.hint != "") {
			option.Label = word
			if note = strings.TrimSpace(note); !strings.HasPrefix(note, notePlaceholder) {
				form.Field = note
			}
			if it.selected {
				form.Focus = focusField
			}
		}
		option.Note = amends && option.Label == no
		if option.Label == refusalField {
			option.Refuses = true
			takeText(option, form, refusalField)
		}
	}
	return true
}

// subject returns what an approval is about: the command, or the file and then its change.
func (d dialog) subject(question string) string {
	creates := strings.HasPrefix(question, createQuestion)
	if !hasAnyPrefix(question, editQuestions...) {
		return unwrapCommand(inset(d.preview, d.margin))
	}
	listing := unwrapListing(verbatim(d.preview, d.margin), !creates)
	if heading := d.heading[:rows.Last(d.heading)+1]; len(heading) > 1 {
		return unwrap(inset(heading[1:], d.margin)) + "\n" + listing
	}
	return listing
}

// unruledCommand reads the command where older versions have it: indented under the heading, with
// a fainter description last. It also returns the rows after that.
func (d dialog) unruledCommand(part []screen.Row) (command string, after []screen.Row, ok bool) {
	margin := d.margin + 2
	top := slices.IndexFunc(part, func(row screen.Row) bool { return rows.Indent(row.Text) >= margin })
	if d.preview != nil || top < 0 || !d.cut && !strings.HasPrefix(strings.TrimSpace(part[0].Text), commandHeading) {
		return "", nil, false
	}
	end := top
	for end < len(part) && (part[end].Text == "" || rows.Indent(part[end].Text) >= margin) {
		end++
	}
	lines := part[top : rows.Last(part[:end])+1]
	isDescription := func(row screen.Row) bool {
		return row.Text != "" && !slices.ContainsFunc(row.Cells, func(cell screen.Cell) bool { return cell.Rune > ' ' && !rows.IsMuted(cell) })
	}
	for len(lines) > 1 && isDescription(lines[len(lines)-1]) && !isDescription(lines[0]) {
		lines = lines[:len(lines)-1]
	}
	return unwrapCommand(inset(lines, margin)), part[end:], true
}

// readOffer reads the questions that Claude Code asks of its own accord, most of them at the start.
func (d dialog) readOffer(q *rpc.Question, blocked bool) bool {
	text := paragraphs(d.text, d.margin)
	has := func(is func(string) bool) bool {
		return slices.ContainsFunc(q.Options, func(option rpc.Option) bool { return is(option.Label) })
	}
	title := cmp.Or(text...)
	if !blocked && !strings.HasSuffix(title, "?") && (!has(isYes) || !has(isNo)) {
		return false
	}
	q.Kind, q.Text, q.Detail = rpc.QuestionOther, title, strings.Join(text[min(1, len(text)):], "\n")
	trusts := func(text string) bool { return strings.Contains(strings.ToLower(text), trustWords) }
	switch {
	case trusts(title) || has(trusts):
		q.Kind = rpc.QuestionTrust
	case strings.HasPrefix(title, barePlanTitle):
		q.Kind = rpc.QuestionPlan
	default:
		return true
	}
	for i := range q.Options {
		q.Options[i].Refuses = isNo(q.Options[i].Label)
	}
	return true
}

// verbatim returns the rows as they are drawn, less the margin.
func verbatim(part []screen.Row, margin int) string {
	lines := rows.Texts(part)
	for y, line := range lines {
		lines[y] = line[min(margin, rows.Indent(line)):]
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n")
}
