package screen

// control runs a C0 control character, also in the middle of a sequence.
func (t *Terminal) control(b byte) {
	g := &t.grid
	switch b {
	case escape:
		t.tokens.begin(inEscape, b)
		return
	case cancel, subst:
		t.tokens.state = inText
		return
	case '\r':
		g.moveTo(0, g.cursor.Y)
	case '\n', '\v', '\f':
		t.lineFeed()
	case '\b':
		g.moveTo(g.cursor.X-1, g.cursor.Y)
	case '\t':
		if !g.wrapPending() {
			g.write("\t")
		}
	case shiftOut, shiftIn:
		t.charsets.shifted = b == shiftOut
	case bell:
	default:
		return
	}
	t.effects.Forward = append(t.effects.Forward, b)
}

// drawing comes before each change to the cells. Erased ones take the pen's background.
func (t *Terminal) drawing() {
	t.effects.FrameEnded = false
	t.grid.cursor.Attr = style{bg: t.pen.bg}.glyph(' ')
}

func (t *Terminal) lineFeed() {
	if t.grid.cursor.Y == t.grid.bottom {
		t.scrollUp()
	}
	t.grid.moveRows(1)
}

// scrollUp scrolls by one line, which from the top of the main screen goes to the history.
// vt10x would lose it, and take several times as long over output of short lines.
func (t *Terminal) scrollUp() {
	t.drawing()
	g := &t.grid
	region := (*g.shown)[g.top : g.bottom+1]
	line := region[0]
	used := trimmed(line)
	if g.top == 0 && !t.settings.alternate {
		t.keep(used)
	}
	if g.cursor.Attr != blank {
		used = line
	}
	for x := range used {
		used[x] = g.cursor.Attr
	}
	copy(region, region[1:])
	region[len(region)-1] = line
}

// escape runs an escape sequence.
func (t *Terminal) escape(sequence []byte) (forward bool) {
	g := &t.grid
	switch name := sequence[1:]; string(name) {
	case "7":
		t.saveCursor()
	case "8":
		t.restoreCursor()
	case "D":
		t.lineFeed()
	case "E":
		t.lineFeed()
		g.moveTo(0, g.cursor.Y)
	case "H":
		t.settings.ownTabs = true
		g.write("\x1bH")
	case "M":
		t.drawing()
		g.write("\x1bM")
	case "=", ">":
		t.settings.appKeypad = name[0] == '='
	case "(0", "(B", "(A":
		t.charsets.lines[0] = name[1] == '0'
	case ")0", ")B", ")A":
		t.charsets.lines[1] = name[1] == '0'
	case "c":
		t.drawing()
		t.reset()
	case "Z":
		t.reply(primaryAttributes)
		return false
	default:
		return false
	}
	return true
}

// savedCursor is what DECSC keeps.
type savedCursor struct {
	x, y     int
	pen      style
	charsets charsets
	origin   bool
}

func (t *Terminal) saveCursor() {
	g := &t.grid
	saved := savedCursor{g.cursor.X, g.cursor.Y, t.pen, t.charsets, g.origin()}
	saved.pen.link = 0
	t.saved[t.settings.screen()] = saved
}

func (t *Terminal) restoreCursor() {
	saved := t.saved[t.settings.screen()]
	saved.pen.link = t.pen.link
	t.pen, t.charsets = saved.pen, saved.charsets
	t.grid.setOrigin(saved.origin)
	t.grid.moveTo(saved.x, saved.y)
}
