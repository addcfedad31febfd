package screen

import (
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/displaywidth"
)

const (
	shiftOut = 0x0e
	shiftIn  = 0x0f

	// maxCluster bounds the bytes in one cell; further marks are dropped.
	maxCluster = 64
)

// charsets says whether G0 and G1 draw lines, and which is in use.
type charsets struct {
	lines   [2]bool
	shifted bool
}

func (c charsets) drawsLines() bool {
	if c.shifted {
		return c.lines[1]
	}
	return c.lines[0]
}

// lineDrawing is DEC's special graphics set, from '_' to '~'.
var lineDrawing = []rune(" ◆▒␉␌␍␊°±␤␋┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·")

// printASCII is print for a run of plain characters, a line at a time.
func (t *Terminal) printASCII(text []byte) {
	if t.settings.insert || t.charsets.drawsLines() {
		for _, b := range text {
			t.print(rune(b))
		}
		return
	}
	g, cell := &t.grid, t.pen.glyph(0)
	t.lastPrinted = rune(text[len(text)-1])
	for len(text) > 0 {
		t.makeRoom(1)
		cells := t.take(min(len(text), g.cols-g.cursor.X))
		for i := range cells {
			cell.Char = rune(text[i])
			cells[i] = cell
		}
		text = text[len(cells):]
	}
}

func (t *Terminal) print(r rune) {
	if r >= '_' && r <= '~' && t.charsets.drawsLines() {
		r = lineDrawing[r-'_']
	}
	width := displaywidth.Rune(r)
	if isFlagLetter(r) {
		// The second of a pair widens the first.
		width = 1
	}
	if r >= utf8.RuneSelf && t.extendCluster(r, width) || width == 0 {
		return
	}
	t.lastPrinted = r
	t.place(t.pen.glyph(r), width)
}

func (t *Terminal) place(cell glyph, width int) {
	if width > t.grid.cols {
		return
	}
	t.makeRoom(width)
	if t.settings.insert {
		t.drawing()
		t.insertBlanks(width)
	}
	cells := t.take(width)
	cells[0] = cell
	if width == 2 {
		cell.Char = wideTail
		cells[1] = cell
	}
}

// makeRoom wraps, or without autowrap steps back, if a character does not fit on the line.
func (t *Terminal) makeRoom(width int) {
	g := &t.grid
	if !g.wrapPending() && g.cursor.X+width <= g.cols {
		return
	}
	if !t.settings.has(modeAutowrap) {
		g.moveTo(g.cols-width, g.cursor.Y)
		return
	}
	if !g.wrapPending() {
		t.take(1)[0] = glyph{Char: ' ', Mode: padding}
	}
	g.line()[g.cols-1].Mode |= wrapped
	t.lineFeed()
	g.moveTo(0, g.cursor.Y)
}

// take returns the n cells at the cursor, for writing, and moves the cursor past them.
func (t *Terminal) take(n int) []glyph {
	g := &t.grid
	line, x := g.line(), g.cursor.X
	splitAt(line, x)
	splitAt(line, x+n)
	if g.cursor.X += n; g.cursor.X == g.cols {
		g.cursor.X--
		g.cursor.State |= wrapPending
	}
	t.effects.FrameEnded = false
	return line[x : x+n]
}

func isFlagLetter(r rune) bool { return r >= 0x1f1e6 && r <= 0x1f1ff }

// mayJoin reports whether a character that has a width of its own may yet join the cell before it.
// Most programs add up the widths of a grapheme's letters and vowel signs, but not those of emoji.
func (t *Terminal) mayJoin(r rune, afterCluster bool) bool {
	const skinTones = 0x1f3fb
	switch {
	case isFlagLetter(r), r >= skinTones && r < skinTones+5:
		return true
	case r >= 0x1160 && r <= 0x11ff, r >= 0xd7b0 && r <= 0xd7ff: // Hangul vowels and finals
		return true
	case r == 0x0e33, r == 0x0eb3, r == 0xff9e, r == 0xff9f: // Thai and Lao AM, and the voicing of half-width kana
		return t.narrow
	case unicode.Is(unicode.Mc, r):
		return t.narrow || unicode.Is(unicode.Other_Grapheme_Extend, r)
	}
	return afterCluster && (t.narrow || !unicode.IsLetter(r))
}

// extendCluster adds r to the character before the cursor, if the two are one grapheme.
// Going by the screen, and not by what else is in the read, makes the cut of reads irrelevant.
func (t *Terminal) extendCluster(r rune, width int) bool {
	g := &t.grid
	line, end := g.line(), g.cursor.X
	if g.wrapPending() {
		end++
	}
	if end == 0 {
		return false
	}
	x := end - 1
	if line[x].Char == wideTail {
		x--
	}
	cell := line[x]
	if width > 0 && !t.mayJoin(r, cell.Char >= firstCluster) {
		return false
	}
	cluster := string(utf8.AppendRune(t.appendChar(make([]byte, 0, maxCluster), cell.Char), r))
	graphemes := displaywidth.StringGraphemes(cluster)
	if graphemes.Next(); graphemes.Value() != cluster {
		return false
	}
	if len(cluster) > maxCluster {
		return true
	}
	if id := t.clusters.add(cluster, t.markClusters); id != 0 {
		cell.Char = firstCluster + rune(id)
	}
	t.effects.FrameEnded = false
	line[x] = cell
	if end-x == 1 && graphemes.Width() == 2 && (x+1 == g.cols || line[x+1].Char != wideTail) {
		g.moveTo(x, g.cursor.Y)
		t.place(cell, 2)
	}
	return true
}

// appendChar appends the text of a glyph's Char.
func (t *Terminal) appendChar(out []byte, char rune) []byte {
	switch {
	case char == wideTail:
		return out
	case char >= firstCluster:
		return append(out, t.clusters.text(int(char-firstCluster))...)
	}
	return utf8.AppendRune(out, char)
}

func (t *Terminal) markClusters(used []bool) {
	t.eachGlyph(func(cell glyph) {
		if cell.Char >= firstCluster {
			used[cell.Char-firstCluster] = true
		}
	})
}

func (t *Terminal) eachGlyph(visit func(glyph)) {
	for _, lines := range [][][]glyph{*t.grid.shown, *t.grid.hidden} {
		for _, line := range lines {
			for _, cell := range line {
				visit(cell)
			}
		}
	}
}
