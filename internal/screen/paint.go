package screen

import (
	"encoding/base64"
	"slices"
)

// View is a real terminal that shows this one.
type View struct {
	Cols, Rows int
	// Shown is the settings that the real terminal has now.
	Shown Settings
	// Fresh says that nothing was painted on it yet. What it holds is then scrolled
	// away and not overwritten, and the history is painted too.
	Fresh bool
}

// plainState undoes all that changes how text is drawn, apart from the Settings.
const plainState = "\x1b[0m\x1b]8;;\x1b\\\x1b(B\x1b)B\x0f\x1b[?6l\x1b[r"

// Paint returns what makes a view show this terminal, and leaves it with t.Settings().
// One of the same size can then be sent what Write forwards. One of another size shows
// the part that fits, and has to be painted again after each change.
func (t *Terminal) Paint(view View) []byte {
	p := painter{t: t, View: view}
	to := t.Settings()
	p.begin()
	// Leaving the alternate screen may flicker, so it is not done for every change.
	if p.sameSize() || !p.Shown.alternate || !to.alternate {
		p.paintMain(to)
		p.saveCursor(t.saved[0])
	}
	if to.alternate {
		p.showAlternate(true)
		p.setKitty(to)
		p.paintLines(*t.grid.shown, t.grid.cursor.Y)
		p.saveCursor(t.saved[1])
	}
	if p.Shown.ownTabs || to.ownTabs {
		p.setTabs(func(x int) bool { return x < t.grid.cols && (*t.grid.tabs)[x] })
	}
	p.placeCursor()
	p.out = p.Shown.appendChange(p.out, to)
	if t.title != "" {
		p.out = appendOSC(p.out, "0;"+t.title)
	}
	return appendMode(p.out, "?", modeFrame, t.inFrame && p.sameSize())
}

// Release returns what hands a view back to its owner: the main screen, every setting
// as it starts, and the cursor on a new line under the text.
func (t *Terminal) Release(view View) []byte {
	p := painter{t: t, View: view}
	p.begin()
	p.paintMain(Settings{})
	if p.Shown.ownTabs {
		p.setTabs(isDefaultTab)
	}
	used := usedRows(t.mainLines())
	if p.moveTo(0, used-1); used > 0 {
		p.write("\r\n")
	}
	return appendMode(p.Shown.appendChange(p.out, Settings{}), "?", modeFrame, false)
}

// Dump returns what brings a new Terminal of the same size to this one's state.
func (t *Terminal) Dump(withHistory bool) []byte {
	out := t.Paint(View{Cols: t.grid.cols, Rows: t.grid.rows, Fresh: withHistory})
	if s := t.status; s.State != "" {
		message := base64.StdEncoding.EncodeToString([]byte(s.Message))
		out = appendOSC(out, "7501;state="+s.State+":kind="+s.Kind+":msg="+message)
	}
	return out
}

// Unfinished returns the start of the character or sequence that the last Write ended in.
// Whoever follows a Dump with raw output needs it in between.
func (t *Terminal) Unfinished() []byte {
	switch k := &t.tokens; k.state {
	case inText:
		return nil
	case inStringEnd:
		return append(slices.Clone(k.pending), escape)
	default:
		return slices.Clone(k.pending)
	}
}

type painter struct {
	t *Terminal
	View
	// first is the terminal's row that is at the top of the view.
	first int
	out   []byte
}

func (p *painter) write(text string) { p.out = append(p.out, text...) }

func (p *painter) sameSize() bool { return p.Cols == p.t.grid.cols && p.Rows == p.t.grid.rows }

func (p *painter) moveTo(x, y int) { p.out = appendCSI(p.out, "", 'H', max(y-p.first, 0)+1, x+1) }

func (p *painter) begin() {
	p.out = appendMode(p.out, "?", modeFrame, true)
	drawing := p.Shown
	drawing.insert = false
	drawing.set(modeAutowrap, true)
	drawing.set(modeCursorVisible, false)
	p.out, p.Shown = p.Shown.appendChange(p.out, drawing), drawing
}

func (p *painter) showAlternate(on bool) {
	if p.Shown.alternate != on {
		p.out, p.Shown.alternate = appendMode(p.out, "?", modeAlternate, on), on
	}
}

// setKitty sets the flags of the screen that is shown.
func (p *painter) setKitty(to Settings) {
	i := p.Shown.screen()
	p.out, p.Shown.kitty[i] = p.Shown.kitty[i].appendChange(p.out, to.kitty[i]), to.kitty[i]
}

func (p *painter) paintMain(to Settings) {
	t := p.t
	if !to.alternate && p.Shown.kitty[1] != to.kitty[1] {
		p.showAlternate(true)
		p.setKitty(to)
	}
	p.showAlternate(false)
	p.setKitty(to)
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
