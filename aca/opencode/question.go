package opencode

import (
	"slices"
	"strconv"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// question reads a page of the question tool: OpenCode 2's title, tabs if there are several pages,
// the text, options and a hint. The hint, and perhaps the last options, may lie below the screen.
func (p *panel) question(dialog *aca.Dialog, parts [][]screen.Row) *rpc.Question {
	page, hint := p.rows, parts[len(parts)-1]
	hints := rows.Line(hint)
	_, listed := rows.ParseNumbered(hint[0].Text, "")
	clipped := listed || !strings.Contains(hints, escapeHint)
	if clipped && (!p.atFoot || p.typing) {
		return nil
	}
	if !clipped {
		page = page[:rows.Last(page)+1-len(hint)]
	}
	titled := rows.Line(parts[0]) == formTitle && len(parts) > 3
	if titled {
		page, parts = after(page), parts[1:]
	}
	if tabs := parts[0][0]; rows.Indent(tabs.Text) == 1 && (clipped || strings.Contains(hints, tabsHint)) || titled && strings.Contains(hints, tabsHint) {
		page, dialog.Asking = after(page), p.activeTab(tabs)
	}
	if !clipped && !p.typing && strings.Contains(hints, tabsHint) && !strings.Contains(hints, listHint) {
		return p.review(page, titled)
	}
	question := p.list(page, rows.At(hint[len(hint)-1], len([]rune(hint[len(hint)-1].Text))-1).FG)
	if question == nil {
		return nil
	}
	p.markCustom(dialog, &question.Options[len(question.Options)-1], titled && !clipped)
	dialog.More = clipped && question.Options[len(question.Options)-1].Takes != rpc.TakesText
	question.Cut = dialog.More
	return question
}

// review reads the last page, which only OpenCode 1 gives a heading.
func (p *panel) review(page []screen.Row, titled bool) *rpc.Question {
	answers, headed := strings.CutPrefix(rows.Unwrap(rows.Texts(page), p.width), reviewTitle+"\n")
	if !headed && !titled {
		return nil
	}
	return &rpc.Question{
		Kind: rpc.QuestionReview, Text: reviewTitle, Detail: strings.ReplaceAll(strings.TrimSpace(answers), "\n\n", "\n"),
		Options: []rpc.Option{{Label: submitLabel, Takes: rpc.TakesChoice, Selected: true}},
	}
}

// list reads a question's text and its options, of which one must be selected.
func (p *panel) list(page []screen.Row, muted screen.Color) *rpc.Question {
	first := rows.Above(page, len(page)-1, func(row screen.Row) bool { return strings.HasPrefix(row.Text, "1. ") })
	if first < 0 {
		return nil
	}
	question := &rpc.Question{Kind: rpc.QuestionChoice, Text: rows.Unwrap(rows.Texts(page[:first]), p.width)}
	if text, noted := strings.CutSuffix(rows.Join(question.Text), multiNote); noted {
		question.Text = strings.TrimSpace(text)
	}
	options, numbers := p.options(page[first:])
	selected := p.selected(numbers, muted)
	if selected < 0 {
		return nil
	}
	options[selected].Selected, question.Options = true, options
	if !slices.ContainsFunc(options, func(o rpc.Option) bool { return !hasBox(o) }) {
		question.Kind = rpc.QuestionMulti
		for i, option := range options {
			box, label, _ := strings.Cut(option.Label+" ", "] ")
			options[i].Label, options[i].Takes, options[i].Ticked = strings.TrimSpace(label), rpc.TakesTick, box+"] " == ticked
		}
	}
	return question
}

func hasBox(option rpc.Option) bool {
	return strings.HasPrefix(option.Label+" ", ticked) || strings.HasPrefix(option.Label+" ", unticked)
}

// selected finds the option whose number stands out: by its background, or in OpenCode 2 and in a
// transparent theme by its colour. Between two, the one that is not as muted as the hint wins.
func (p *panel) selected(numbers []screen.Cell, muted screen.Color) int {
	if i := theOne(numbers, func(cell screen.Cell) bool { return cell.BG != rows.At(p.rows[0], 0).BG }); i >= 0 {
		return i
	}
	if len(numbers) > 2 {
		if muted = numbers[2].FG; numbers[0].FG == numbers[1].FG {
			muted = numbers[0].FG
		}
	}
	return theOne(numbers, func(cell screen.Cell) bool { return cell.FG != muted })
}

// markCustom finds the option that takes text. OpenCode 1 shows that text below the label, and OpenCode 2 in its place.
func (p *panel) markCustom(dialog *aca.Dialog, last *rpc.Option, inPlace bool) {
	if last.Label != customLabel && !inPlace {
		return
	}
	if p.typing && last.Selected {
		text := last.Description
		if last.Label != customLabel {
			text = rows.Join(last.Label, text)
		}
		dialog.Focus, dialog.Field = focusField, strings.TrimPrefix(text, customLabel)
	}
	last.Label, last.Takes, last.Description = customLabel, rpc.TakesText, ""
}

// activeTab counts the gaps before the highlighted or bold tab, which does not change with the width.
func (p *panel) activeTab(tabs screen.Row) string {
	for x, cell := range tabs.Cells {
		if cell.BG != rows.At(p.rows[0], 0).BG || cell.Is(screen.Bold) && cell.Rune != ' ' {
			return strconv.Itoa(strings.Count(rows.Cut(tabs, 0, x).Text+" ", "  ") + min(x, 1))
		}
	}
	return ""
}

// options reads a list whose first row is option 1. It also returns the first cell of each number.
func (p *panel) options(list []screen.Row) (options []rpc.Option, numbers []screen.Cell) {
	var labelStart screen.Cell
	for y, row := range list {
		if label, starts := strings.CutPrefix(row.Text+" ", strconv.Itoa(len(options)+1)+". "); starts {
			label = strings.TrimSuffix(strings.TrimSpace(label), pickedSign)
			options, numbers = append(options, rpc.Option{Label: label, Takes: rpc.TakesChoice}), append(numbers, rows.At(row, 0))
			x := strings.IndexByte(row.Text, '.') + 2
			if hasBox(options[len(options)-1]) {
				x += len(unticked)
			}
			labelStart = rows.At(row, x)
			continue
		}
		option := &options[len(options)-1]
		// A description is dimmer than its label, or in Kilo only lacks the selection's background.
		start := rows.At(row, rows.Indent(row.Text))
		if option.Description == "" && !strings.HasSuffix(option.Label, customLabel) &&
			start.FG == labelStart.FG && start.BG == labelStart.BG && rows.Wraps(list[y-1].Text, row.Text, p.width-len(pickedSign)) {
			option.Label = rows.Join(option.Label, row.Text)
		} else {
			option.Description = rows.Join(option.Description, row.Text)
		}
	}
	return options, numbers
}
