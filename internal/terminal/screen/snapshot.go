package screen

import "strings"

// Snapshot is the terminal at one moment. It is valid until the next Write or Resize.
type Snapshot struct {
	Cols   int
	Rows   []Row
	Cursor Cursor
	Modes  Modes
	Title  string
	Status Status
	// Progress is the state of the last OSC 9;4, or -1 before the first.
	Progress int
}

// Row is one line of the screen.
type Row struct {
	// Text is the row as a person would copy it, without trailing spaces.
	Text string
	// Cells has one entry for each column.
	Cells []Cell
}

// Cell is one column of a row.
type Cell struct {
	// Rune is the first rune of the cell's cluster: a space when blank, and 0 in the
	// second column of a wide character.
	Rune   rune
	FG, BG Color
	Attrs  Attr
}

// Attr is a set of text styles.
type Attr uint8

// The styles.
const (
	Bold Attr = 1 << iota
	Faint
	Italic
	Underline
	Inverse
	Strike
)

// Is reports whether the cell has any of the styles.
func (c Cell) Is(attrs Attr) bool { return c.Attrs&attrs != 0 }

// Color is the default colour (zero), a palette entry or an RGB value.
// Inverse does not swap a cell's colours.
type Color uint32

const (
	paletteColor Color = 1 << 24
	rgbColor     Color = 2 << 24
)

// Palette returns entry n of the 256-colour palette.
func Palette(n uint8) Color { return paletteColor | Color(n) }

// RGB returns a true colour.
func RGB(r, g, b uint8) Color { return rgbColor | Color(r)<<16 | Color(g)<<8 | Color(b) }

// Index returns the colour's palette entry, if it is one.
func (c Color) Index() (n uint8, ok bool) { return uint8(c), c&paletteColor != 0 }

// Channels returns the colour's red, green and blue, if it is a true colour.
func (c Color) Channels() (r, g, b uint8, ok bool) {
	return uint8(c >> 16), uint8(c >> 8), uint8(c), c&rgbColor != 0
}

// Cursor is the terminal's own cursor, counted from 0.
type Cursor struct {
	X, Y    int
	Visible bool
}

// Modes are the terminal modes that matter to a parser or to typing.
type Modes struct {
	AltScreen      bool
	BracketedPaste bool
	AppCursorKeys  bool
	// InFrame is true inside a synchronized update (mode 2026).
	InFrame bool
}

// Status is the program's latest OSC 7501 report about its session. Reports with an
// id, which are about one task, are left out.
type Status struct {
	// State is idle, working, blocked, done or error; empty before the first and after clear.
	State string
	Kind  string
	// Message is the decoded msg.
	Message string
	// Starts counts the changes to working from a state other than blocked, and Blocks
	// the blocked reports, so that a reader notices one that came and went between two looks.
	Starts, Blocks int
}

// Text returns the rows, joined by newlines.
func (s *Snapshot) Text() string {
	var text strings.Builder
	for y, row := range s.Rows {
		if y > 0 {
			text.WriteByte('\n')
		}
		text.WriteString(row.Text)
	}
	return text.String()
}
