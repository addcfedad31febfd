package screen

import (
	"cmp"
	"fmt"
)

// Theme is the colours of a person's terminal. Those that are zero are not known, and
// are reported as xterm's on a black background.
type Theme struct {
	Foreground Color     `json:"foreground"`
	Background Color     `json:"background"`
	Palette    [16]Color `json:"palette"`
}

// SetTheme sets the colours that queries are answered with. It returns the report for the
// PTY, if they changed and the program asked to be told.
func (t *Terminal) SetTheme(theme Theme) (report []byte) {
	changed := theme != t.theme
	t.theme = theme
	if changed && t.settings.has(modeThemeReports) {
		return []byte(theme.report())
	}
	return nil
}

func (th *Theme) foreground() Color { return cmp.Or(th.Foreground, th.entry(7)) }

func (th *Theme) background() Color { return cmp.Or(th.Background, RGB(0, 0, 0)) }

// report says whether the theme is dark (1) or light (2).
func (th *Theme) report() string {
	r, g, b, _ := th.background().Channels()
	light := 299*int(r)+587*int(g)+114*int(b) > 1000*127
	return pick(light, "\x1b[?997;2n", "\x1b[?997;1n")
}

var xtermColors = [16]Color{
	0x000000, 0xcd0000, 0x00cd00, 0xcdcd00, 0x0000ee, 0xcd00cd, 0x00cdcd, 0xe5e5e5,
	0x7f7f7f, 0xff0000, 0x00ff00, 0xffff00, 0x5c5cff, 0xff00ff, 0x00ffff, 0xffffff,
}

// entry is a palette entry as a true colour: 16 of the theme's, a 6×6×6 cube, then greys.
func (th *Theme) entry(n uint8) Color {
	switch {
	case n < 16:
		return cmp.Or(th.Palette[n], rgbColor|xtermColors[n])
	case n < 232:
		levels, i := [6]uint8{0, 95, 135, 175, 215, 255}, n-16
		return RGB(levels[i/36], levels[i/6%6], levels[i%6])
	}
	grey := 8 + 10*(n-232)
	return RGB(grey, grey, grey)
}

// spec is a true colour as X11 writes it.
func (c Color) spec() string {
	r, g, b, _ := c.Channels()
	return fmt.Sprintf("rgb:%02x%02[1]x/%02x%02[2]x/%02x%02[3]x", r, g, b)
}
