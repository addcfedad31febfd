package qwen

import (
	"slices"
	"strings"
	"unicode"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

const (
	// dialogColumn is where the pointer of a tool's dialog stands, and subagentColumn that of a subagent's.
	dialogColumn, subagentColumn = 3, 5
	// overhang is how much wider than its dialog a command is wrapped.
	overhang = 2
)

// readDialog reads a screen without the box, and reports whether it knows it.
func readDialog(r *aca.Reading, all []screen.Row) bool {
	if !readFrame(r, all) && !readCall(r, all) {
		return false
	}
	if r.Question != nil {
		grants.Mark(r.Question)
		r.Why = "a dialog stands in the place of the input box"
	}
	return true
}

// readFrame reads the frame at the bottom of the screen. One with a list that is neither the trust
// dialog nor a picker is left to be read by its shape.
func readFrame(r *aca.Reading, all []screen.Row) bool {
	framed := func(row screen.Row) bool {
		left := rows.Indent(row.Text)
		return left <= dialogColumn && strings.ContainsRune(frameSigns, rows.At(row, left).Rune)
	}
	end := rows.Last(all) + 1
	if y := rows.Above(all, end-1, framed); y >= 0 && strings.HasPrefix(rows.Line(all[y+1:]), restarting) {
		// The answered dialog is still drawn, and must not be read by its shape.
		r.Starting, r.Menu, r.Why = true, true, "Qwen Code is restarting"
		return true
	}
	if end == 0 || !framed(all[end-1]) {
		return false
	}
	start := 1 + rows.Above(all, end-1, func(row screen.Row) bool { return !framed(row) })
	inside := slices.Clone(all[start:end])
	for y, row := range inside {
		inside[y] = rows.Cut(row, rows.Indent(row.Text)+2, len(row.Cells))
	}
	inside = slices.DeleteFunc(inside, func(row screen.Row) bool { return strings.HasPrefix(row.Text, ruleStart) })
	options, first := readOptions(inside)
	switch {
	case len(options) > 1 && strings.HasPrefix(options[0].Label, trustLabel):
		// At 40 columns the question still has a row to itself.
		text, detail, _ := strings.Cut(strings.TrimSpace(strings.Join(rows.Texts(inside[:first]), "\n")), "\n")
		options[len(options)-1].Refuses = len(options) > 2
		r.Question = &rpc.Question{Kind: rpc.QuestionTrust, Text: text, Detail: rows.Join(detail), Options: options, Cut: isCut(options)}
	case pickerHint().MatchString(rows.Line(inside)) || !strings.ContainsAny(rows.Line(inside), approvalPointer+questionPointers):
		r.Menu, r.Why = true, "a picker or a panel is open"
	default:
		return false
	}
	return true
}

// readCall reads the dialog of a tool's call. It is an entry of the conversation, with a spinner that stands still below it.
func readCall(r *aca.Reading, all []screen.Row) bool {
	waiting := rows.Above(all, len(all)-1, func(row screen.Row) bool {
		return unicode.Is(unicode.So, signOf(row)) && !strings.ContainsRune(entrySigns+string(panelCursor), signOf(row))
	})
	if waiting < 0 || strings.ContainsRune(frameSigns, signOf(all[waiting])) {
		return false // A frame below the call has the keys.
	}
	// Other calls of the same response may be listed below the one that asks.
	for end := waiting; end > 0; {
		heading := rows.Above(all, end-1, hasSign)
		if heading >= 0 && strings.ContainsRune(spokenSigns, signOf(all[heading])) {
			return false
		}
		if (heading < 0 || strings.ContainsRune(openCallSigns, signOf(all[heading]))) && readEntry(r, all[max(0, heading):end], heading >= 0) {
			return true
		}
		end = heading
	}
	return false
}

// readEntry reads one call's rows, which start with its heading if they are whole.
func readEntry(r *aca.Reading, entry []screen.Row, whole bool) bool {
	cols := len(entry[0].Cells)
	width, heading := cols-2*signColumn, ""
	if whole {
		// A heading that wraps goes on further right than a dialog starts.
		n := 1
		for n < len(entry) && rows.Indent(entry[n].Text) == signColumn+2 {
			n++
		}
		heading = rows.Unwrap(rows.Texts(rows.Columns(entry[:n], signColumn+2, cols)), width-4)
		heading, entry = strings.TrimSpace(strings.TrimSuffix(heading, focusSign)), entry[n:]
	}
	page := rows.Columns(entry, dialogColumn, cols)
	if y := slices.IndexFunc(entry, isKeysHint); y >= 0 {
		page[y] = entry[y] // The hint counts without its margin too.
	}
	if slices.ContainsFunc(page, isKeysHint) {
		r.Question = readAsked(&r.Dialog, page, width-2, whole)
		return r.Question != nil
	}
	if r.Question = readApproval(page, heading, width-4); r.Question == nil && whole {
		r.Question = readApproval(rows.Columns(entry, subagentColumn, cols), "", width-8)
	}
	if r.Question != nil {
		r.Question.Cut = r.Question.Cut || !whole
	}
	return r.Question != nil
}

// readApproval reads what a call is about, a question of one row, and the options, of which the last refuses.
func readApproval(page []screen.Row, heading string, width int) *rpc.Question {
	options, first := readOptions(page)
	asking := rows.Last(page[:first])
	if len(options) < 2 || asking < 0 {
		return nil
	}
	options[len(options)-1].Refuses = true
	q := &rpc.Question{Kind: rpc.QuestionApproval, Text: page[asking].Text, Options: options}
	body, clipped := markClipped(page[:asking], width)
	switch {
	case planLabel().MatchString(options[0].Label):
		// A plan is wrapped to fit.
		q.Kind, q.Detail, clipped = rpc.QuestionPlan, planKey().ReplaceAllString(unindented(rows.Texts(page[:asking])), ""), false
	case slices.Contains(editQuestions, q.Text):
		_, file, _ := strings.Cut(heading, " ")
		q.Detail = strings.TrimPrefix(file, writingTo) + "\n" + unindented(body)
	case clipped:
		q.Detail = unindented(body)
	default:
		q.Detail = rows.Unwrap(strings.Split(unindented(body), "\n"), width+overhang)
	}
	q.Cut = clipped || isCut(options) || strings.HasSuffix(q.Text, ellipsis) || elision().MatchString(q.Detail)
	return q
}

// markClipped puts an ellipsis after each row that reaches the dialog's edge. Qwen Code wraps a command
// or a diff a few columns beyond that edge, and drops what lies there without a sign.
func markClipped(body []screen.Row, width int) (texts []string, clipped bool) {
	texts = rows.Texts(body)
	for y, row := range body {
		// The last columns may hold a space, or half of a wide character.
		if rows.Cut(row, width-2, len(row.Cells)).Text != "" {
			texts[y], clipped = row.Text+ellipsis, true
		}
	}
	return texts, clipped
}

// unindented joins rows, less the margin of two columns that all but a diff's have.
func unindented(texts []string) string {
	text := "\n" + strings.Trim(strings.Join(texts, "\n"), "\n")
	if !slices.ContainsFunc(texts, func(text string) bool { return text != "" && rows.Indent(text) < 2 }) {
		text = strings.ReplaceAll(text, "\n  ", "\n")
	}
	return text[1:]
}

// readOptions reads the last list whose pointer starts a row, and returns its first row. Each option has one row.
func readOptions(page []screen.Row) (options []rpc.Option, first int) {
	marked := rows.Above(page, len(page)-1, func(row screen.Row) bool { return strings.HasPrefix(row.Text, approvalPointer+" ") })
	if marked < 0 {
		return nil, 0
	}
	selected, ok := rows.ParseNumbered(page[marked].Text, approvalPointer)
	if first = marked + 1 - selected.Number; !ok || first < 0 {
		return nil, 0
	}
	for _, row := range page[first:] {
		numbered, ok := rows.ParseNumbered(row.Text, approvalPointer)
		if !ok || numbered.Number != len(options)+1 {
			break
		}
		options = append(options, rpc.Option{Label: numbered.Label, Takes: rpc.TakesChoice, Selected: numbered.Selected})
	}
	if len(options) < selected.Number {
		return nil, 0
	}
	return options, first
}

func isCut(options []rpc.Option) bool {
	return slices.ContainsFunc(options, func(option rpc.Option) bool { return strings.HasSuffix(option.Label, ellipsis) })
}

func subject(q *rpc.Question) aca.Subject {
	switch {
	case slices.Contains(editQuestions, q.Text):
		file, listing, _ := strings.Cut(elision().ReplaceAllString(q.Detail, ""), "\n")
		return aca.Subject{Files: file, Listing: listing}
	case shellQuestion().MatchString(q.Text):
		return aca.Subject{Command: elision().ReplaceAllString(q.Detail, ellipsis)}
	}
	return aca.Subject{}
}
