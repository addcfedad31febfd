package opencode

import (
	"slices"
	"strconv"
	"strings"

	"agentd/aca"
	"agentd/internal/rows"
	"agentd/internal/screen"
	"agentd/rpc"
)

const (
	customLabel  = "Type your own answer"
	focusField   = "field"
	styleButtons = "buttons"
	// tallestPermission is the height at which a permission's body starts to scroll.
	tallestPermission = 15
)

// panel is what a dialog shows to the right of its bar and padding.
type panel struct {
	rows []screen.Row
	// width is the room for text.
	width int
	// typing is true when a text field has the cursor.
	typing bool
	// atFoot is true when the panel reaches the screen's last row, and may go on below it.
	atFoot bool
}

// readDialog reads the dialog that takes the box's place at the foot of the screen.
func readDialog(r *aca.Reading, s *screen.Snapshot) bool {
	const margin = 2
	bottom := rows.Above(s.Rows, len(s.Rows)-1, func(row screen.Row) bool { return rows.At(row, margin).Rune != ' ' })
	if bottom < 0 || bottom < len(s.Rows)-3 || rows.At(s.Rows[bottom], margin).Rune != bar {
		return false
	}
	// The panel's colour ends before the sidebar. Text may overflow it by the margin.
	right := margin + 1
	for right < s.Cols && rows.At(s.Rows[bottom], right).BG == rows.At(s.Rows[bottom], margin+1).BG {
		right++
	}
	pane := rows.Columns(s.Rows[:bottom+1], margin, right+margin)
	top := panelTop(pane, bottom)
	p := panel{rows: rows.Columns(pane[top:], padding, s.Cols), width: right - margin - 2*padding, typing: s.Cursor.Visible}
	p.atFoot = bottom == len(s.Rows)-1
	parts := rows.Paragraphs(p.rows)
	if len(parts) < 2 {
		return false
	}
	if strings.HasPrefix(parts[0][0].Text, "△ ") {
		r.Question = p.permission(&r.Dialog, parts)
	} else {
		r.Question = p.question(&r.Dialog, parts)
	}
	if r.Question == nil || s.Cursor.Visible && (s.Cursor.Y < top || r.Dialog.Focus == "") {
		*r = aca.Reading{}
		r.Menu, r.Why = true, "a panel that no rule knows, or a picker over it, has the keys"
		return true
	}
	// The turn goes on under a dialog. Its progress bar, which is back for a frame after a refusal, starts no other.
	r.Turn, r.Why = true, "a dialog is in the input box's place"
	r.Question.Cut = r.Question.Cut || top == 0
	if len(r.Question.Options) == 0 && top > 0 {
		r.Question, r.Dialog, r.Why = nil, aca.Dialog{}, "an approval does not show its command yet"
	}
	return true
}

// highlighted reports whether the text in column x stands on another colour than its panel.
func highlighted(row screen.Row, x int, plain screen.Row) bool {
	return rows.At(row, x).BG != rows.At(plain, 0).BG
}

func (p *panel) permission(dialog *aca.Dialog, parts [][]screen.Row) *rpc.Question {
	title := strings.TrimPrefix(parts[0][0].Text, "△ ")
	if title == "Reject permission" && p.typing {
		// A subagent's refusal asks for a note, which may stay empty.
		field, _, _ := strings.Cut(rows.Line(slices.Concat(parts[2:]...)), "enter confirm")
		dialog.Focus, dialog.Field = focusField, strings.TrimSpace(field)
		return &rpc.Question{Kind: rpc.QuestionOther, Text: rows.Line(parts[1]), Options: []rpc.Option{
			{Label: "Reject", Takes: rpc.TakesChoice, Selected: true, Note: true, Refuses: true},
		}}
	}
	y := rows.Above(p.rows, len(p.rows)-1, func(row screen.Row) bool {
		return strings.HasPrefix(row.Text, " Allow once") || strings.HasPrefix(row.Text, " Confirm  ")
	})
	body := slices.IndexFunc(p.rows, func(row screen.Row) bool { return row.Text != "" }) + len(parts[0])
	if y < body {
		return nil
	}
	question := &rpc.Question{Kind: rpc.QuestionApproval, Text: title, Options: p.buttons(p.rows[y])}
	// Two blank rows always lie above the buttons.
	question.Cut = len(p.rows) >= tallestPermission && p.rows[max(0, y-3)].Text != ""
	lines := rows.Texts(p.rows[body:y])
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, "▀▄█ ") // the scroll bar
	}
	question.Detail = strings.TrimPrefix(rows.Unwrap(lines, p.width), "$ ")
	// Under the title are an icon and the request, such as "→ Edit notes.txt".
	if _, request, ok := strings.Cut(rows.Line(parts[0][1:]), " "); ok {
		question.Text += ": " + request
		if path, edits := strings.CutPrefix(request, "Edit "); edits {
			question.Detail = path + "\n" + strings.Trim(strings.Join(lines, "\n"), "\n")
		}
	}
	grants.Mark(question)
	dialog.Style = styleButtons
	if rows.Selected(question.Options) < 0 {
		return nil
	}
	if question.Detail == "" && strings.HasSuffix(question.Text, "Shell command") {
		// The command is drawn a frame later, and must not be approved unseen.
		question.Options, question.Cut = nil, true
	}
	return question
}

