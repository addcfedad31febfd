package cursor

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// readFrame reads the dialogs that are drawn in a frame. An answered one stays on the
// screen, so only a frame with nothing below it is live.
func readFrame(shown []screen.Row) (aca.Reading, bool) {
	inside, cut, ok := frameAtEnd(shown)
	if !ok {
		return aca.Reading{}, false
	}
	for _, readDialog := range []func([]screen.Row) (aca.Reading, bool){readPlan, readForm, readTrust} {
		if reading, ok := readDialog(inside); ok {
			reading.Question.Cut = cut
			return reading, true
		}
	}
	var unknown aca.Reading
	unknown.Why = "the screen ends in a frame that holds no open question"
	return unknown, true
}

// frameAtEnd returns the inside of the frame that the rows end in, and whether its top is out of sight.
func frameAtEnd(shown []screen.Row) (inside []screen.Row, cut, ok bool) {
	y := len(shown) - 1
	if y < 0 || !startsWith("└─", "╰─")(shown[y]) {
		return nil, false, false
	}
	for y--; y >= 0; y-- {
		row, framed := rows.Unframe(shown[y])
		if !framed {
			break
		}
		inside = append(inside, row)
	}
	slices.Reverse(inside)
	return inside, y < 0, true
}

// readTrust reads options such as "▶ [a] Trust this workspace".
func readTrust(inside []screen.Row) (aca.Reading, bool) {
	q := rpc.Question{Kind: rpc.QuestionTrust}
	var before []screen.Row
	for _, row := range inside {
		text, selected := strings.CutPrefix(strings.TrimSpace(row.Text), "▶ ")
		last := len(q.Options) - 1
		if last >= 0 && strings.HasPrefix(text, "Use arrow") {
			break
		}
		switch key, label, keyed := strings.Cut(text, "] "); {
		case keyed && len(key) == 2 && key[0] == '[':
			q.Options = append(q.Options, rpc.Option{Label: label, Takes: rpc.TakesChoice, Selected: selected, Refuses: key == "[q"})
		case last < 0:
			before = append(before, row)
		default:
			q.Options[last].Label = rows.Join(q.Options[last].Label, text)
		}
	}
	if rows.Selected(q.Options) < 0 {
		return aca.Reading{}, false
	}
	path := slices.IndexFunc(before, startsWith("/", "~"))
	if path < 0 {
		path = len(before)
	}
	q.Text = rows.Join(rows.Texts(before[:path])...)
	for _, row := range before[path:] {
		q.Detail += strings.TrimSpace(row.Text)
	}
	if !strings.Contains(strings.ToLower(q.Text), "trust") {
		q.Kind = rpc.QuestionOther
	}
	return asking(q, aca.Dialog{Style: styleList}, "a frame with a selected, lettered option ends the screen")
}

func readPlan(inside []screen.Row) (aca.Reading, bool) {
	heading := rows.Above(inside, len(inside)-1, startsWith("Ready to build?"))
	if heading < 0 {
		return aca.Reading{}, false
	}
	q := rpc.Question{Kind: rpc.QuestionPlan, Text: rows.Join(inside[heading].Text), Detail: paragraphs(inside[:heading])}
	for _, row := range inside[heading+1:] {
		last := len(q.Options) - 1
		if option, ok := rows.ParseNumbered(row.Text, "→"); ok {
			refuses := strings.HasPrefix(option.Label, "No")
			q.Options = append(q.Options, rpc.Option{Label: option.Label, Takes: rpc.TakesChoice, Selected: option.Selected, Refuses: refuses})
		} else if last >= 0 && !strings.HasSuffix(q.Options[last].Label, ")") {
			q.Options[last].Label = rows.Join(q.Options[last].Label, row.Text)
		}
	}
	if rows.Selected(q.Options) < 0 {
		return aca.Reading{}, false
	}
	return asking(q, aca.Dialog{Style: styleList}, "a frame with a plan and its options ends the screen")
}

// otherLabel stays the last option's label while a person types in its place.
const otherLabel = "Other: (type to answer)"

// readForm reads the model's own questions, which have checkboxes even for a single choice.
func readForm(inside []screen.Row) (aca.Reading, bool) {
	hint := rows.Above(inside, len(inside)-1, startsWith("↑/↓"))
	first := slices.IndexFunc(inside, startsWith("[ ] ", "[x] ", "› [ ] ", "› [x] "))
	if first < 0 || hint < first {
		return aca.Reading{}, false
	}
	q := rpc.Question{Kind: rpc.QuestionChoice}
	dialog := aca.Dialog{Style: styleForm}
	counter := rows.Above(inside, first, func(row screen.Row) bool {
		words := strings.Fields(row.Text)
		return len(words) == 4 && words[0] == "Question" && words[2] == "of"
	})
	if counter >= 0 {
		dialog.Asking = rows.Join(inside[counter].Text)
		q.Detail = rows.Join(rows.Texts(inside[:counter])...)
	}
	q.Text = rows.Join(rows.Texts(inside[counter+1 : first])...)
	if numbered, ok := rows.ParseNumbered(q.Text, ""); ok {
		q.Text = numbered.Label
	}
	takes := rpc.TakesChoice
	// A narrow frame may break the suffix at its hyphen.
	if text, multi := strings.CutSuffix(strings.Replace(q.Text, "(multi- ", "(multi-", 1), " (multi-select)"); multi {
		q.Kind, q.Text, takes = rpc.QuestionMulti, text, rpc.TakesTick
	}

	for _, row := range inside[first:hint] {
		text, selected := strings.CutPrefix(strings.TrimSpace(row.Text), "› ")
		if ticked := strings.HasPrefix(text, "[x] "); ticked || strings.HasPrefix(text, "[ ] ") {
			q.Options = append(q.Options, rpc.Option{Label: text[len("[x] "):], Takes: takes, Selected: selected, Ticked: ticked})
		} else if last := len(q.Options) - 1; last >= 0 {
			q.Options[last].Label = rows.Join(q.Options[last].Label, text)
		}
	}
	if rows.Selected(q.Options) < 0 {
		return aca.Reading{}, false
	}
	other := &q.Options[len(q.Options)-1]
	if typed, ok := strings.CutPrefix(other.Label, "Other:"); ok {
		if other.Label != otherLabel {
			dialog.Field = strings.TrimSpace(typed)
		}
		other.Label, other.Takes = otherLabel, rpc.TakesText
	}
	return asking(q, dialog, "a frame with checkboxes ends the screen")
}
