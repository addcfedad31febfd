package gemini

import (
	"slices"
	"strings"
	"unicode/utf8"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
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
	titleSign, _, _ := strings.Cut(s.Title, " ")
	r.Signal = titleSigns[titleSign]
	if !s.Modes.BracketedPaste {
		r.Why = "Gemini CLI does not hold the terminal"
		return r
	}
	r.Partial = endsInOpenFrame(s.Rows)
	prompt := rows.Above(s.Rows, len(s.Rows)-1, isPrompt)
	frame := rows.Above(s.Rows, len(s.Rows)-1, func(row screen.Row) bool { return isCorner(row, bottomCorner) })
	if frame > prompt {
		if top := framedBox(s, frame); top >= 0 {
			// Less its left side, the frame's first row is the newer look's.
			readComposer(&r, s, rows.Columns(s.Rows[top+1:frame], 1, utf8.RuneCountInString(s.Rows[frame].Text)-1), top, frame+1, -1)
			return r
		}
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
	hasCursor := s.Cursor.Y >= prompt && s.Cursor.Y < end || hasCaret(s.Rows[prompt:end])
	if rule < 0 && !hasCursor {
		r.Why = "the last prompt on screen is a past one"
		return r
	}
	readComposer(&r, s, s.Rows[prompt:end], prompt, end, rule)
	return r
}

// readComposer reads a box that takes up the screen's rows from top to end, and what is drawn
// round it. rule is the status rule, or -1 in the minimal layout and in older versions.
func readComposer(r *aca.Reading, s *screen.Snapshot, box []screen.Row, top, end, rule int) {
	readBox(r, box)
	r.Model = footerModel(s.Rows[end:])
	r.Inserting = r.Inserting || strings.Contains(rows.Line(s.Rows[end:]), insertBadge)
	r.Background = rule >= 0 && strings.Contains(rows.Line(s.Rows[rule:top]), backgroundNote)
	readWork(r, s.Rows[:top], rule)
	if r.Box == state.BoxEmpty && !r.Turn {
		r.Settle = settle(s.Title, s.Rows[:top])
	}
	if r.Turn && r.Text == "" && r.Mode == aca.ModeShell {
		r.Box, r.Why = state.BoxAbsent, "in shell mode the input box takes nothing while a command runs"
	}
}

// endsInOpenFrame tells a redraw that has paused halfway. Older versions do not mark where one ends.
func endsInOpenFrame(all []screen.Row) bool {
	last := rows.Last(all)
	if last < 0 {
		return false
	}
	row := all[last]
	return isCorner(row, topCorner) || isCorner(row, side) || isCorner(row, bottomCorner) && !strings.HasSuffix(row.Text, lastCorner)
}

// framedBox returns the top of the frame that ends in row bottom if it is the input box, as older
// versions draw it. Otherwise it is -1.
func framedBox(s *screen.Snapshot, bottom int) int {
	top := rows.Above(s.Rows, bottom-1, func(row screen.Row) bool { return rows.At(row, 0).Rune != side })
	if top < 0 || top+1 == bottom || rows.At(s.Rows[top], 0).Rune != topCorner || !isPrompt(rows.Cut(s.Rows[top+1], 1, s.Cols)) {
		return -1
	}
	// Only the further rows of a draft may follow, and no list.
	inside := rows.Columns(s.Rows[top+1:bottom], 1, utf8.RuneCountInString(s.Rows[bottom].Text)-1)
	if slices.ContainsFunc(inside[1:], func(row screen.Row) bool { return row.Text != "" && rows.Indent(row.Text) < textColumn }) {
		return -1
	}
	return top
}

// isPrompt matches the box's first row in any mode, and past prompts too.
func isPrompt(row screen.Row) bool {
	return rows.At(row, 0).Rune == ' ' && strings.ContainsRune(promptSigns, rows.At(row, 1).Rune) && rows.At(row, 2).Rune == ' '
}

func isCorner(row screen.Row, corner rune) bool { return sign(row) == corner }

func hasCaret(box []screen.Row) bool {
	return slices.ContainsFunc(box, func(row screen.Row) bool { return rows.Caret(row) >= 0 })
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
		if !rows.IsRule(all[y], ruleLine) {
			continue
		}
		if rule = y; y < prompt-1 {
			break
		}
	}
	return rule
}

// readBox reads the box's rows, the first of which starts with its sign.
func readBox(r *aca.Reading, signed []screen.Row) {
	box, shell := rows.Columns(signed, textColumn, len(signed[0].Cells)), rows.At(signed[0], 1).Rune == shellSign
	hint := placeholder(box)
	r.Box, r.Why, r.Inserting = state.BoxDraft, "the input box holds text", hint == insertPlaceholder
	switch {
	case hint == "":
		r.Text, r.Clipped = strings.Join(rows.Texts(box), "\n"), len(box) >= boxRows
	case shell:
		r.Why = "the input box is in shell mode"
	default:
		// Vim's normal mode takes a paste and Enter just as its insert mode does.
		r.Box, r.Why = state.BoxEmpty, "the input box shows its placeholder"
	}
	if shell {
		r.Mode = aca.ModeShell
	} else if !strings.HasPrefix(strings.TrimSpace(r.Text), commentStart) {
		r.Mode = rows.CommandMode(r.Text, r.Clipped)
	}
}

// placeholder returns the hint that an empty box shows after two spaces, with the cursor on the first.
func placeholder(box []screen.Row) string {
	hint := rows.Line(box)
	if !slices.Contains(placeholders, hint) || rows.Indent(box[0].Text) != 2 || rows.Caret(box[0]) > 0 {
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

// footerModel returns the value under the "/model" label or, where labels are off, a Gemini model's name.
func footerModel(footer []screen.Row) string {
	last := rows.Last(footer)
	if last < 0 {
		return ""
	}
	values := fields(footer[last].Text)
	at := slices.IndexFunc(values, func(value string) bool { return strings.HasPrefix(value, modelPrefix) })
	if last > 0 {
		if labels := fields(footer[last-1].Text); len(labels) <= len(values) && slices.Contains(labels, modelLabel) {
			at = slices.Index(labels, modelLabel)
		}
	}
	if at < 0 || strings.HasSuffix(values[at], ellipsis) {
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
