package gemini

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/rows"
	"agentd/internal/screen"
	"agentd/internal/state"
	"agentd/rpc"
)

const (
	// textColumn is where the box's text starts, after " > ".
	textColumn = 3
	// boxRows is the most rows of a draft that the box shows.
	boxRows = 10
	// maxHeader is how far the status rule can lie above the box's first row.
	maxHeader = 6
)

func read(s *screen.Snapshot) (r aca.Reading) {
	r.Signal = titleSignal(s.Title)
	if !s.Modes.BracketedPaste {
		r.Why = "Gemini CLI does not hold the terminal"
		return r
	}
	prompt := rows.Above(s.Rows, len(s.Rows)-1, isPrompt)
	frame := rows.Above(s.Rows, len(s.Rows)-1, func(row screen.Row) bool { return isCorner(row, '╰') })
	if frame > prompt {
		readFrame(&r, s, frame, r.Signal == state.SignalBlocked)
		return r
	}
	// A setting can leave the box drawn under an approval, which then has to name itself.
	if under := r; frame >= 0 && r.Signal == state.SignalBlocked {
		if readFrame(&under, s, frame, false); under.Question != nil {
			return under
		}
	}
	if prompt < 0 {
		r.Why = "no input box is drawn"
		return r
	}
	end, rule := boxEnd(s.Rows, prompt), statusRule(s.Rows, prompt)
	if hasCursor := s.Cursor.Y >= prompt && s.Cursor.Y < end; rule < 0 && !hasCursor {
		r.Why = "the last prompt on screen is a past one"
		return r
	}
	readBox(&r, s, prompt, end)
	r.Model = footerModel(s.Rows[end:])
	if rule < 0 {
		// The minimal layout has no rule, and its status row only while there is a status.
		r.Turn = slices.ContainsFunc(s.Rows[max(0, prompt-maxHeader):prompt], isSpinning)
	} else {
		r.Background = strings.Contains(rows.Line(s.Rows[rule:prompt]), "Background process")
		readWork(&r, s.Rows[:rule])
	}
	if r.Box == state.BoxEmpty && !r.Turn {
		r.Settle = settle(s.Title, s.Rows[:max(0, rule)])
	}
	if r.Turn && r.Text == "" && rows.At(s.Rows[prompt], 1).Rune == '!' {
		r.Box, r.Why = state.BoxAbsent, "in shell mode the input box takes nothing while a command runs"
	}
	return r
}

// titleSignal reads the title's first sign. Ready is also shown under pickers and while compressing.
func titleSignal(title string) state.Signal {
	sign, _, _ := strings.Cut(title, " ")
	switch sign {
	case "✋":
		return state.SignalBlocked
	case "✦", "⏲":
		return state.SignalWorking
	case "◇":
		return state.SignalIdle
	}
	return state.SignalNone
}

// isPrompt matches the box's first row in any mode, and past prompts too.
func isPrompt(row screen.Row) bool {
	return rows.At(row, 0).Rune == ' ' && strings.ContainsRune(">*!", rows.At(row, 1).Rune) && rows.At(row, 2).Rune == ' '
}

func isCorner(row screen.Row, corner rune) bool {
	return rows.At(row, min(1, rows.Indent(row.Text))).Rune == corner
}

func isSpinning(row screen.Row) bool {
	return rows.IsBraille(rows.At(row, min(1, rows.Indent(row.Text))).Rune)
}

// boxEnd returns the row after the box's text, whose further rows are indented.
func boxEnd(all []screen.Row, prompt int) int {
	end := prompt + 1
	for y := end; y < len(all) && (all[y].Text == "" || rows.Indent(all[y].Text) >= textColumn); y++ {
		if all[y].Text != "" || rows.Caret(all[y]) >= 0 {
			end = y + 1
		}
	}
	return end
}

// statusRule returns the rule between the status row and the mode row, or -1. Without
// colours the box has a rule of its own, below that one.
func statusRule(all []screen.Row, prompt int) int {
	rule := -1
	for y := prompt - 1; y >= max(0, prompt-maxHeader) && !isPrompt(all[y]); y-- {
		if !rows.IsRule(all[y], '─') {
			continue
		}
		if rule = y; y < prompt-1 {
			break
		}
	}
	return rule
}

