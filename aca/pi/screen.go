package pi

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

const (
	// maxPadding is the most that a setting can indent the box's text.
	maxPadding = 3
	// maxFooterRules is how many rules of its own an extension's footer may have.
	maxFooterRules = 3
	// untitledSettle stands in for the title, where a shell or an extension has set another.
	untitledSettle = time.Second
)

// read looks between the lowest two rules that hold Pi's box, a dialog or a picker.
func read(s *screen.Snapshot) (r aca.Reading) {
	r.Signal = rows.Signal(s.Status)
	last := rows.Above(s.Rows, len(s.Rows)-1, func(row screen.Row) bool { return isRule(row) || modeOf(row) != "" })
	switch {
	case !s.Modes.BracketedPaste:
		// At exit Pi prints its last screen again, empty box included.
		r.Why = "Pi does not hold the terminal"
		return r
	case last < 0:
		r.Why = "no rule is drawn"
		return r
	}
	for bottom, passed := last, 0; bottom >= 0 && passed <= maxFooterRules; passed++ {
		top := rows.Above(s.Rows, bottom-1, isRule)
		if readBetween(&r, s, top, bottom, bottom == last) {
			readFooter(&r, s.Rows[bottom+1:])
			return r
		}
		bottom = top
	}
	readFooter(&r, s.Rows[last+1:])
	r.Why = "what is between the rules is not an input box that has the keys"
	if _, listed := rows.ReadShape(s); r.Signal == state.SignalBlocked && !listed {
		// An extension's own dialog, or one whose options are pushed off the screen.
		r.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: s.Status.Message, Cut: true}
		r.Why = "Pi reports a dialog whose options cannot be read"
	}
	return r
}

// readBetween reports whether it knows what lies between two rules.
func readBetween(r *aca.Reading, s *screen.Snapshot, top, bottom int, lowest bool) bool {
	switch {
	case readDialog(r, s, top, bottom):
		r.Why = "a dialog is between the rules"
	case lowest && readClippedDialog(r, s, bottom):
		r.Why = "a dialog runs off the foot of the screen"
	case top >= 0 && isEditor(s, top, bottom):
		readBox(r, s, top, bottom)
		readWork(r, s.Rows[:top+1])
		// The box is drawn before Pi takes input, and the title is set after.
		r.Starting = s.Title == ""
		if r.Signal == state.SignalNone && !r.Starting && !strings.Contains(s.Title, titleSign) {
			r.Settle = untitledSettle
		}
	case lowest && r.Signal != state.SignalBlocked && slices.ContainsFunc(s.Rows[top+1:bottom], isPickerRow):
		r.Menu, r.Why = true, "a picker is between the rules"
	default:
		return false
	}
	return true
}

// isRule knows Pi's own rules, labelled or not: no draft touches both edges.
func isRule(row screen.Row) bool {
	return rows.At(row, 0).Rune == dash && rows.At(row, len(row.Cells)-1).Rune == dash
}

// modeOf returns the mode that a modal editor names in its lower rule.
func modeOf(row screen.Row) string {
	if rows.At(row, 0).Rune == dash {
		if match := modeLabel().FindStringSubmatch(row.Text); match != nil {
			return match[1]
		}
	}
	return ""
}

// isPickerRow knows the chosen row of a picker, which is not indented as a dialog's is.
func isPickerRow(row screen.Row) bool {
	return strings.ContainsRune(pointers, rows.At(row, 0).Rune) || strings.TrimSpace(row.Text) == treeTitle
}

// isEditor tells the box from a picker, which is taller or has styled text, and from a box
// under an overlay, which has lost the cursor.
func isEditor(s *screen.Snapshot, top, bottom int) bool {
	inside := s.Rows[top+1 : bottom]
	hasCursor := s.Cursor.Y > top && s.Cursor.Y < bottom
	drawsCursor := slices.ContainsFunc(inside, func(row screen.Row) bool { return rows.Caret(row) >= 0 })
	// Inline, the terminal's cursor is put back only after the frame, so the drawn one is enough.
	live := hasCursor && (drawsCursor || s.Cursor.Visible) || drawsCursor && !s.Modes.AltScreen
	if !live || len(inside) > max(5, len(s.Rows)*3/10) {
		return false
	}
	styled := func(cell screen.Cell) bool {
		return cell.Rune > ' ' && (cell.FG != 0 || cell.Is(screen.Bold|screen.Faint))
	}
	return !slices.ContainsFunc(inside, func(row screen.Row) bool { return slices.ContainsFunc(row.Cells, styled) })
}

func readBox(r *aca.Reading, s *screen.Snapshot, top, bottom int) {
	r.Text = strings.Join(rows.Texts(s.Rows[top+1:bottom]), "\n")
	r.Clipped = strings.Contains(s.Rows[top].Text, scrolledSign)
	r.Inserting = modeOf(s.Rows[bottom]) == insertMode
	r.Box, r.Why = state.BoxDraft, "the input box is between the rules"
	caret := rows.Caret(s.Rows[top+1])
	if caret < 0 {
		caret = s.Cursor.X
	}
	if r.Text == "" && caret <= maxPadding {
		r.Box = state.BoxEmpty
	}
	if r.Mode = rows.CommandMode(r.Text, r.Clipped); !r.Clipped && strings.HasPrefix(strings.TrimSpace(r.Text), "!") {
		r.Mode = aca.ModeShell
	}
}

// readFooter reads a row such as "↑1.0k 1.0%/128k (auto)   (provider) model • medium".
func readFooter(r *aca.Reading, footer []screen.Row) {
	y := rows.Above(footer, len(footer)-1, func(row screen.Row) bool { return contextUse().MatchString(row.Text) })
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
	if whole := len(words) > 1 || strings.HasPrefix(right, " "); whole && len(words) > 0 && words[0] != noModel {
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
