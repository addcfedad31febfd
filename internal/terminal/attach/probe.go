package attach

import (
	"fmt"
	"strconv"
	"strings"

	"agentd/internal/terminal/screen"
)

// probe is what the person's terminal has said about itself.
type probe struct {
	theme     screen.Theme
	kittyKeys bool
	// answered says that it has answered all that it ever will.
	answered bool
}

// probeQueries asks for the colours and for kitty keys. It ends with DA1, which every
// terminal answers, and answers come in order.
func probeQueries() string {
	queries := "\x1b]10;?\x1b\\\x1b]11;?\x1b\\"
	for n := range len(screen.Theme{}.Palette) {
		queries += fmt.Sprintf("\x1b]4;%d;?\x1b\\", n)
	}
	return queries + "\x1b[?u\x1b[c"
}

func isThemeNews(answer string) bool { return strings.HasPrefix(answer, "\x1b[?997;") }

// lacksKittyKeys is false for a terminal that says nothing: it gets what the agent would send it directly.
func (p *probe) lacksKittyKeys() bool { return p.answered && !p.kittyKeys }

// take reads one answer, and reports whether it was the last.
func (p *probe) take(answer string) (last bool) {
	body, isColor := strings.CutPrefix(answer, "\x1b]")
	if !isColor {
		last = strings.HasSuffix(answer, "c")
		p.answered = p.answered || last
		p.kittyKeys = p.kittyKeys || strings.HasSuffix(answer, "u")
		return last
	}
	which, spec, _ := strings.Cut(strings.TrimRight(body, "\a\x1b\\"), ";rgb")
	entry, inPalette := strings.CutPrefix(which, "4;")
	switch color := parseColor(spec); {
	case which == "10":
		p.theme.Foreground = color
	case which == "11":
		p.theme.Background = color
	case inPalette && number(entry) < len(p.theme.Palette):
		p.theme.Palette[number(entry)] = color
	}
	return false
}

// parseColor reads what follows "rgb" in ":R/G/B" or "a:R/G/B/A", where each has one to
// four hex digits. It returns zero for anything else.
func parseColor(spec string) screen.Color {
	_, spec, _ = strings.Cut(spec, ":")
	fields := strings.Split(spec, "/")
	var channels [3]uint8
	if len(fields) < len(channels) {
		return 0
	}
	for i := range channels {
		value, err := strconv.ParseUint(fields[i], 16, 16)
		if err != nil || len(fields[i]) > 4 {
			return 0
		}
		full := uint64(1)<<(4*len(fields[i])) - 1
		channels[i] = uint8((value*255 + full/2) / full)
	}
	return screen.RGB(channels[0], channels[1], channels[2])
}
