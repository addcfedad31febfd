package screen

import (
	"strconv"

	"github.com/hinshun/vt10x"
)

// Bits of a glyph's Mode, above those of Attr.
const (
	blink = int16(Strike) << (1 + iota)
	concealed
	overline
	doubleUnderline
	curlyUnderline
	// wrapped, on a line's last cell, says that the text goes on in the next line.
	wrapped
	// padding is a last cell left empty because the next character was wide.
	padding

	publicAttrs = blink - 1
	underlines  = int16(Underline) | doubleUnderline | curlyUnderline
	rowFlags    = wrapped | padding
)

// style is how a character looks.
type style struct {
	fg, bg Color
	attrs  int16
	link   uint16
}

// A Color leaves six bits of a glyph's FG and six of its BG for the link's number.
const (
	colorBits = 26
	colorMask = 1<<colorBits - 1
)

func (s style) glyph(char rune) glyph {
	return glyph{
		Char: char,
		Mode: s.attrs,
		FG:   vt10x.Color(s.fg) | vt10x.Color(s.link>>6)<<colorBits,
		BG:   vt10x.Color(s.bg) | vt10x.Color(s.link&63)<<colorBits,
	}
}

func styleOf(g glyph) style {
	return style{
		fg:    Color(g.FG & colorMask),
		bg:    Color(g.BG & colorMask),
		attrs: g.Mode &^ rowFlags,
		link:  uint16(g.FG>>colorBits<<6 | g.BG>>colorBits),
	}
}

// attrCodes has the SGR codes that turn each attribute on and off.
var attrCodes = [...]struct {
	bit     int16
	on, off int
}{
	{int16(Bold), 1, 22}, {int16(Faint), 2, 22}, {int16(Italic), 3, 23}, {int16(Underline), 4, 24},
	{blink, 5, 25}, {int16(Inverse), 7, 27}, {concealed, 8, 28}, {int16(Strike), 9, 29}, {overline, 53, 55},
}

// apply is SGR.
func (s *style) apply(p *params) {
	for i := 0; i < len(p.values); {
		code, end := p.values[i], i+1
		for p.joined>>end&1 != 0 {
			end++
		}
		args := p.values[i+1 : end]
		switch {
		case code == 38 || code == 48 || code == 58:
			if len(args) == 0 {
				end = min(end+colorLength(p.at(end)), len(p.values))
				args = p.values[i+1 : end]
			}
			s.setColor(code, args)
		case code == 4 && len(args) > 0:
			s.setUnderline(args[0])
		default:
			s.applyCode(code)
		}
		i = end
	}
}

// colorLength is how many parameters a colour of this kind takes, the kind included.
func colorLength(kind int) int {
	if kind == 2 {
		return 4
	}
	return 2
}

func (s *style) setColor(code int, args []int) {
	var color Color
	switch n := len(args); {
	case n == 2 && args[0] == 5 && args[1] < 256:
		color = Palette(uint8(args[1]))
	case (n == 4 || n == 5) && args[0] == 2 && args[n-3]|args[n-2]|args[n-1] < 256:
		color = RGB(uint8(args[n-3]), uint8(args[n-2]), uint8(args[n-1]))
	default:
		return
	}
	switch code {
	case 38:
		s.fg = color
	case 48:
		s.bg = color
	}
}

func (s *style) setUnderline(kind int) {
	s.attrs &^= underlines
	switch kind {
	case 0:
	case 2:
		s.attrs |= int16(Underline) | doubleUnderline
	case 3:
		s.attrs |= int16(Underline) | curlyUnderline
	default:
		s.attrs |= int16(Underline)
	}
}

func (s *style) applyCode(code int) {
	switch {
	case code == 0:
		*s = style{link: s.link}
	case code == 39:
		s.fg = 0
	case code == 49:
		s.bg = 0
	case code >= 30 && code <= 37:
		s.fg = Palette(uint8(code - 30))
	case code >= 40 && code <= 47:
		s.bg = Palette(uint8(code - 40))
	case code >= 90 && code <= 97:
		s.fg = Palette(uint8(code - 90 + 8))
	case code >= 100 && code <= 107:
		s.bg = Palette(uint8(code - 100 + 8))
	case code == 4:
		s.setUnderline(1)
	case code == 21:
		s.setUnderline(2)
	case code == 24:
		s.setUnderline(0)
	default:
		for _, attr := range attrCodes {
			switch code {
			case attr.on:
				s.attrs |= attr.bit
			case attr.off:
				s.attrs &^= attr.bit
			}
		}
	}
}

// appendSGR appends the sequence that gives this look, whatever came before.
func (s style) appendSGR(out []byte) []byte {
	out = append(out, "\x1b[0"...)
	for _, attr := range attrCodes {
		if s.attrs&attr.bit != 0 {
			out = appendParams(out, attr.on)
		}
	}
	out = append(appendColor(appendColor(out, 30, s.fg), 40, s.bg), 'm')
	// These go apart, so that a terminal that knows no colons loses nothing else.
	if s.attrs&doubleUnderline != 0 {
		out = append(out, "\x1b[4:2m"...)
	} else if s.attrs&curlyUnderline != 0 {
		out = append(out, "\x1b[4:3m"...)
	}
	return out
}

func appendColor(out []byte, base int, color Color) []byte {
	if r, g, b, ok := color.Channels(); ok {
		return appendParams(out, base+8, 2, int(r), int(g), int(b))
	}
	switch n, ok := color.Index(); {
	case !ok:
		return out
	case n < 8:
		return appendParams(out, base+int(n))
	case n < 16:
		return appendParams(out, base+60+int(n)-8)
	default:
		return appendParams(out, base+8, 5, int(n))
	}
}

func appendParams(out []byte, params ...int) []byte {
	for _, param := range params {
		out = strconv.AppendInt(append(out, ';'), int64(param), 10)
	}
	return out
}
