package opencode

import (
	"slices"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

const (
	// padding is how far text starts from the bar. OpenCode 2 makes it one less in a narrow box.
	padding = 3
	// A terminal wider than sidebarFrom may have a sidebar of sidebarWidth columns.
	sidebarFrom  = 120
	sidebarWidth = 42
)

// lead returns a row's first glyph and its column.
func lead(row screen.Row) (rune, int) {
	x := rows.Indent(row.Text)
	return rows.At(row, x).Rune, x
}

// lowestPanel returns the last row of the box or dialog that has the keys: all else with a bar lies above it.
func lowestPanel(s *screen.Snapshot) int {
	return rows.Above(s.Rows, len(s.Rows)-1, func(row screen.Row) bool {
		glyph, x := lead(row)
		return glyph == bar || glyph == corner && rows.At(row, x+1).Rune == edge
	})
}

// panelEnd returns the column at which a panel ends whose bar is in that row and column. Its colour
// tells that. Without one, only the blank gutter before a sidebar does.
func panelEnd(s *screen.Snapshot, y, left int) int {
	const margin = 2
	right, colour := left+1, rows.At(s.Rows[y], left+1).BG
	for right < s.Cols && rows.At(s.Rows[y], right).BG == colour {
		right++
	}
	sidebar := s.Cols - sidebarWidth
	if right <= sidebar || left != margin || s.Cols <= sidebarFrom {
		return min(right, s.Cols-min(left, margin))
	}
	hasSidebar := rows.At(s.Rows[y], left+1).BG == rows.At(s.Rows[y], 0).BG &&
		slices.ContainsFunc(s.Rows, func(row screen.Row) bool { return rows.Cut(row, sidebar, s.Cols).Text != "" }) &&
		!slices.ContainsFunc(s.Rows, func(row screen.Row) bool { return rows.Cut(row, sidebar-margin, sidebar+margin).Text != "" })
	if hasSidebar {
		return sidebar - margin
	}
	return min(right, s.Cols-margin)
}

// paneOf cuts the columns of a panel out of the rows. A row whose bar stands further left is cut from there.
func paneOf(all []screen.Row, left, right int) []screen.Row {
	pane := make([]screen.Row, len(all))
	for y, row := range all {
		shift := 0
		if glyph, x := lead(row); glyph == bar && x < left {
			shift = left - x
		}
		pane[y] = rows.Cut(row, left-shift, right-shift)
	}
	return pane
}

// panelTop returns the first row of the panel that ends in row bottom. A menu that sits on
// the box has the same bar, but on both sides and with less padding.
func panelTop(pane []screen.Row, bottom, padding int) int {
	return 1 + rows.Above(pane, bottom, func(row screen.Row) bool {
		return rows.At(row, 0).Rune != bar || rows.At(row, padding-1).Rune != ' ' || rows.At(row, len(row.Cells)-1).Rune == bar
	})
}
