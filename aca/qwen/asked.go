package qwen

import (
	"slices"
	"strings"
	"unicode/utf8"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// focusField is the Dialog.Focus of the last option's text field.
const focusField = "field"

// choice is the first row of one of the model's options, such as "❯ [✓] 2. Lint".
type choice struct {
	rpc.Option
	number, column int
}

func parseChoice(text string) (c choice, ok bool) {
	// In a narrow window the text field takes the space before its sign.
	text = squeezedField().ReplaceAllString(text, "$1 >")
	mark, size := utf8.DecodeRuneInString(text)
	rest, spaced := strings.CutPrefix(text[size:], " ")
	selected := strings.ContainsRune(questionPointers, mark)
	if !spaced || !selected && mark != ' ' {
		return c, false
	}
	c.Takes, c.Selected, c.Ticked, c.column = rpc.TakesChoice, selected, strings.HasPrefix(rest, ticked), 2
	if c.Ticked || strings.HasPrefix(rest, unticked) {
		_, rest, _ = strings.Cut(rest, "] ")
		c.Takes, c.column = rpc.TakesTick, c.column+len(unticked)
	}
	numbered, ok := rows.ParseNumbered(rest, "")
	c.Label, c.number, c.column = numbered.Label, numbered.Number, c.column+numbered.Column
	return c, ok && rows.Indent(rest) == 0
}

func isKeysHint(row screen.Row) bool { return strings.HasPrefix(row.Text, keysHint) }

// readAsked reads a page of the model's questions: a title or tabs, the question, the options and a hint.
func readAsked(dialog *aca.Dialog, page []screen.Row, width int, whole bool) *rpc.Question {
	hint := rows.Above(page, len(page)-1, isKeysHint)
	first := rows.Above(page, hint-1, func(row screen.Row) bool {
		c, ok := parseChoice(row.Text)
		return ok && c.number == 1
	})
	if first < 0 {
		return nil
	}
	options, lastRow := readChoices(page[first:hint], width)
	if len(options) < 2 || rows.Selected(options) < 0 {
		return nil
	}
	above, title := page[:first], ""
	if parts := rows.Paragraphs(above); whole && len(parts) > 1 {
		title = rows.Line(parts[0])
		above = above[slices.IndexFunc(above, func(row screen.Row) bool { return row.Text != "" })+len(parts[0]):]
	}
	q := &rpc.Question{Kind: rpc.QuestionChoice, Text: rows.Unwrap(rows.Texts(above), width), Options: options, Cut: !whole}
	// The review alone has two options, no text field and no key to cancel.
	if !strings.Contains(rows.Line(page[hint:]), "Esc") && len(options) == 2 {
		at := strings.LastIndexByte(q.Text, '\n') + 1
		q.Kind, q.Text, q.Detail, options[1].Refuses = rpc.QuestionReview, q.Text[at:], strings.TrimSpace(q.Text[:at]), true
		return q
	}
	if tabsBefore, _, tabbed := strings.Cut(title, tabSign); tabbed {
		dialog.Asking = aca.Squeeze(strings.ReplaceAll(tabsBefore, answered, ""))
	}
	if options[0].Takes == rpc.TakesTick {
		q.Kind = rpc.QuestionMulti
	}
	readField(dialog, &options[len(options)-1], page[first+lastRow])
	return q
}

// readChoices also returns the row of the last option.
func readChoices(list []screen.Row, width int) (options []rpc.Option, lastRow int) {
	column := 0
	for y, row := range list {
		if c, ok := parseChoice(row.Text); ok && c.number == len(options)+1 {
			options, column, lastRow = append(options, c.Option), c.column, y
			continue
		}
		// A label wraps to the edge, and a description stands below the label's start.
		if option := &options[len(options)-1]; rows.Indent(row.Text) < column && option.Description == "" && rows.Wraps(list[y-1].Text, row.Text, width) {
			option.Label = rows.Join(option.Label, row.Text)
		} else {
			option.Description = rows.Join(option.Description, row.Text)
		}
	}
	for i := range options {
		// A tick marks the answer that was given on this page.
		options[i].Label = strings.TrimSuffix(options[i].Label, answered)
	}
	return options, lastRow
}

// readField reads the last option, which is a text field whose text stands in the label's place.
func readField(dialog *aca.Dialog, option *rpc.Option, row screen.Row) {
	if option.Selected {
		dialog.Focus = focusField
		sign := slices.IndexFunc(row.Cells, func(cell screen.Cell) bool { return string(cell.Rune) == fieldSign })
		// Typed text has the terminal's own colour. The first letter may be under the cursor, which blinks.
		text := rows.Join(strings.TrimPrefix(option.Label, fieldSign), option.Description)
		if text != customLabel && rows.At(row, sign+4).FG == 0 {
			dialog.Field = text
		}
	}
	option.Label, option.Description, option.Takes = customLabel, "", rpc.TakesText
}
