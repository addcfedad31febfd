package qwen

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

const (
	// signColumn is where an entry's sign, a spinner and the box's text start. Only the box's rules start
	// at the edge, and the text of replies and tools starts further right, so it can imitate neither.
	signColumn = 2
	// boxRows is the most rows of a draft that the box shows.
	boxRows = 10
	// modeLabel keeps Enter off a long paste in Vim's normal mode.
	modeLabel aca.Mode = "only the label of its paste"
)

func read(s *screen.Snapshot) (r aca.Reading) {
	r.Signal = titleSignal(s.Title)
	if !s.Modes.BracketedPaste {
		r.Why = "Qwen Code does not hold the terminal"
		return r
	}
	bottom := rows.Above(s.Rows, len(s.Rows)-1, isRule)
	top := rows.Above(s.Rows, bottom-1, isRule)
	switch {
	case top >= 0 && s.Cursor.Visible && top < s.Cursor.Y && s.Cursor.Y < bottom:
		readBox(&r, s.Rows[top+1:bottom], screen.Cursor{X: s.Cursor.X, Y: s.Cursor.Y - top - 1})
		readFooter(&r, s.Rows[bottom+1:], s.Cols)
		readWork(&r, withoutScrollbar(s.Rows[:top], s.Cols))
	case readDialog(&r, withoutScrollbar(s.Rows[bottom+1:], s.Cols)):
	case bottom >= 0:
		// The cursor comes back as the last part of each redraw.
		r.Partial, r.Menu, r.Why = true, true, "the input box does not have the cursor"
	default:
		r.Why = "neither the input box nor a known dialog is drawn"
	}
	return r
}

// isRule goes by the start, since the session's name or a command's hint may be drawn over the rest.
func isRule(row screen.Row) bool {
	return strings.HasPrefix(row.Text, ruleStart) || strings.HasPrefix(row.Text, "─ ") && strings.HasSuffix(row.Text, ruleStart)
}

// withoutScrollbar drops the last column, in which the conversation has no text.
func withoutScrollbar(all []screen.Row, cols int) []screen.Row {
	all = slices.Clone(all)
	for y, row := range all {
		if last := rows.At(row, cols-1).Rune; last == '█' || last == '│' {
			all[y] = rows.Cut(row, 0, cols-1)
		}
	}
	return all
}

// signOf returns the rune that starts a row in signColumn, or a space.
func signOf(row screen.Row) rune {
	if rows.Indent(row.Text) != signColumn {
		return ' '
	}
	return rows.At(row, signColumn).Rune
}

func hasSign(row screen.Row) bool { return signOf(row) != ' ' }

// readBox reads the rows between the rules. The cursor's row is counted from the first of them.
func readBox(r *aca.Reading, signed []screen.Row, cursor screen.Cursor) {
	sign := rows.At(signed[0], 0).Rune
	if !strings.ContainsRune(promptSigns, sign) {
		r.Menu, r.Why = true, "the input box searches the history"
		return
	}
	box := rows.Columns(signed, signColumn, len(signed[0].Cells))
	cursor.X -= signColumn
	hinted := hintsAt(box, cursor)
	if hinted && rows.Line(box) == teammatePlaceholder {
		r.Menu, r.Why = true, "the input box talks to another agent than the main one"
		return
	}
	r.Box, r.Why = state.BoxDraft, "the input box holds text"
	if hinted {
		box = append(box[:cursor.Y:cursor.Y], rows.Cut(box[cursor.Y], 0, cursor.X))
	}
	r.Text, r.Clipped = strings.ReplaceAll(strings.Join(rows.Texts(box), "\n"), cursorGuard, ""), len(box) >= boxRows
	switch {
	case sign == shellSign:
		r.Mode, r.Why = aca.ModeShell, "the input box is in shell mode"
	case hinted && cursor == (screen.Cursor{}):
		r.Box, r.Why = state.BoxEmpty, "the input box shows its placeholder or a suggestion"
	case !r.Clipped && runsAsCommand(r.Text):
		r.Mode = aca.ModeCommand
	}
}

// hintsAt reports whether all from the cursor on is a placeholder, a suggestion or a completion. In every
// theme such a hint has one colour, which the cursor's own cell lacks. In typed text that cell has its
// neighbour's colour, unless the neighbour starts a highlighted @file or /command.
func hintsAt(box []screen.Row, cursor screen.Cursor) bool {
	line := box[cursor.Y]
	under, next := rows.At(line, cursor.X), cursor.X+1
	if rows.At(line, next).Rune == 0 {
		next++ // The cursor is on a wide character.
	}
	first := rows.At(line, next)
	if first.FG == 0 {
		return cursor == screen.Cursor{} && rows.Indent(line.Text) == 2 && slices.Contains(placeholders, rows.Line(box))
	}
	if under.FG != 0 || first.Rune == '@' || first.Rune == '/' {
		return false
	}
	return !slices.ContainsFunc(append([]screen.Row{rows.Cut(line, next, len(line.Cells))}, box[cursor.Y+1:]...), func(row screen.Row) bool {
		return slices.ContainsFunc(row.Cells, func(cell screen.Cell) bool { return cell.Rune > ' ' && cell.FG != first.FG })
	})
}

// readFooter reads what lies below the box: the status line, the mode and the list of background agents.
func readFooter(r *aca.Reading, footer []screen.Row, cols int) {
	text := rows.Line(footer)
	r.Inserting, r.Normal = strings.Contains(text, insertBadge), strings.Contains(text, normalBadge)
	if r.Normal && r.Mode == aca.ModePrompt && pasteLabel().MatchString(aca.Squeeze(r.Text)) {
		r.Mode = modeLabel
	}
	if r.Text != "" && !slices.ContainsFunc(footer, func(row screen.Row) bool { return signOf(row) == '➜' }) {
		return // Completions may stand in the footer's place.
	}
	r.Turn = strings.Contains(text, " "+queuedSign+" ") || strings.Contains(text, queueKey)
	if task := runningTask().FindStringSubmatch(text); task != nil {
		r.Background = task[2] == ""
	}
	status, _, _ := strings.Cut(rows.Unwrap(rows.Texts(rows.Columns(footer, signColumn, cols)), cols-2*signColumn), "\n")
	if model := presetModel().FindStringSubmatch(status); model != nil && !strings.Contains(model[1], "  ") {
		r.Model = model[1]
	}
	for _, row := range footer {
		switch {
		case rows.IsBraille(signOf(row)):
			r.Starting, r.Why = true, "Qwen Code is still loading"
		case signOf(row) == panelCursor, strings.Contains(row.Text, " · ") && rows.Caret(row) > signColumn:
			r.Box, r.Menu, r.Why = state.BoxAbsent, true, "the list of background tasks has the keys"
		}
	}
}
