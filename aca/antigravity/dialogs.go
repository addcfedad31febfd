package antigravity

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// The styles of dialog.
const (
	styleNumbered = "numbered"
	styleArrows   = "arrows"
	styleCard     = "card"
	styleSurvey   = "survey"
	styleReview   = "review"
)

func contains(part string) func(screen.Row) bool {
	return func(row screen.Row) bool { return strings.Contains(row.Text, part) }
}

// isHint matches the row of keys that ends a list.
func isHint(row screen.Row) bool {
	return strings.HasPrefix(strings.TrimSpace(row.Text), "↑/↓ Navigate")
}

func choices(labels ...string) []rpc.Option {
	options := make([]rpc.Option, len(labels))
	for i, label := range labels {
		options[i] = rpc.Option{Label: label, Takes: rpc.TakesChoice}
	}
	return options
}

// readWithoutBox reads the screens on which something has taken the box's place.
func readWithoutBox(shown []screen.Row) (r aca.Reading) {
	hint := rows.Above(shown, len(shown)-1, isHint)
	review := rows.Above(shown, len(shown)-1, func(row screen.Row) bool {
		return rows.Indent(row.Text) < 2 && strings.Contains(row.Text, "Action required (")
	})
	switch {
	case hint >= 0 && (readTrust(&r, shown[:hint]) || readNumbered(&r, shown[:hint])):
		if footer := slices.IndexFunc(shown[hint:], contains(footerInTurn)); footer >= 0 {
			_, right := splitSides(shown[hint+footer].Text)
			r.Model = model(right)
		}
	case review >= 0:
		r.Question = &rpc.Question{Kind: rpc.QuestionPlan, Text: "Action required", Options: choices("Approve", "Reject")}
		r.Question.Options[1].Refuses = true
		r.Dialog = aca.Dialog{Style: styleReview, Asking: shown[review].Text}
		r.Why = "an artifact is open for review"
	case readSurvey(&r, shown):
	case hint >= 0, slices.ContainsFunc(shown, contains("Keyboard: ")):
		r.Menu, r.Why = true, "a picker has taken the box's place"
	case slices.ContainsFunc(shown, contains("Signing in...")):
		r.Starting, r.Why = true, "the CLI is signing in"
	default:
		r.Why = "no box between two rules, and no list of options above a row of keys"
	}
	if r.Question != nil {
		grants.Mark(r.Question)
	}
	return r
}

// readTrust reads the one dialog that has no numbers. Dialog is all above the row of keys.
func readTrust(r *aca.Reading, dialog []screen.Row) bool {
	end := rows.Last(dialog)
	first := rows.Above(dialog, end, contains("Yes, I trust"))
	if first < 0 || end-first > 2 || strings.TrimLeft(dialog[first].Text, "> ")[0] != 'Y' {
		return false
	}
	q := rpc.Question{Kind: rpc.QuestionTrust}
	for _, row := range dialog[first : end+1] {
		if label, selected := strings.CutPrefix(strings.TrimSpace(row.Text), "> "); label != "" {
			q.Options = append(q.Options, rpc.Option{Label: label, Takes: rpc.TakesChoice, Selected: selected, Refuses: strings.HasPrefix(label, "No")})
		}
	}
	text := rows.Above(dialog, first, contains("Do you trust"))
	title := rows.Above(dialog, text, contains("Accessing workspace"))
	q.Text = rows.Join(rows.Texts(dialog[max(0, text):first])...)
	q.Cut = title < 0
	if !q.Cut && title < text {
		q.Detail = strings.Join(rows.Texts(dialog[title+1:text]), "")
	}
	r.Question, r.Dialog.Style, r.Why = &q, styleArrows, "the trust dialog's options are above a row of keys"
	return true
}