func readBox(r *aca.Reading, s *screen.Snapshot, prompt, end int) {
	box := rows.Columns(s.Rows[prompt:end], textColumn, s.Cols)
	r.Box, r.Why = state.BoxDraft, "the input box holds text"
	switch hint := placeholder(box); {
	case hint == "":
		r.Text, r.Clipped = strings.Join(rows.Texts(box), "\n"), len(box) >= boxRows
	case rows.At(s.Rows[prompt], 1).Rune == '!' || strings.HasPrefix(hint, "Press 'i'"):
		r.Why = "the input box is in shell mode, or in vim's normal mode"
	default:
		r.Box, r.Why = state.BoxEmpty, "the input box shows its placeholder"
	}
	if rows.At(s.Rows[prompt], 1).Rune == '!' {
		r.Mode = aca.ModeShell
	} else if !strings.HasPrefix(strings.TrimSpace(r.Text), "/*") {
		r.Mode = rows.CommandMode(r.Text, r.Clipped)
	}
}

// placeholder returns the hint that an empty box shows after two spaces, with the cursor on the first.
func placeholder(box []screen.Row) string {
	hint := rows.Line(box)
	known := slices.ContainsFunc([]string{
		"Type your message or @path/to/file", "Type your shell command", "Press 'Esc' for NORMAL mode.", "Press 'i' for INSERT mode.",
	}, func(known string) bool { return hint == known })
	if !known || rows.Indent(box[0].Text) != 2 || rows.Caret(box[0]) > 0 {
		return ""
	}
	// The same words, typed, have the cursor further on, or "@path" in a colour of its own.
	colour := rows.At(box[0], 2).FG
	for y, row := range box {
		if y > 0 && rows.Caret(row) >= 0 || slices.ContainsFunc(row.Cells, func(cell screen.Cell) bool { return cell.Rune > ' ' && cell.FG != colour }) {
			return ""
		}
	}
	return hint
}

// readWork reads the rows above the status rule. Replies are indented by two columns, so
// they cannot put a spinner in the first two.
func readWork(r *aca.Reading, above []screen.Row) {
	if len(above) == 0 {
		return
	}
	status := above[len(above)-1]
	r.Turn = isSpinning(status) || strings.Contains(status.Text, "(esc to cancel") || strings.Contains(status.Text, "awaiting input")
	y := rows.Above(above, len(above)-2, func(row screen.Row) bool { return row.Text != "" && rows.Indent(row.Text) < 2 })
	if y < 0 {
		return
	}
	switch last := above[y]; {
	case isSpinning(last) && strings.Contains(last.Text, "Compressing"):
		r.Turn, r.Doing = true, rpc.DoingCompacting
	case isSpinning(last):
		r.Turn = true
	case r.Turn:
	case strings.HasPrefix(last.Text, "ℹ Request cancelled"):
		r.Ended = rpc.TurnInterrupted
	case strings.HasPrefix(last.Text, "ℹ This request failed"), strings.HasPrefix(last.Text, "✕ [API Error"):
		r.Ended = rpc.TurnError
	}
}

// footerModel returns the value under the "/model" label or, where labels are off, a Gemini model's name.
func footerModel(footer []screen.Row) string {
	last := rows.Last(footer)
	if last < 0 {
		return ""
	}
	values := fields(footer[last].Text)
	at := slices.IndexFunc(values, func(value string) bool { return strings.HasPrefix(value, "gemini-") })
	if last > 0 {
		if labels := fields(footer[last-1].Text); len(labels) <= len(values) && slices.Contains(labels, "/model") {
			at = slices.Index(labels, "/model")
		}
	}
	if at < 0 || strings.HasSuffix(values[at], "…") {
		return ""
	}
	return values[at]
}

// fields splits a row at gaps of two spaces or more.
func fields(text string) []string {
	var found []string
	for field := range strings.SplitSeq(text, "  ") {
		if field = strings.TrimSpace(field); field != "" {
			found = append(found, field)
		}
	}
	return found
}
