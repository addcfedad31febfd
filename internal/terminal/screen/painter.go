package screen

import (
	"slices"
	"unicode/utf8"
)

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

func (p *painter) moveTo(x, y int) {
	p.out = appendCSI(p.out, "", 'H', max(y-p.first, 0)+1, max(x-p.Left, 0)+1)
}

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
		p.write("\x1b[0m\r")
		p.out = t.history.appendTo(p.out)
	} else if len(p.Scrollback) > 0 {
		p.erase()
		p.write("\x1b[H")
	}
	for _, row := range p.Scrollback {
		p.out = append(append(p.out, row...), "\r\n"...)
	}
	if p.Fresh || len(p.Scrollback) > 0 {
		// The line feeds bring the line after all that to the top.
		p.out = append(p.out, slices.Repeat([]byte{'\n'}, p.Rows-1)...)
	}
	cursorY := t.grid.cursor.Y
	if t.settings.alternate {
		cursorY = t.saved[0].y
	}
	p.paintLines(t.mainLines(), cursorY)
}

func (p *painter) erase() {
	p.write(plainState)
	// Row by row, as some terminals copy the screen to their scrollback when it is erased whole.
	for y := range p.Rows {
		p.out = append(appendCSI(p.out, "", 'H', y+1), "\x1b[2K"...)
	}
}

func (p *painter) paintLines(lines [][]glyph, cursorY int) {
	p.erase()
	// An agent's input box is at the bottom, so a short view loses the top.
	p.first = max(rowsAbove(lines, cursorY, p.Rows)-p.Raised, 0)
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
		if cells = cells[min(p.Left, len(cells)):]; len(cells) > 0 && cells[0].Char == wideTail {
			cells = append([]glyph{blank}, cells[1:]...)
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
	if p.Mark != "" {
		p.moveTo(p.Left+min(p.Cols, p.t.grid.cols)-utf8.RuneCountInString(p.Mark), p.first)
		p.write("\x1b[2m" + p.Mark + "\x1b[0m")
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
