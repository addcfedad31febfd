package screen

import (
	"reflect"
	"strconv"

	"github.com/hinshun/vt10x"
)

// glyph is a cell as it is stored. Char is a rune, wideTail or a cluster's number, and the
// other fields hold a style.
type glyph = vt10x.Glyph

const (
	// wideTail fills the second column of a wide character.
	wideTail = 0
	// firstCluster is added to a cluster's number, to put it above every rune.
	firstCluster = 0x110000
)

var blank = glyph{Char: ' '}

// Bits of vt10x.Cursor.State.
const (
	wrapPending = 1 << 1
	originMode  = 1 << 2
)

// grid is vt10x, which gets only well-formed sequences with parameters in range.
type grid struct {
	vt vt10x.Terminal
	// These point into vt: the visible lines, the other screen's, and the cursor.
	shown, hidden *[][]glyph
	cursor        *vt10x.Cursor
	tabs          *[]bool

	cols, rows int
	// top and bottom are the first and last row that scroll.
	top, bottom int
	sequence    []byte
}

func newGrid(cols, rows int) grid {
	vt := vt10x.New(vt10x.WithSize(cols, rows))
	g := grid{
		vt:     vt,
		shown:  field[[][]glyph](vt, "lines"),
		hidden: field[[][]glyph](vt, "altLines"),
		cursor: field[vt10x.Cursor](vt, "cur"),
		tabs:   field[[]bool](vt, "tabs"),
		cols:   cols, rows: rows, bottom: rows - 1,
	}
	g.cursor.Attr = blank
	for y := range rows {
		erase((*g.shown)[y])
		erase((*g.hidden)[y])
	}
	return g
}

// field reaches into vt10x's state, which has no way to set a cell but to print it: that
// costs two allocations a character, swaps and brightens colours, and knows no widths.
// The library's version is pinned, and a test checks the fields' types.
func field[T any](vt vt10x.Terminal, name string) *T {
	return (*T)(reflect.ValueOf(vt).Elem().FieldByName(name).Addr().UnsafePointer())
}

func erase(cells []glyph) {
	for x := range cells {
		cells[x] = blank
	}
}

// line returns the cursor's line.
func (g *grid) line() []glyph { return (*g.shown)[g.cursor.Y] }

func (g *grid) write(sequence string) {
	g.sequence = append(g.sequence[:0], sequence...)
	_, _ = g.vt.Write(g.sequence) // It fails only if its own bytes.Reader does.
}

// do runs a control sequence.
func (g *grid) do(final byte, params ...int) {
	g.sequence = appendCSI(g.sequence[:0], "", final, params...)
	_, _ = g.vt.Write(g.sequence)
}

func appendCSI(out []byte, prefix string, final byte, params ...int) []byte {
	out = append(append(out, "\x1b["...), prefix...)
	for i, param := range params {
		if i > 0 {
			out = append(out, ';')
		}
		out = strconv.AppendInt(out, int64(param), 10)
	}
	return append(out, final)
}

// moveTo puts the cursor on the nearest cell, counted from the screen's corner.
func (g *grid) moveTo(x, y int) {
	g.cursor.X, g.cursor.Y = min(max(x, 0), g.cols-1), min(max(y, 0), g.rows-1)
	g.cursor.State &^= wrapPending
}

// moveToAddress is moveTo for a program, whose rows in origin mode lie within the margins.
func (g *grid) moveToAddress(x, y int) {
	if g.origin() {
		y = min(y+g.top, g.bottom)
	}
	g.moveTo(x, y)
}

// moveRows moves the cursor down, or up, and stops at a margin on its way, which vt10x would pass.
func (g *grid) moveRows(n int) {
	y := g.cursor.Y + n
	if g.cursor.Y >= g.top {
		y = max(y, g.top)
	}
	if g.cursor.Y <= g.bottom {
		y = min(y, g.bottom)
	}
	g.moveTo(g.cursor.X, y)
}

func (g *grid) setMargins(top, bottom int) {
	if bottom = min(bottom, g.rows-1); top < bottom {
		g.top, g.bottom = top, bottom
		g.do('r', top+1, bottom+1)
	}
}

func (g *grid) wrapPending() bool { return g.cursor.State&wrapPending != 0 }

func (g *grid) origin() bool { return g.cursor.State&originMode != 0 }

func (g *grid) setOrigin(on bool) {
	g.cursor.State &^= originMode
	if on {
		g.cursor.State |= originMode
	}
}

// reportedRow is a row as the program counts it: from 1, and in origin mode from the margin.
func (g *grid) reportedRow() int {
	if g.origin() {
		return max(g.cursor.Y-g.top, 0) + 1
	}
	return g.cursor.Y + 1
}

// showAlternate picks a screen. The alternate one is blank each time.
func (g *grid) showAlternate(on bool) {
	// vt10x toggles, whichever screen is asked for.
	if on == (g.vt.Mode()&vt10x.ModeAltScreen != 0) {
		return
	}
	g.write("\x1b[?47l")
	if on {
		for _, line := range *g.shown {
			erase(line)
		}
	}
}

// splitAt blanks a wide character that lies across the left edge of column x.
func splitAt(line []glyph, x int) {
	if x > 0 && x < len(line) && line[x].Char == wideTail {
		line[x-1].Char, line[x].Char = ' ', ' '
	}
}
