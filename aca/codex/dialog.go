package codex

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// The styles of dialog, by how they are answered.
const (
	// styleDigit takes an option's number at once.
	styleDigit = "digit"
	// styleEnter takes only Enter on the selection.
	styleEnter = "enter"
	// styleNotes is styleDigit with a field for notes, which Tab opens.
	styleNotes = "notes"
	// styleAsync is a question that does not stop the turn.
	styleAsync = "async"
)

// The values of Dialog.Focus.
const (
	focusField = "field"
	// focusUnseen is a field for notes that the screen has no room to draw.
	focusUnseen = "unseen"
	// focusBox is for an async question that has not been opened.
	focusBox = "box"
)

// startDialogDelay suits a dialog at the start, which throws away the keys of its first 10 ms, or
// many more on a busy machine.
const startDialogDelay = 500 * time.Millisecond

// readDialog reads the question that has taken the box's place, if one has.
func readDialog(s *screen.Snapshot, r *aca.Reading) bool {
	if readAsync(s, r) {
		return true
	}
	l, ok := findList(s.Rows)
	// Older versions draw a dialog's keys like the words round them.
	hint := rows.Join(rows.Texts(l.below)...)
	if !ok || hint == "" || slices.ContainsFunc(l.below, func(row screen.Row) bool {
		return startsAtEdge(row) && row.Text != string(moreBelow)
	}) {
		return false
	}
	title, body := splitTitle(l.above)
	r.Dialog.Style = styleDigit
	switch {
	case readServerCall(l, r):
	case containsAny(hint, footersChoice):
		readChoice(s, l, hint, r)
	case startsWithAny(title, titlesApproval):
		readApproval(title, body, l, r)
	case title == titlePlan:
		r.Question = &rpc.Question{Kind: rpc.QuestionPlan, Text: title, Options: l.options(true)}
		r.Question.Detail, r.Question.Cut = proposedPlan(l.above)
	case strings.Contains(hint, saysContinue) && containsAny(strings.ToLower(unwrap(body)), saysTrust):
		readTrust(body, l, r)
	case strings.HasPrefix(title, titleReview):
		r.Question = &rpc.Question{Kind: rpc.QuestionReview, Text: title, Detail: unwrap(body), Options: l.options(true)}
		r.Dialog.Style = styleEnter
	case startsWithAny(title, titlesPicker) || hintsIn(l.below).offer(doesClose) && r.Signal != state.SignalBlocked:
		r.Dialog, r.Menu, r.Why = aca.Dialog{}, true, "a list that a person opened has the keys"
		return true
	case title == "" || slices.ContainsFunc(body, startsAtEdge):
		// The heading is not the dialog's own, so only its shape is known.
		r.Dialog = aca.Dialog{}
		return false
	default:
		r.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: title, Detail: unwrap(body), Options: l.options(true)}
		r.Dialog = aca.Dialog{Style: styleEnter, Delay: startDialogDelay}
	}
	q := r.Question
	r.Dialog.More = r.Dialog.More || slices.ContainsFunc(l.below, startsAtEdge)
	q.Cut = q.Cut || r.Dialog.More || slices.ContainsFunc(q.Options, isCut)
	if q.Kind == rpc.QuestionApproval || q.Kind == rpc.QuestionPlan {
		markRefusal(q.Options)
	}
	grants.Mark(q)
	r.Why = "a question's list has the keys"
	return true
}

// splitTitle finds the last heading, and returns it and the rows under it. A heading is
// in bold and starts a paragraph; a path that has wrapped is only in bold.
func splitTitle(above []screen.Row) (title string, body []screen.Row) {
	isBold := func(row screen.Row) bool {
		return rows.Indent(row.Text) == margin && !slices.ContainsFunc(row.Cells, func(cell screen.Cell) bool {
			return cell.Rune > ' ' && !isStrong(cell)
		})
	}
	for start := len(above); ; {
		end := rows.Above(above, start-1, isBold) + 1
		start = rows.Above(above, end-1, func(row screen.Row) bool { return !isBold(row) }) + 1
		if start == 0 || rows.Indent(above[start-1].Text) != margin || isBlank(above[start-1]) {
			return rows.Join(rows.Texts(above[start:end])...), above[end:]
		}
	}
}

// markRefusal marks the first "No". A later one, where there is one, refuses for good.
func markRefusal(options []rpc.Option) {
	if no := slices.IndexFunc(options, isNo); no >= 0 {
		options[no].Refuses = true
	}
}

func isNo(option rpc.Option) bool { return strings.HasPrefix(option.Label, labelNo) }