// buttons reads the capitalised labels in a row, up to the hints that may share it.
func (p *panel) buttons(row screen.Row) []rpc.Option {
	var options []rpc.Option
	for label := range strings.SplitSeq(row.Text, "  ") {
		if label = strings.TrimSpace(label); label == "" || label[0] < 'A' || label[0] > 'Z' {
			break
		}
		// The last button may touch the hints.
		if strings.HasPrefix(label, "Reject") {
			label = "Reject"
		}
		options = append(options, rpc.Option{
			Label: label, Takes: rpc.TakesChoice, Refuses: label == "Reject" || label == "Cancel",
			Selected: highlighted(row, strings.Index(row.Text, label), p.rows[len(p.rows)-1]),
		})
	}
	return options
}

// question reads a page of the question tool: tabs if there are several pages, the text, options and a hint.
func (p *panel) question(dialog *aca.Dialog, parts [][]screen.Row) *rpc.Question {
	hint := parts[len(parts)-1]
	if !strings.ContainsAny(hint[0].Text, "⇆↑") || !strings.Contains(hint[0].Text, "esc") {
		return p.clipped(dialog, parts[0])
	}
	start, end := 0, rows.Last(p.rows)+1-len(hint)
	if tabs := parts[0]; strings.Contains(hint[0].Text, "⇆") && rows.Indent(tabs[0].Text) == 1 {
		start = slices.IndexFunc(p.rows, func(row screen.Row) bool { return row.Text != "" }) + len(tabs)
		dialog.Asking = p.activeTab(tabs[0])
	}
	page := p.rows[min(start, end):end]
	if !strings.Contains(hint[0].Text, "↑") {
		answers, isReview := strings.CutPrefix(rows.Unwrap(rows.Texts(page), p.width), "Review")
		if !isReview {
			return nil
		}
		return &rpc.Question{
			Kind: rpc.QuestionReview, Text: "Review", Detail: strings.ReplaceAll(strings.TrimSpace(answers), "\n\n", "\n"),
			Options: []rpc.Option{{Label: "Submit", Takes: rpc.TakesChoice, Selected: true}},
		}
	}
	return p.list(dialog, page)
}

// clipped reads a page whose hint, and perhaps its last options, lie below the screen.
func (p *panel) clipped(dialog *aca.Dialog, first []screen.Row) *rpc.Question {
	if !p.atFoot || p.typing {
		return nil
	}
	page := p.rows
	if rows.Indent(first[0].Text) == 1 {
		page = page[slices.IndexFunc(page, func(row screen.Row) bool { return row.Text != "" })+len(first):]
		dialog.Asking = p.activeTab(first[0])
	}
	question := p.list(dialog, page)
	if question == nil || rows.Selected(question.Options) < 0 {
		return nil
	}
	dialog.More = question.Options[len(question.Options)-1].Takes != rpc.TakesText
	question.Cut = dialog.More
	return question
}

// list reads a question's text and its options.
func (p *panel) list(dialog *aca.Dialog, page []screen.Row) *rpc.Question {
	first := rows.Above(page, len(page)-1, func(row screen.Row) bool { return strings.HasPrefix(row.Text, "1. ") })
	if first < 0 {
		return nil
	}
	question := &rpc.Question{Kind: rpc.QuestionChoice, Text: rows.Unwrap(rows.Texts(page[:first]), p.width)}
	const several = "(select all that apply)"
	if text, multi := strings.CutSuffix(rows.Join(question.Text), several); multi {
		question.Kind, question.Text = rpc.QuestionMulti, strings.TrimSpace(text)
	}
	question.Options = p.options(page[first:], question.Kind == rpc.QuestionMulti)
	if last := &question.Options[len(question.Options)-1]; last.Label == customLabel {
		if p.typing {
			dialog.Focus, dialog.Field = focusField, strings.TrimPrefix(last.Description, customLabel)
		}
		last.Takes, last.Description = rpc.TakesText, ""
	}
	return question
}

// activeTab counts the gaps before the highlighted tab, which does not change with the width.
func (p *panel) activeTab(tabs screen.Row) string {
	for x := range tabs.Cells {
		if highlighted(tabs, x, p.rows[0]) {
			return strconv.Itoa(strings.Count(rows.Cut(tabs, 0, x).Text+" ", "  ") + min(x, 1))
		}
	}
	return ""
}

// options reads a list whose first row is option 1.
func (p *panel) options(list []screen.Row, multi bool) []rpc.Option {
	var options []rpc.Option
	var labelColour screen.Color
	for y, row := range list {
		number := strconv.Itoa(len(options)+1) + ". "
		if label, starts := strings.CutPrefix(row.Text, number); starts {
			option := rpc.Option{Label: strings.TrimSuffix(label, " ✓"), Takes: rpc.TakesChoice, Selected: highlighted(row, 0, p.rows[0])}
			if box, rest, ok := strings.Cut(label, "] "); ok && multi {
				option.Label, option.Takes, option.Ticked = rest, rpc.TakesTick, box == "[✓"
			}
			options, labelColour = append(options, option), rows.At(row, len(number)).FG
			continue
		}
		option := &options[len(options)-1]
		// A description is dimmer than its label.
		if option.Description == "" && option.Label != customLabel &&
			rows.At(row, rows.Indent(row.Text)).FG == labelColour && rows.Wraps(list[y-1].Text, row.Text, p.width-len(" ✓")) {
			option.Label = rows.Join(option.Label, row.Text)
		} else {
			option.Description = rows.Join(option.Description, row.Text)
		}
	}
	return options
}
