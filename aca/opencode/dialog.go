package opencode

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

const focusField = "field"

// panel is what a dialog shows to the right of its bar and padding.
type panel struct {
	rows []screen.Row
	// width is the room for text.
	width int
	// accent is the colour of the bar.
	accent screen.Color
	// typing is true when a text field has the cursor.
	typing bool
	// atFoot is true when the panel reaches the screen's last row, and may go on below it.
	atFoot bool
}

// readDialog reads the dialog that takes the box's place at the foot of the screen.
func readDialog(r *aca.Reading, s *screen.Snapshot, bottom, left, right int) {
	const mostRowsBelow, overflow = 4, 2
	if bottom < len(s.Rows)-1-mostRowsBelow {
		return
	}
	pane := paneOf(s.Rows[:bottom+1], left, right+overflow)
	top := panelTop(pane, bottom, padding)
	p := panel{
		rows: rows.Columns(pane[top:], padding, s.Cols), width: right - left - 2*padding,
		accent: rows.At(pane[bottom], 0).FG, typing: s.Cursor.Visible, atFoot: bottom == len(s.Rows)-1,
	}
	parts := rows.Paragraphs(p.rows)
	if len(parts) < 2 {
		return
	}
	if r.Question = p.permission(&r.Dialog, parts); r.Question == nil && !strings.HasPrefix(parts[0][0].Text, warningSign) {
		r.Question = p.question(&r.Dialog, parts)
	}
	switch {
	case s.Cursor.Visible && (s.Cursor.Y < top || r.Question != nil && r.Dialog.Focus == ""):
		*r = aca.Reading{}
		r.Menu, r.Why = true, "a picker over a panel has the keys"
	case r.Question == nil:
		r.Dialog, r.Why = aca.Dialog{}, "a panel that no rule knows is in the input box's place"
	default:
		// The turn goes on under a dialog. Its progress bar, which is back for a frame after a refusal, starts no other.
		r.Turn, r.Why = true, "a dialog is in the input box's place"
		r.Question.Cut = r.Question.Cut || top == 0
		if len(r.Question.Options) == 0 && top > 0 {
			r.Question, r.Dialog, r.Why = nil, aca.Dialog{}, "an approval does not show its command yet"
		}
	}
}

// after returns the rows that follow the first paragraph.
func after(page []screen.Row) []screen.Row {
	start := slices.IndexFunc(page, func(row screen.Row) bool { return row.Text != "" })
	if start < 0 {
		return nil
	}
	return page[start+len(rows.Paragraphs(page)[0]):]
}

// theOne returns the index of the one cell that matches, or -1.
func theOne(cells []screen.Cell, matches func(screen.Cell) bool) int {
	i := slices.IndexFunc(cells, matches)
	if i < 0 || slices.ContainsFunc(cells[i+1:], matches) {
		return -1
	}
	return i
}