// readApproval puts the command or the files in the detail, and the reason in the text.
func readApproval(title string, body []screen.Row, l list, r *aca.Reading) {
	q := &rpc.Question{Kind: rpc.QuestionApproval, Options: l.options(false)}
	if cut := rows.Above(body, len(body)-1, func(row screen.Row) bool {
		return strings.HasPrefix(row.Text, "  "+saysCutShort) && isQuiet(firstCell(row))
	}); cut >= 0 {
		body, q.Cut = body[:cut], true
	}
	// A reason is in italics, so it cannot pass for the command or a file.
	starts := func(row screen.Row, label string) bool {
		return strings.HasPrefix(row.Text, "  "+label) && !firstCell(row).Is(screen.Italic)
	}
	text, detail := []string{title}, []string(nil)
	for len(body) > 0 {
		if starts(body[0], labelCommand) {
			detail = append(detail, strings.TrimSpace(strings.TrimPrefix(unwrap(body), labelCommand)))
			break
		}
		end := 1
		for hasText(body[0]) && end < len(body) && hasText(body[end]) && !starts(body[end], labelFile) {
			end++
		}
		switch field := unwrap(body[:end]); {
		case starts(body[0], labelFile):
			detail = append(detail, strings.TrimSpace(strings.TrimPrefix(field, labelFile)))
		case !slices.Contains(idleFields, field):
			text = append(text, field)
		}
		body = body[end:]
	}
	if title == titleEdits && len(detail) == 0 {
		detail = editedFiles(l.above)
	}
	q.Text, q.Detail = strings.Join(text, "\n"), strings.Join(detail, "\n")
	// A long command pushes the last options off a small screen, with no sign of it.
	r.Question, r.Dialog.More = q, !slices.ContainsFunc(q.Options, isNo)
}

// editedFiles serves older versions, which name an edit's files only in the history's last entry.
func editedFiles(above []screen.Row) (files []string) {
	head := rows.Above(above, len(above)-1, startsAtEdge)
	if head < 0 || !editedFile().MatchString(above[head].Text) {
		return nil
	}
	for _, row := range above[head:] {
		if match := editedFile().FindStringSubmatch(row.Text); match != nil && !severalFiles().MatchString(row.Text) {
			files = append(files, match[1])
		}
	}
	return files
}

// proposedPlan returns the plan from the history, where it stands above the offer.
func proposedPlan(above []screen.Row) (plan string, cut bool) {
	head := rows.Above(above, len(above)-1, startsAtEdge)
	_, body := splitTitle(above)
	lines := rows.Texts(above[head+1 : max(head+1, len(above)-len(body)-1)])
	for y, line := range lines {
		if row := above[head+1+y]; isQuiet(firstCell(row)) && afterPlan().MatchString(line) {
			lines = lines[:y]
			break
		}
		lines[y] = strings.TrimPrefix(line, "  ")
	}
	return strings.Trim(strings.Join(lines, "\n"), "\n"), head < 0 || !strings.HasSuffix(above[head].Text, headPlan)
}

// readTrust reads a dialog whose body is the folder, a blank row and the question.
func readTrust(body []screen.Row, l list, r *aca.Reading) {
	greeting := rows.Above(body, len(body)-1, func(row screen.Row) bool { return startsWithAny(row.Text, headsFolder) })
	body = body[max(greeting, 0):]
	gap := max(slices.IndexFunc(body, isBlank), 0)
	q := &rpc.Question{Kind: rpc.QuestionTrust, Text: unwrap(body[gap:]), Options: l.options(false)}
	q.Detail = strings.ReplaceAll(unwrap(body[:gap]), "\n", "")
	for _, head := range headsFolder {
		q.Detail = strings.TrimPrefix(q.Detail, head[margin:])
	}
	q.Options[len(q.Options)-1].Refuses = len(q.Options) > 1
	r.Question, r.Dialog = q, aca.Dialog{Style: styleEnter, Delay: startDialogDelay}
}

// readChoice reads one of the model's questions, under its "Question 1/2" counter.
func readChoice(s *screen.Snapshot, l list, hint string, r *aca.Reading) {
	counter := rows.Above(l.above, len(l.above)-1, func(row screen.Row) bool {
		return strings.HasPrefix(row.Text, "  "+headCounter) && isQuiet(firstCell(row))
	})
	q := &rpc.Question{Kind: rpc.QuestionChoice, Text: unwrap(l.above[counter+1:]), Options: l.options(true), Cut: counter < 0}
	for i := range q.Options {
		q.Options[i].Note = true
	}
	r.Question, r.Dialog.Style = q, styleNotes
	if counter >= 0 {
		r.Dialog.Asking, _, _ = strings.Cut(strings.TrimPrefix(l.above[counter].Text, "  "+headCounter), " ")
	}
	for _, row := range l.below {
		var at, total int
		if n, _ := fmt.Sscanf(row.Text, counterOptions, &at, &total); n == 2 {
			r.Dialog.More, q.Cut = total > len(q.Options), true
		}
	}
	first := slices.IndexFunc(l.below, func(row screen.Row) bool {
		return strings.ContainsRune(fieldMarks, cellAt(row, margin).Rune) && isStrong(cellAt(row, margin))
	})
	if cursor := s.Cursor.Y - (len(s.Rows) - len(l.below)); s.Cursor.Visible && first >= 0 && cursor >= first && cursor < len(l.below) {
		r.Dialog.Focus, r.Dialog.Field = focusField, fieldText(l.below[first:cursor+1], 2*margin)
	} else if strings.Contains(hint, saysClearNotes) {
		r.Dialog.Focus = focusUnseen
	}
}

// fieldText returns the text of a field whose rows start at that column, less its faint placeholder.
func fieldText(field []screen.Row, column int) string {
	if cellAt(field[0], column).Is(screen.Faint) {
		return ""
	}
	var lines []string
	for _, row := range field {
		lines = append(lines, textFrom(row, column))
	}
	return strings.TrimRight(strings.Join(lines, "\n"), "\n")
}
