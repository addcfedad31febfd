package cursor

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// The styles of dialog.
const (
	styleList    = "list"
	styleForm    = "form"
	styleRefusal = "refusal"
)

func asking(q rpc.Question, dialog aca.Dialog, why string) (aca.Reading, bool) {
	grants.Mark(&q)
	return aca.Reading{Screen: state.Screen{Question: &q, Why: why}, Dialog: dialog}, true
}

// readApproval reads the list that takes the place of the box and the footer. Its heading
// is indented less than any reply or draft, which therefore cannot pass for one.
func readApproval(shown []screen.Row) (aca.Reading, bool) {
	isHeading := func(row screen.Row) bool { return row.Text != "" && rows.Indent(row.Text) < markColumn }
	end := rows.Above(shown, len(shown)-1, isHeading) + 1
	options := approvalOptions(shown[end:])
	heading := rows.Above(shown, end-1, func(row screen.Row) bool {
		return isHeading(row) && (strings.HasSuffix(row.Text, "?") || strings.Contains(row.Text, "(y/n"))
	})
	if heading < 0 || len(options) < 2 || rows.Selected(options) < 0 {
		return aca.Reading{}, false
	}
	rule := rows.Above(shown, end-1, startsWith("────"))
	heading = max(heading, rule)
	start := heading
	for start-1 > rule && isHeading(shown[start-1]) && !startsWith("$ ")(shown[start-1]) {
		start--
	}
	q := rpc.Question{Kind: rpc.QuestionApproval, Options: options, Cut: rule < 0}
	q.Text = rows.Join(rows.Texts(shown[start : heading+1])...)
	q.Detail = paragraphs(shown[min(rule+1, start):start])
	return asking(q, aca.Dialog{Style: styleList}, "a list of options with their keys ends the screen")
}

// approvalOptions returns nothing unless every option ends in its key, in brackets.
func approvalOptions(list []screen.Row) []rpc.Option {
	var options []rpc.Option
	for _, row := range list {
		label, selected := strings.CutPrefix(strings.TrimSpace(row.Text), "→ ")
		switch last := len(options) - 1; {
		case label == "":
		case selected || rows.Indent(row.Text) > markColumn && (last < 0 || strings.HasSuffix(options[last].Label, ")")):
			options = append(options, rpc.Option{Label: label, Takes: rpc.TakesChoice, Selected: selected})
		case last >= 0:
			options[last].Label = rows.Join(options[last].Label, label)
		}
	}
	for i, option := range options {
		if !strings.HasSuffix(option.Label, ")") {
			return nil
		}
		key := option.Label[strings.LastIndexByte(option.Label, '(')+1 : len(option.Label)-1]
		options[i].Refuses = key == "n" || strings.HasPrefix(key, "esc")
	}
	return options
}

// readRefusal reads the second step of a refusal: the command in a frame, over a box
// with no footer. The box says how to stop the turn, yet it waits for a person.
func readRefusal(b box) (aca.Reading, bool) {
	inside, _, framed := frameAtEnd(b.above)
	prompts := b.empty && strings.HasPrefix(rows.Join(b.text), refusalPrompt)
	queue := slices.ContainsFunc(inside, startsWith("○ "))
	if !prompts && (b.empty || !framed || queue || len(b.below) > 0) {
		return aca.Reading{}, false
	}
	q := rpc.Question{Kind: rpc.QuestionOther, Text: refusalPrompt, Detail: paragraphs(inside), Options: []rpc.Option{
		{Label: "Skip", Takes: rpc.TakesChoice, Refuses: true},
		{Label: refusalPrompt, Takes: rpc.TakesText},
	}}
	dialog := aca.Dialog{Style: styleRefusal}
	if !b.empty {
		dialog.Field = b.text
	}
	return asking(q, dialog, "the box asks what to do instead of a refused call")
}

// paragraphs returns the rows' text, less the margin of one column that dialogs have.
func paragraphs(part []screen.Row) string {
	lines := rows.Texts(part)
	for y, line := range lines {
		lines[y] = strings.TrimPrefix(line, " ")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}
