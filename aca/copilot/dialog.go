package copilot

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

const (
	styleList = "list"
	// The last option may be a text field, which shows its label until it has text.
	fieldHint    = "(Esc to stop)"
	refusalLabel = "No, and tell Copilot what to do differently"
	suggestLabel = "Suggest changes"
	acceptLabel  = "Accept plan and continue in Interactive execution mode (Manual Approval for this session; future defaults unchanged)"
	recommended  = " (recommended)"
	planTitle    = "Plan Ready for Review"
)

func grants() rows.Grants {
	return rows.Grants{
		{Label: "Yes", Grant: rpc.GrantOnce},
		{Label: "Approve once", Grant: rpc.GrantOnce},
		{Label: "Yes, and disable the sandbox*", Grant: rpc.GrantMode},
		{Label: "Yes, and remember this folder for future sessions", Grant: rpc.GrantAlways},
		{Label: "Yes, * permanently", Grant: rpc.GrantAlways},
		{Label: "Yes, * this session", Grant: rpc.GrantSession},
		{Label: "Yes, * the running session", Grant: rpc.GrantSession},
		{Label: "Yes, * the rest of the session", Grant: rpc.GrantSession},
		{Label: "Yes, and don't ask again*", Grant: rpc.GrantAlways},
		{Label: "Yes, and always*", Grant: rpc.GrantAlways},
		{Label: acceptLabel, Grant: rpc.GrantOnce},
		{Label: acceptLabel + recommended, Grant: rpc.GrantOnce},
		{Label: "Accept plan and build on default permissions", Grant: rpc.GrantOnce},
		{Label: "Accept plan and build on default permissions" + recommended, Grant: rpc.GrantOnce},
		{Label: "Accept plan and *", Grant: rpc.GrantMode},
	}
}

// readDialog reads the frame at the bottom of the screen: a title, a body, a question, numbered options and hints.
func readDialog(p pane, r *aca.Reading) bool {
	last := len(p.rows) - 1
	closed := rows.At(p.rows[last], 0).Rune == '╰' && p.isEdge(last, 1, '─')
	if !closed {
		// A field that grows pushes the frame's end out of sight.
		if _, framed := rows.Unframe(p.rows[last]); !framed || rows.Indent(p.rows[last].Text) > 0 {
			return false
		}
		last++
	}
	top := rows.Above(p.rows, last-1, func(row screen.Row) bool { return rows.At(row, 0).Rune == '╭' })
	whole, width := top >= 0, p.width-4
	framed := slices.DeleteFunc(slices.Clone(p.rows[top+1:last]), func(row screen.Row) bool { return rows.At(row, 0).Rune != '│' })
	inside := rows.Columns(framed, 2, 2+width)
	title := ""
	if rule := slices.IndexFunc(inside, func(row screen.Row) bool { return rows.IsRule(row, '─') }); whole && rule > 0 {
		title, inside = rows.Line(inside[:rule]), inside[rule+1:]
	}
	start, options := findOptions(inside)
	if !closed && (options == nil || !options[len(options)-1].Selected) {
		return false
	}
	if options == nil {
		r.Menu = whole && title == "" && !strings.Contains(rows.Line(inside), "?")
		r.Why = "the frame at the bottom has no numbered options"
		return true
	}
	q := &rpc.Question{Options: options, Cut: !whole || !closed}
	body := inside[:rows.Last(inside[:start])+1]
	asking := rows.Above(body, len(body)-1, func(row screen.Row) bool { return row.Text == "" }) + 1
	if q.Kind = kindOf(title, options); q.Kind != rpc.QuestionPlan && strings.HasSuffix(rows.Line(body[asking:]), "?") {
		q.Text, body = joinWrapped(body[asking:], width), body[:asking]
	} else if q.Text = title; whole && title == "" && len(body) > 0 {
		q.Text, body = body[0].Text, body[1:]
	}
	if q.Kind == rpc.QuestionPlan {
		q.Text = planTitle
	}
	if strings.HasPrefix(q.Text, "Do you trust") {
		q.Kind = rpc.QuestionTrust
	}
	q.Detail = detailOf(body, width)
	r.Dialog.Style, r.Dialog.Field = styleList, markOptions(q)
	r.Question, r.Why = q, "a frame with numbered options is at the bottom"
	return true
}

// findOptions reads the last or the last but one paragraph, since a plan above may be numbered too.
func findOptions(inside []screen.Row) (start int, options []rpc.Option) {
	end := rows.Last(inside)
	for range 2 {
		if end < 0 {
			break
		}
		start = rows.Above(inside, end, func(row screen.Row) bool { return row.Text == "" }) + 1
		if options = numbered(inside[start : end+1]); options != nil {
			return start, options
		}
		end = rows.Last(inside[:start])
	}
	return 0, nil
}

