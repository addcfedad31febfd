package pi

import (
	"slices"
	"strconv"
	"strings"

	"agentd/aca"
	"agentd/internal/rows"
	"agentd/internal/screen"
	"agentd/internal/state"
	"agentd/rpc"
)

// maxPadding is the most that a setting can indent the box's text.
const maxPadding = 3

// read looks between the last two rules, where Pi draws its box, a dialog or a picker.
func read(s *screen.Snapshot) (r aca.Reading) {
	r.Signal = rows.Signal(s.Status)
	bottom := rows.Above(s.Rows, len(s.Rows)-1, isRule)
	switch {
	case !s.Modes.BracketedPaste:
		// At exit Pi prints its last screen again, empty box included.
		r.Why = "Pi does not hold the terminal"
		return r
	case bottom < 0:
		r.Why = "no rule is drawn"
		return r
	}
	top := rows.Above(s.Rows, bottom-1, isRule)
	readFooter(&r, s.Rows[bottom+1:])
	switch {
	case readDialog(&r, s, top, bottom):
		r.Why = "a dialog is between the rules"
	case readClippedDialog(&r, s, bottom):
		r.Why = "a dialog runs off the foot of the screen"
	case top >= 0 && isEditor(s, top, bottom):
		readBox(&r, s, top, bottom)
		readWork(&r, s.Rows[:top+1])
		// The box is drawn before Pi takes input, and the title is set after.
		r.Starting = s.Title == ""
	case r.Signal == state.SignalBlocked:
		// An extension's own dialog, or one whose options are pushed off the screen.
		r.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: s.Status.Message, Cut: true}
		r.Why = "Pi reports a dialog whose options cannot be read"
	default:
		r.Menu, r.Why = true, "what is between the rules is not an input box that has the keys"
	}
	return r
}

// isRule knows Pi's own rules, labelled or not: nothing else touches both edges.
func isRule(row screen.Row) bool {
	return strings.HasPrefix(row.Text, "──") && rows.At(row, len(row.Cells)-1).Rune == '─'
}

// isEditor tells the box from a picker, which is taller or has styled text, and from a box
// under an overlay, which has lost the cursor.
func isEditor(s *screen.Snapshot, top, bottom int) bool {
	hasCursor := s.Cursor.Y > top && s.Cursor.Y < bottom
	if !s.Modes.AltScreen {
		// Inline, the terminal's cursor is put back only after the frame, so the drawn one counts.
		hasCursor = hasCursor || slices.ContainsFunc(s.Rows[top+1:bottom], func(row screen.Row) bool { return rows.Caret(row) >= 0 })
	}
	if !hasCursor || bottom-top-1 > max(5, len(s.Rows)*3/10) {
		return false
	}
	styled := func(cell screen.Cell) bool {
		return cell.Rune > ' ' && (cell.FG != 0 || cell.Is(screen.Bold|screen.Faint))
	}
	return !slices.ContainsFunc(s.Rows[top+1:bottom], func(row screen.Row) bool { return slices.ContainsFunc(row.Cells, styled) })
}

func readBox(r *aca.Reading, s *screen.Snapshot, top, bottom int) {
	r.Text = strings.Join(rows.Texts(s.Rows[top+1:bottom]), "\n")
	r.Clipped = strings.Contains(s.Rows[top].Text, "↑")
	r.Box, r.Why = state.BoxDraft, "the input box is between the rules"
	if r.Text == "" && rows.Caret(s.Rows[top+1]) <= maxPadding {
		r.Box = state.BoxEmpty
	}
	if r.Mode = rows.CommandMode(r.Text, r.Clipped); !r.Clipped && strings.HasPrefix(strings.TrimSpace(r.Text), "!") {
		r.Mode = aca.ModeShell
	}
}

// readWork reads the rows that end with the box's top rule.
func readWork(r *aca.Reading, above []screen.Row) {
	top := len(above) - 1
	// An extension can change both the spinner and the words, but not their place.
	if status, labelled := strings.CutPrefix(above[top].Text, "── "); labelled &&
		(strings.ContainsFunc(status, rows.IsBraille) || !r.Signal.AtRest()) {
		r.Turn = true
		if strings.Contains(status, "ompacting") || strings.Contains(status, "Summarizing") {
			r.Doing = rpc.DoingCompacting
		}
		return
	}
	// A "!" command has a block of its own, whose spinner sits right on the closing rule.
	for y := 1; y < top; y++ {
		if isRule(above[y]) && rows.IsBraille(rows.At(above[y-1], 1).Rune) {
			r.Turn, r.Doing = true, rpc.DoingRunning
			return
		}
	}
	if paragraphs := rows.Paragraphs(above[:top]); len(paragraphs) > 0 {
		r.Ended = ending(paragraphs[len(paragraphs)-1][0])
	}
}

// ending reads Pi's notice of a turn cut short. A reply with the same words has no colour.
func ending(row screen.Row) rpc.Turn {
	switch {
	case rows.At(row, 1).FG == 0:
	case row.Text == " Operation aborted":
		return rpc.TurnInterrupted
	case strings.HasPrefix(row.Text, " Error: "):
		return rpc.TurnError
	}
	return ""
}

// readFooter reads a row such as "↑1.0k 1.0%/128k (auto)   (provider) model • medium".
func readFooter(r *aca.Reading, footer []screen.Row) {
	y := rows.Above(footer, len(footer)-1, func(row screen.Row) bool {
		return strings.Contains(row.Text, "%/") || strings.Contains(row.Text, "?/")
	})
	if y < 0 {
		return
	}
	left, right, _ := strings.Cut(footer[y].Text, "  ")
	r.ContextLimit = contextLimit(left)
	words := strings.Fields(right)
	if len(words) > 0 && strings.HasPrefix(words[0], "(") {
		words = words[1:]
	}
	// A name that fills all the room may have been cut.
	if whole := len(words) > 1 || strings.HasPrefix(right, " "); whole && len(words) > 0 && words[0] != "no-model" {
		r.Model = words[0]
	}
}

// contextLimit reads the rounded count after the slash, unless the row is cut there.
func contextLimit(stats string) int {
	_, limit, _ := strings.Cut(stats, "/")
	limit, _, _ = strings.Cut(limit, " ")
	if !strings.HasSuffix(limit, "k") && !strings.HasSuffix(limit, "M") {
		return 0
	}
	count, _ := strconv.ParseFloat(strings.NewReplacer("k", "e3", "M", "e6").Replace(limit), 64) // 0 if it is no number
	return int(count)
}
