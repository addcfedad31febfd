package opencode

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

const (
	styleButtons = "buttons"
	// styleSaving is a permission while saveButton is selected.
	styleSaving = "saving"
	// tallestPermission is the height at which a permission's body starts to scroll.
	tallestPermission = 15
)

// permission reads a title, a body and a row of buttons. With a title that is not known, the kind is other.
func (p *panel) permission(dialog *aca.Dialog, parts [][]screen.Row) *rpc.Question {
	title, warns := strings.CutPrefix(parts[0][0].Text, warningSign)
	if title == noteTitle && p.typing {
		// A subagent's refusal, and each one in Kilo, asks for a note, which may stay empty.
		dialog.Focus, dialog.Field, dialog.NotePage = focusField, note(slices.Concat(parts[2:]...)), true
		return &rpc.Question{Kind: rpc.QuestionOther, Text: rows.Line(parts[1]), Options: []rpc.Option{
			{Label: rejectButton, Takes: rpc.TakesChoice, Selected: true, Note: true, Refuses: true},
		}}
	}
	body := after(p.rows)
	y := rows.Above(body, len(body)-1, func(row screen.Row) bool { return p.buttons(row) != nil })
	// Only hints follow the buttons.
	if y < 0 || len(rows.Paragraphs(body[y+1:])) > 1 {
		return nil
	}
	question := &rpc.Question{Kind: rpc.QuestionApproval, Text: title, Options: p.buttons(body[y])}
	if !warns && question.Options[0].Label != onceButton {
		question.Kind = rpc.QuestionOther
	}
	// Two blank rows always lie above the buttons.
	question.Cut = len(p.rows) >= tallestPermission && body[max(0, y-3)].Text != ""
	dialog.Style = styleButtons
	if selected := question.Options[rows.Selected(question.Options)]; selected.Label == saveButton {
		// The request is out of sight, so this is a question of its own, from which a step back leads to it.
		dialog.Style, question.Text = styleSaving, saveButton
		question.Options = []rpc.Option{selected, {Label: cancelButton, Takes: rpc.TakesChoice, Refuses: true}}
	}
	grants.Mark(question)
	p.describe(question, rows.Line(parts[0][1:]), rows.Texts(body[:y]))
	return question
}

// note reads a field that has its hint below it, or beside one of its rows.
func note(field []screen.Row) string {
	lines := rows.Texts(field)
	for i, line := range lines {
		lines[i], _, _ = strings.Cut(line, noteHint)
	}
	return rows.Join(lines...)
}

// describe adds what a permission is about. Under its title are an icon and the request, such as "→ Edit notes.txt".
func (p *panel) describe(question *rpc.Question, subtitle string, lines []string) {
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, scrollBar+" ")
	}
	question.Detail = strings.TrimPrefix(rows.Unwrap(lines, p.width), commandSign)
	icon, request, _ := strings.Cut(subtitle, " ")
	runs := slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, commandSign) })
	if icon == commandIcon && runs && request != shellRequest {
		// Kilo shows the model's own words for the command, which must not pass for another request.
		request = shellRequest + ": " + request
	}
	if request == "" && question.Text == permissionTitle {
		request = shellRequest // which OpenCode 2 leaves unsaid
	}
	if request == "" {
		return
	}
	if path, edits := strings.CutPrefix(request, editRequest); edits && question.Text != saveButton {
		question.Detail = path + "\n" + strings.Trim(strings.Join(lines, "\n"), "\n")
	}
	question.Text += ": " + request
	if question.Detail == "" && request == shellRequest {
		// The command is drawn a frame later, and must not be approved unseen.
		question.Options, question.Cut = nil, true
	}
}

// buttons reads the capitalised labels in a row, up to the hints that may share it. It returns none
// unless there are several and exactly one is selected.
func (p *panel) buttons(row screen.Row) []rpc.Option {
	if rows.Indent(row.Text) != 1 {
		return nil
	}
	var options []rpc.Option
	var firsts []screen.Cell
	for label := range strings.SplitSeq(row.Text, "  ") {
		if label = strings.TrimSpace(label); label == "" || label[0] < 'A' || label[0] > 'Z' {
			break
		}
		// The last button may touch the hints.
		if strings.HasPrefix(label, rejectButton) {
			label = rejectButton
		}
		options = append(options, rpc.Option{Label: label, Takes: rpc.TakesChoice, Refuses: label == rejectButton || label == cancelButton})
		firsts = append(firsts, rows.At(row, strings.Index(row.Text, label)))
	}
	// A theme may give every button a background. The selected one then has the bar's colour.
	plain := rows.At(p.rows[len(p.rows)-1], 0).BG
	selected := theOne(firsts, func(cell screen.Cell) bool { return cell.BG != plain })
	if selected < 0 {
		selected = theOne(firsts, func(cell screen.Cell) bool { return cell.BG == p.accent })
	}
	if selected < 0 || len(options) < 2 {
		return nil
	}
	options[selected].Selected = true
	return options
}
