package screen

import "slices"

// plainState undoes all that changes how text is drawn, apart from the Settings.
const plainState = "\x1b[0m\x1b]8;;\x1b\\\x1b(B\x1b)B\x0f\x1b[?6l\x1b[r"

// painter writes one Paint or Release, and keeps Shown up with what it has written.
type painter struct {
	t *Terminal
	View
	// sparesMain says that the view's main screen and its cursor are not to be touched.
	sparesMain bool
	// first is the terminal's row that is at the top of the view.
	first int
	out   []byte
}

func (p *painter) write(text string) { p.out = append(p.out, text...) }

func (p *painter) sameSize() bool { return p.Cols == p.t.grid.cols && p.Rows == p.t.grid.rows }

func (p *painter) moveTo(x, y int) { p.out = appendCSI(p.out, "", 'H', max(y-p.first, 0)+1, x+1) }

func newPainter(t *Terminal, view View) *painter {
	p := &painter{t: t, View: view, sparesMain: view.Fresh && t.MainIsEmpty()}
	p.out = appendMode(p.out, "?", modeFrame, true)
	drawing := p.Shown
	drawing.insert = false
	drawing.set(modeAutowrap, true)
	drawing.set(modeCursorVisible, false)
	p.out, p.Shown = p.Shown.appendChange(p.out, drawing), drawing
	return p
}

func (p *painter) showAlternate(on bool) {
	if p.Shown.alternate == on {
		return
	}
	if !on {
		p.write(plainState) // It moves the cursor, which leaving puts back.
	}
	p.out, p.Shown.alternate = appendMode(p.out, "?", modeAlternate, on), on
}

// setKitty sets the flags of the screen that is shown.
func (p *painter) setKitty(to Settings) {
	i := p.Shown.screen()
	p.out, p.Shown.kitty[i] = p.Shown.kitty[i].appendChange(p.out, to.kitty[i]), to.kitty[i]
}

func (p *painter) showMain(to Settings) {
	if !to.alternate && p.Shown.kitty[1] != to.kitty[1] {
		p.showAlternate(true)
		p.setKitty(to)
	}
	p.showAlternate(false)
	p.setKitty(to)
}

func (p *painter) paintMain() {
	t := p.t
	if p.Fresh {
		// The line feeds bring the line after the history to the top.
		p.write("\x1b[0m\r")
		p.out = append(t.history.appendTo(p.out), slices.Repeat([]byte{'\n'}, p.Rows-1)...)
	}
	cursorY := t.grid.cursor.Y
	if t.settings.alternate {
		cursorY = t.saved[0].y
	}
	p.paintLines(t.mainLines(), cursorY)
}

func (p *painter) paintLines(lines [][]glyph, cursorY int) {
	p.write(plainState)
	// Row by row, as some terminals copy the screen to their scrollback when it is erased whole.
	for y := range p.Rows {
		p.out = append(appendCSI(p.out, "", 'H', y+1), "\x1b[2K"...)
	}
	// An agent's input box is at the bottom, so a short view loses the top.
	p.first = max(max(usedRows(lines), min(cursorY+1, len(lines)))-p.Rows, 0)
	continues := false
	for y := p.first; y < min(len(lines), p.first+p.Rows); y++ {
		line, cells := lines[y], trimmed(lines[y])
		if continues {
			cells = line[:max(len(cells), 1)]
		} else if len(cells) > 0 {
			p.moveTo(0, y)
		}
		// Letting the view wrap by itself keeps the line whole for whoever copies it.
		continues = p.sameSize() && isWrapped(line) && y+1 < len(lines)
		if continues && len(line) > 1 && lines[y+1][1].Char == wideTail {
			cells = unpadded(line)
		}
		if len(cells) > p.Cols {
			end := p.Cols
			if cells[end].Char == wideTail {
				end--
			}
			cells = cells[:end]
		}
		p.out = p.t.appendCells(p.out, cells)
	}
}

// saveCursor leaves the cursor as it was saved, because entering the alternate screen saves it again.
func (p *painter) saveCursor(saved savedCursor) {
	if saved.origin {
		p.out = appendMode(p.out, "?", modeOrigin, true)
	}
	p.moveTo(saved.x, saved.y)
	p.setPen(saved.pen, saved.charsets)
	p.write("\x1b7")
}

func (p *painter) setPen(pen style, sets charsets) {
	p.out = p.t.appendStyleChange(p.out, style{}, pen)
	p.write(pick(sets.lines[0], "\x1b(0", "") + pick(sets.lines[1], "\x1b)0", "") + pick(sets.shifted, "\x0e", ""))
}

func (p *painter) setTabs(isStop func(x int) bool) {
	p.write("\x1b[3g")
	for x := range p.Cols {
		if isStop(x) {
			p.out = append(appendCSI(p.out, "", 'G', x+1), "\x1bH"...)
		}
	}
	p.write("\r")
}

func (p *painter) placeCursor() {
	t, g := p.t, &p.t.grid
	p.write(plainState)
	if !p.sameSize() {
		p.moveTo(g.cursor.X, g.cursor.Y)
		return
	}
	if g.top > 0 || g.bottom < g.rows-1 {
		p.out = appendCSI(p.out, "", 'r', g.top+1, g.bottom+1)
	}
	if g.origin() {
		p.out = appendMode(p.out, "?", modeOrigin, true)
	}
	// Only writing the last character makes a terminal wrap at the next.
	x := g.cursor.X
	if g.wrapPending() && g.line()[x].Char == wideTail {
		x--
	}
	p.moveTo(x, g.reportedRow()-1)
	if g.wrapPending() {
		p.out = t.appendCells(p.out, g.line()[x:])
	}
	p.setPen(t.pen, t.charsets)
}