// numbered goes by the numbers alone: an option that wraps is drawn further left, and so is its rest.
func numbered(list []screen.Row) (options []rpc.Option) {
	var label []string
	for _, row := range list {
		marked := strings.TrimLeft(row.Text, " ")
		text := strings.TrimLeft(marked, pointers)
		selected := text != marked
		text, starts := strings.CutPrefix(strings.TrimLeft(text, " "), strconv.Itoa(len(options)+1))
		// A field with much text leaves its number no room for a dot or a space, and its rows may start with anything.
		inField := len(label) > 0 && options[len(options)-1].Selected && strings.Contains(label[0], "(Esc t")
		if starts && !inField && (selected || strings.HasPrefix(text, ". ")) {
			options, label = append(options, rpc.Option{Takes: rpc.TakesChoice, Selected: selected}), []string{strings.TrimPrefix(text, ".")}
		} else if len(options) == 0 {
			return nil
		} else {
			label = append(label, row.Text)
		}
		options[len(options)-1].Label = joinLabel(label)
	}
	if len(options) < 2 || rows.Selected(options) < 0 {
		return nil
	}
	return options
}

// joinLabel puts the hint of a field back together. While the field has the keys, each wraps in a column of its own.
func joinLabel(lines []string) string {
	words, hint := slices.Clone(lines), fieldHint
	for i, line := range words {
		for n := len(hint); n > 0; n-- {
			if rest, ends := strings.CutSuffix(line, hint[:n]); ends {
				words[i], hint = rest, strings.TrimLeft(hint[n:], " ")
				break
			}
		}
	}
	if hint != "" {
		return rows.Join(lines...)
	}
	return rows.Join(append(words, fieldHint)...)
}

func kindOf(title string, options []rpc.Option) rpc.QuestionKind {
	last := options[len(options)-1].Label
	switch {
	case title == planTitle || strings.HasPrefix(options[0].Label, "Accept plan") || strings.HasPrefix(options[1].Label, "Accept plan"):
		return rpc.QuestionPlan
	case strings.HasSuffix(last, fieldHint) || last == "No (Esc)":
		return rpc.QuestionApproval
	}
	return rpc.QuestionOther
}

// markOptions says what each option does, and returns the text in the last one's field.
func markOptions(q *rpc.Question) (field string) {
	last := &q.Options[len(q.Options)-1]
	words, isField := strings.CutSuffix(last.Label, fieldHint)
	words = strings.TrimSpace(words)
	switch {
	case q.Kind == rpc.QuestionPlan && (last.Selected || words == suggestLabel):
		field = strings.TrimPrefix(words, suggestLabel)
		last.Label, last.Takes, last.Refuses = suggestLabel, rpc.TakesText, true
	case isField && strings.HasPrefix(words, "No, and tell Copilot"):
		last.Label, last.Note, last.Refuses = words, true, true
	case isField:
		field = words
		last.Label, last.Note, last.Refuses = refusalLabel, true, true
	case words == "No (Esc)":
		last.Label, last.Refuses = "No", true
	}
	for i, option := range q.Options {
		if q.Kind == rpc.QuestionPlan && strings.HasPrefix(option.Label, "Exit ") {
			q.Options[i].Refuses = true
		}
	}
	grants().Mark(q)
	if q.Kind == rpc.QuestionTrust && q.Options[0].Grants == rpc.GrantOnce {
		q.Options[0].Grants = rpc.GrantSession
	}
	return field
}

// detailOf takes a command or a path out of its inner frame.
func detailOf(body []screen.Row, width int) string {
	var lines, framed []string
	for _, row := range body {
		switch rows.At(row, 0).Rune {
		case '╭':
		case '│':
			framed = append(framed, rows.Cut(row, 2, width-2).Text)
		case '╰':
			lines, framed = append(lines, rows.Unwrap(framed, width-4)), nil
		default:
			lines = append(lines, strings.TrimRight(strings.ReplaceAll(row.Text, "\u00a0", " "), " "))
		}
	}
	return strings.Trim(strings.Join(append(lines, framed...), "\n"), "\n")
}

// joinWrapped makes one line of a sentence in which a path may be broken after a slash, or anywhere in a full row.
func joinWrapped(sentence []screen.Row, width int) string {
	var text strings.Builder
	for _, row := range sentence {
		text.WriteString(row.Text)
		if !strings.HasSuffix(row.Text, "/") && (utf8.RuneCountInString(row.Text) < width || strings.Contains(row.Text, " ")) {
			text.WriteByte(' ')
		}
	}
	return rows.Join(text.String())
}
