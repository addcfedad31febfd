package generic

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// promptAtCursor returns the row on which the text at the cursor starts, or -1, and the
// length of that row's prompt. MarkOf gives that length for any row, or 0.
func promptAtCursor(s *screen.Snapshot, markOf func(y int) int) (y, mark int) {
	// A line editor has bracketed paste on only while it reads, and then a draft may have several lines.
	editing := s.Modes.BracketedPaste && hasWords(s.Rows[s.Cursor.Y]) && s.Cursor.X > 0
	for y = s.Cursor.Y; y >= 0; y-- {
		if mark = markOf(y); mark > 0 {
			return y, mark
		}
		wrapped := y > 0 && len(s.Rows[y-1].Cells) > 1 && rows.Cut(s.Rows[y-1], s.Cols-2, s.Cols).Text != ""
		if !wrapped && !editing {
			break
		}
	}
	return -1, 0
}

// readBox reads what follows a prompt of mark bytes on row y.
func readBox(s *screen.Snapshot, y, mark int) (r aca.Reading) {
	row, left := content(s.Rows[y])
	mark = min(mark, len(row.Text))
	start := 0
	for start < len(row.Cells) && len(rows.Cut(row, 0, start).Text) < len(strings.TrimRight(row.Text[:mark], " ")) {
		start++
	}
	typed := isTyped(row.Cells[start:])
	if s.Cursor.Visible {
		if s.Cursor.Y == y && s.Cursor.X < left+start {
			return r
		}
		// Spaces do not show, but they move the cursor.
		typed = typed || s.Cursor.Y > y || s.Cursor.X > left+start+1
	}
	lines := []string{strings.TrimPrefix(row.Text[mark:], " ")}
	for _, next := range s.Rows[y+1 : boxEnd(s, y)] {
		next, _ = content(next)
		lines, typed = append(lines, next.Text), typed || isTyped(next.Cells)
	}
	r.Box = state.BoxEmpty
	if typed {
		r.Box, r.Text = state.BoxDraft, strings.Join(lines, "\n")
	}
	return r
}

// boxEnd returns the row after a box that starts on row y: its lower border, if it is
// drawn with borders, and otherwise the row below the cursor.
func boxEnd(s *screen.Snapshot, y int) int {
	isBorder := func(row screen.Row) bool { return strings.Contains(row.Text, "──") && !hasWords(row) }
	end := y + 1
	if s.Cursor.Visible {
		end = max(y, s.Cursor.Y) + 1
	}
	if y > 0 && isBorder(s.Rows[y-1]) {
		end += max(0, slices.IndexFunc(s.Rows[end:], isBorder))
	}
	return end
}

// isTyped tells text from a placeholder, which is dim but for a cursor drawn on its first letter.
func isTyped(cells []screen.Cell) bool {
	placeholder := screen.Faint
	if slices.ContainsFunc(cells, func(cell screen.Cell) bool { return cell.Rune > ' ' && cell.Is(screen.Faint) }) {
		placeholder |= screen.Inverse
	}
	return slices.ContainsFunc(cells, func(cell screen.Cell) bool { return cell.Rune > ' ' && !cell.Is(placeholder) })
}
