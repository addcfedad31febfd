package top

import (
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"agentd/internal/client/display"
)

const (
	// maxLineBytes bounds the work of wrapping one line. A longer one is split.
	maxLineBytes = 2 << 10
	// maxLines bounds the memory of one screen.
	maxLines = 500_000
)

// line is a line of a pager. It is wrapped, and made safe, only when it comes into view.
type line struct {
	// gutter stands before the first row, and is safe already.
	gutter string
	text   string
	color  display.Color
	// about is what starts at this line, if anything. It must be comparable.
	about any
}

type lines []line

// add appends a text of any size. Only its first line has the gutter and about.
func (ls *lines) add(l line) {
	for text := range strings.SplitSeq(strings.TrimRight(l.text, "\n"), "\n") {
		for first := true; (first || text != "") && len(*ls) <= maxLines; first = false {
			cut := min(len(text), maxLineBytes)
			for cut < len(text) && cut > maxLineBytes-utf8.UTFMax && !utf8.RuneStart(text[cut]) {
				cut--
			}
			if l.text, text = text[:cut], text[cut:]; len(*ls) == maxLines {
				l = line{text: "… The rest is too long to show here.", color: display.Red}
			}
			if *ls = append(*ls, l); l.about != nil || strings.Trim(l.gutter, " ") != "" {
				l.gutter, l.about = strings.Repeat(" ", ansi.StringWidth(l.gutter)), nil
			}
		}
	}
}

// say appends a text, unless it is empty.
func (ls *lines) say(color display.Color, text string) {
	if text != "" {
		ls.add(line{text: text, color: color})
	}
}

// item appends a name, such as a file's, on one line of a list.
func (ls *lines) item(color display.Color, text string) {
	ls.add(line{gutter: "  ", text: display.Line(text), color: color})
}

// quote appends somebody's text behind a bar, which keeps its lines from passing for ours.
func (ls *lines) quote(text string) {
	for row := range strings.Lines(text) {
		ls.add(line{gutter: "│ ", text: row})
	}
}

// gap appends an empty line, unless nothing stands above it.
func (ls *lines) gap() {
	if len(*ls) > 0 {
		ls.add(line{})
	}
}
