package display

import (
	"io"
	"os"

	"golang.org/x/term"
)

// Color is an SGR parameter. The terminal's own palette suits both light and dark themes.
type Color string

// The colours.
const (
	Plain  Color = ""
	Bold   Color = "1"
	Faint  Color = "2"
	Red    Color = "31"
	Green  Color = "32"
	Yellow Color = "33"
	Cyan   Color = "36"
)

// Style is what an output can show. The zero Style suits a pipe.
type Style struct {
	Colors bool
	// Width is the terminal's, or 0 for no limit.
	Width int
}

// StyleOf returns the Style for w. It respects NO_COLOR, and sends the terminal no query.
func StyleOf(w io.Writer) Style {
	file, ok := w.(*os.File)
	if !ok {
		return Style{}
	}
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return Style{}
	}
	return Style{Width: width, Colors: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// Paint colours text that is already safe.
func (s Style) Paint(color Color, text string) string {
	if !s.Colors || color == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(color) + "m" + text + "\x1b[0m"
}