// readNumbered reads an approval or the model's question: a title, a rule, text and options.
func readNumbered(r *aca.Reading, dialog []screen.Row) bool {
	first := rows.Above(dialog, len(dialog)-1, func(row screen.Row) bool {
		return strings.HasPrefix(row.Text, "> 1. ") || strings.HasPrefix(row.Text, "  1. ")
	})
	if first < 0 || slices.ContainsFunc(dialog[first:], isRule) {
		return false
	}
	q := rpc.Question{Kind: rpc.QuestionOther, Options: numberedOptions(dialog[first:])}
	if rows.Selected(q.Options) < 0 {
		return false
	}
	rule := rows.Above(dialog, first, isRule)
	body := dialog[rule+1 : first]
	q.Cut = rule < 0 || slices.ContainsFunc(body, contains(" lines hidden)"))
	r.Question, r.Dialog.Style, r.Why = &q, styleNumbered, "numbered options are above a row of keys"

	counted := slices.IndexFunc(body, func(row screen.Row) bool { return strings.HasPrefix(row.Text, "Question ") })
	writeIn := &q.Options[len(q.Options)-1]
	if counted >= 0 || strings.HasPrefix(writeIn.Label, "Write-in") {
		q.Kind, q.Text = rpc.QuestionChoice, rows.Join(rows.Texts(body[max(0, counted):])...)
		if counter, text, ok := strings.Cut(q.Text, ": "); ok && counted >= 0 {
			r.Dialog.Asking, q.Text = counter, text
		}
		readCheckboxes(&q)
		if strings.HasPrefix(writeIn.Label, "Write-in") {
			writeIn.Takes = rpc.TakesText
		}
		return true
	}
	if last := rows.Last(body); last >= 0 {
		q.Text = rows.Join(body[last].Text)
		detail := strings.TrimSpace(strings.Join(rows.Texts(body[:last]), "\n"))
		q.Detail = strings.TrimSpace(strings.TrimPrefix(detail, "Requesting permission for:"))
	}
	if strings.HasPrefix(q.Options[0].Label, "Yes") {
		q.Kind = rpc.QuestionApproval
		for i, option := range q.Options {
			q.Options[i].Refuses = strings.HasPrefix(option.Label, "No")
		}
	}
	return true
}

// numberedOptions joins each label with the rows that it wraps onto, which start in column 0.
func numberedOptions(list []screen.Row) []rpc.Option {
	var options []rpc.Option
	for _, row := range list {
		option, ok := rows.ParseNumbered(row.Text, ">")
		if ok && option.Number == len(options)+1 && (option.Selected || rows.Indent(row.Text) > 0) {
			options = append(options, rpc.Option{Label: option.Label, Takes: rpc.TakesChoice, Selected: option.Selected})
		} else if last := len(options) - 1; last >= 0 {
			options[last].Label = rows.Join(options[last].Label, row.Text)
		}
	}
	return options
}

func readCheckboxes(q *rpc.Question) {
	for i, option := range q.Options {
		if ticked := strings.HasPrefix(option.Label, "[x] "); ticked || strings.HasPrefix(option.Label, "[ ] ") {
			q.Kind = rpc.QuestionMulti
			q.Options[i] = rpc.Option{Label: option.Label[len("[x] "):], Takes: rpc.TakesTick, Selected: option.Selected, Ticked: ticked}
		}
	}
}

// readBesideBox finds the questions that leave the box and the footer looking idle.
func readBesideBox(r *aca.Reading, above, panel []screen.Row) {
	var card []string
	for y := rows.Last(above); y >= 0 && strings.HasPrefix(above[y].Text, " ┃"); y-- {
		if text := rows.Join(strings.TrimPrefix(above[y].Text, " ┃")); strings.Trim(text, "─") != "" {
			card = slices.Insert(card, 0, text)
		}
	}
	keys := slices.IndexFunc(card, func(text string) bool { return strings.Contains(text, "ctrl+k") })
	switch {
	case keys >= 0:
		q := rpc.Question{Kind: rpc.QuestionOther, Options: choices("Open the question"), Cut: true}
		if strings.Contains(rows.Join(card[keys:]...), "ctrl+k approve") {
			q.Kind, q.Options = rpc.QuestionApproval, choices("Approve")
		}
		q.Text, _, _ = strings.Cut(rows.Join(card...), " ctrl+k")
		r.Question, r.Dialog.Style, r.Why = &q, styleCard, "a subagent's card is above the box"
	case slices.ContainsFunc(panel, contains(" Blocked")):
		r.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: "A subagent is blocked", Options: choices(), Cut: true}
		r.Why = "the panel under the box shows a blocked subagent"
	case !readSurvey(r, above):
		return
	}
	if r.Text != "" {
		r.Question.HeldBy = rpc.HoldDraft
	}
}

// readSurvey reads the request for a rating, which would take a digit that starts a message.
func readSurvey(r *aca.Reading, shown []screen.Row) bool {
	const surveyRows = 8
	near := shown[max(0, len(shown)-surveyRows):]
	start := rows.Above(near, len(near)-1, contains("How's the CLI experience"))
	if start < 0 {
		return false
	}
	text, ratings, ok := strings.Cut(rows.Join(rows.Texts(near[start:])...), " [1] ")
	if !ok || !strings.Contains(ratings, "[0] Skip") {
		return false
	}
	r.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: text, Options: choices("Good", "Fine", "Bad", "Skip")}
	r.Dialog.Style, r.Why = styleSurvey, "a survey takes the digits"
	return true
}
