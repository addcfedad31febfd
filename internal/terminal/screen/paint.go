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
	// Fresh says that its main screen still holds its owner's text. That is left alone
	// while MainIsEmpty, and otherwise scrolled away under the history.
	Fresh bool

	// A smaller view shows the foot of what is drawn. Raised and Left move it up and to the right.
	Raised, Left int
	// Mark is drawn faint at the end of the first row.
	Mark string
	// Scrollback are rows to add to the view's scrollback, each like a Row.
	Scrollback [][]byte
}

// RowsAbove counts the rows that lie above a view which is not raised.
func (t *Terminal) RowsAbove(view View) int {
	return rowsAbove(*t.grid.shown, t.grid.cursor.Y, view.Rows)
}

func rowsAbove(lines [][]glyph, cursorY, height int) int {
	return max(max(usedRows(lines), min(cursorY+1, len(lines)))-height, 0)
}

// MainIsEmpty reports whether the main screen and the history have nothing to show,
// as with a program that has only used the alternate screen.
func (t *Terminal) MainIsEmpty() bool { return t.history.size == 0 && usedRows(t.mainLines()) == 0 }

// Paint returns what makes a view show this terminal, and leaves it with t.Settings().
// One of the same size can then be sent what Write forwards, unless its main screen was left
// alone and is shown. One of another size shows the part that fits, and has to be painted
// again after each change.
func (t *Terminal) Paint(view View) []byte {
	p, to := newPainter(t, view), t.Settings()
	// Leaving the alternate screen may flicker, so it is not done for every change.
	if p.sameSize() || p.Fresh || !p.Shown.alternate || !to.alternate {
		p.showMain(to)
		if !p.sparesMain {
			p.paintMain()
			p.saveCursor(t.saved[0])
		}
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
	if to.alternate || !p.sparesMain {
		p.placeCursor()
	}
	p.out = p.Shown.appendChange(p.out, to)
	if t.title != "" {
		p.out = appendOSC(p.out, "0;"+t.title)
	}
	return appendMode(p.out, "?", modeFrame, t.inFrame && p.sameSize())
}

// Release returns what hands a view back to its owner: the main screen, every setting
// as it starts, and the cursor on a new line under the text.
func (t *Terminal) Release(view View) []byte {
	p := newPainter(t, view)
	p.showMain(Settings{})
	if !p.sparesMain {
		p.paintMain()
		used := usedRows(t.mainLines())
		if p.moveTo(0, used-1); used > 0 {
			p.write("\r\n")
		}
	}
	if p.Shown.ownTabs {
		p.setTabs(isDefaultTab)
	}
	return appendMode(p.Shown.appendChange(p.out, Settings{}), "?", modeFrame, false)
}

// Dump returns what brings a new Terminal of the same size to this one's state.
func (t *Terminal) Dump(withHistory bool) []byte {
	out := t.Paint(View{Cols: t.grid.cols, Rows: t.grid.rows, Fresh: withHistory && t.history.size > 0})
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
