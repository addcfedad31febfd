package screen

import "slices"

// Resize changes the size. Wrapped lines of the main screen wrap anew, and lines that no
// longer fit go to the history. The alternate screen is cut, as its program will redraw it.
func (t *Terminal) Resize(cols, rows int) {
	g := &t.grid
	cols, rows = max(cols, 1), max(rows, 1)
	if cols == g.cols && rows == g.rows {
		return
	}
	x, y := g.cursor.X, g.cursor.Y
	if t.settings.alternate {
		x, y = t.saved[0].x, t.saved[0].y
	} else if g.wrapPending() {
		x++
	}
	lines, x, y := rewrap(t.mainLines(), cols, x, y)
	gone := min(max(len(lines)-rows, 0), y)
	for _, line := range lines[:gone] {
		t.keep(line)
	}
	lines, y = lines[gone:], y-gone

	if t.settings.alternate {
		for _, line := range *g.shown {
			line[g.cols-1].Mode &^= rowFlags
			splitAt(line, cols)
		}
	}
	g.cursor.Attr = blank
	g.vt.Resize(cols, rows)
	g.cols, g.rows, g.top, g.bottom = cols, rows, 0, rows-1
	for x := range *g.tabs {
		(*g.tabs)[x] = isDefaultTab(x)
	}
	for i, line := range t.mainLines() {
		if erase(line); i < len(lines) {
			copy(line, lines[i])
		}
	}
	if t.settings.alternate {
		t.saved[0].x, t.saved[0].y = x, y
	} else if g.moveTo(x, y); x >= cols {
		g.cursor.State |= wrapPending
	}
}

func isDefaultTab(x int) bool { return x > 0 && x%8 == 0 }

func (t *Terminal) mainLines() [][]glyph {
	if t.settings.alternate {
		return *t.grid.hidden
	}
	return *t.grid.shown
}

// usedRows counts the lines down to the last that is not blank.
func usedRows(lines [][]glyph) int {
	n := len(lines)
	for n > 0 && len(trimmed(lines[n-1])) == 0 {
		n--
	}
	return n
}

// rewrap lays the lines out at another width, and finds the cursor among them.
func rewrap(lines [][]glyph, cols, cursorX, cursorY int) (out [][]glyph, x, y int) {
	cursorY = min(cursorY, len(lines)-1)
	column := 0
	newLine := func() {
		out, column = append(out, slices.Repeat([]glyph{blank}, cols)), 0
	}
	for oldY, line := range lines[:max(usedRows(lines), cursorY+1)] {
		if oldY == 0 || !isWrapped(lines[oldY-1]) {
			newLine()
		}
		cells := trimmed(line)
		if isWrapped(line) {
			cells = unpadded(line)
		}
		for oldX, cell := range cells {
			wide := oldX+1 < len(cells) && cells[oldX+1].Char == wideTail
			if cols == 1 && (wide || cell.Char == wideTail) {
				cell, wide = blank, false
			}
			if column == cols || wide && column == cols-1 {
				last := &out[len(out)-1][cols-1]
				if last.Mode |= wrapped; column < cols {
					last.Mode |= padding
				}
				newLine()
			}
			if oldX == cursorX && oldY == cursorY {
				x, y = column, len(out)-1
			}
			cell.Mode &^= rowFlags
			out[len(out)-1][column] = cell
			column++
		}
		if oldY == cursorY && cursorX >= len(cells) {
			x, y = min(column+cursorX-len(cells), max(column, cols-1)), len(out)-1
		}
	}
	return out, x, y
}
