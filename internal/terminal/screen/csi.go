package screen

// csi runs a control sequence.
func (t *Terminal) csi(sequence []byte) (forward bool) {
	body, final := sequence[2:len(sequence)-1], sequence[len(sequence)-1]
	// The name is the sequence less its numbers, such as "?$p".
	name := make([]byte, 0, 3)
	if len(body) > 0 && body[0] >= '<' {
		name, body = append(name, body[0]), body[1:]
	}
	if last := len(body) - 1; last >= 0 && body[last] < '0' {
		name, body = append(name, body[last]), body[:last]
	}
	name = append(name, final)
	p := &t.tokens.params
	if !p.parse(body) {
		return false
	}
	switch string(name) {
	case "m":
		t.pen.apply(p)
	case "?h", "?l":
		t.setPrivateModes(p.values, final)
		return false
	case "h", "l":
		t.setModes(p.values, final)
		return false
	case ">u", "<u", "=u":
		t.settings.kitty[t.settings.screen()].change(name[0], p.at(0), p.at(1))
		return !t.hideKittyKeys
	case ">m":
		if p.at(0) != 4 {
			return false
		}
		t.settings.modifyOtherKeys = p.at(1)
	case " q":
		t.settings.cursorShape = p.at(0)
	case "!p":
		t.softReset()
	default:
		if len(name) == 1 && (t.move(final, p) || t.edit(final, p.at(0))) {
			return true
		}
		t.answer(string(name), p)
		return false
	}
	return true
}

// move runs a sequence that is about the cursor, if final names one.
func (t *Terminal) move(final byte, p *params) (known bool) {
	g := &t.grid
	n, x, y := max(p.at(0), 1), g.cursor.X, g.cursor.Y
	switch final {
	case 'A':
		g.moveRows(-n)
	case 'B', 'e':
		g.moveRows(n)
	case 'C', 'a':
		g.moveTo(x+n, y)
	case 'D':
		g.moveTo(x-n, y)
	case 'E':
		g.moveTo(0, y)
		g.moveRows(n)
	case 'F':
		g.moveTo(0, y)
		g.moveRows(-n)
	case 'G', '`':
		g.moveTo(n-1, y)
	case 'H', 'f':
		g.moveToAddress(p.at(1)-1, n-1)
	case 'd':
		g.moveToAddress(x, n-1)
	case 'I', 'Z':
		g.do(final, min(n, g.cols))
	case 'g':
		t.settings.ownTabs = true
		g.do('g', p.at(0))
	case 'r':
		if bottom := p.at(1); bottom > 0 {
			g.setMargins(n-1, bottom-1)
		} else {
			g.setMargins(n-1, g.rows-1)
		}
	case 's':
		t.saveCursor()
	case 'u':
		t.restoreCursor()
	default:
		return false
	}
	return true
}

// edit runs a sequence that changes cells, if final names one.
func (t *Terminal) edit(final byte, param int) (known bool) {
	g := &t.grid
	n, x, line := max(param, 1), g.cursor.X, g.line()
	switch final {
	case 'J', 'K':
		t.drawing()
		t.eraseAround(final, param)
	case '@':
		t.drawing()
		t.insertBlanks(n)
	case 'P', 'X':
		t.drawing()
		splitAt(line, x)
		splitAt(line, x+n)
		line[g.cols-1].Mode &^= rowFlags
		g.do(final, n)
	case 'S':
		for range min(n, g.bottom-g.top+1) {
			t.scrollUp()
		}
	case 'T', 'L', 'M':
		t.drawing()
		g.do(final, n)
	case 'b':
		for i := 0; i < min(n, g.cols) && t.lastPrinted != 0; i++ {
			t.print(t.lastPrinted)
		}
	default:
		return false
	}
	return true
}

// eraseAround is ED and EL.
func (t *Terminal) eraseAround(final byte, which int) {
	const after, before, scrollback = 0, 1, 3
	g := &t.grid
	switch {
	case which == after && g.wrapPending():
		// The last column was just written, and stays.
		if final == 'J' && g.cursor.Y < g.rows-1 {
			cursor := *g.cursor
			g.moveTo(0, cursor.Y+1)
			g.do('J')
			*g.cursor = cursor
		}
		g.line()[g.cols-1].Mode &^= rowFlags
		return
	case which == after:
		splitAt(g.line(), g.cursor.X)
	case which == before:
		splitAt(g.line(), g.cursor.X+1)
		if final == 'J' && g.cursor.Y == 1 {
			// vt10x spares the first row when the cursor is on the second.
			g.cursor.Y--
			g.do('K', 2)
			g.cursor.Y++
		}
	case which == scrollback && final == 'J':
		t.history = history{}
	}
	g.do(final, which)
}

func (t *Terminal) insertBlanks(n int) {
	g := &t.grid
	splitAt(g.line(), g.cursor.X)
	splitAt(g.line(), max(g.cols-n, g.cursor.X))
	g.do('@', n)
}
