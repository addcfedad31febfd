package screen

import (
	"bytes"
	"strings"
)

// Export returns the screen as lines to print, less the blank ones at its end. With history,
// the lines that scrolled off come first; with styles, the lines keep their colours and links.
func (t *Terminal) Export(withHistory, withStyles bool) string {
	var out []byte
	if withHistory {
		out = t.history.appendTo(out)
	}
	for _, line := range *t.grid.shown {
		out = append(t.appendCells(out, trimmed(line)), '\n')
	}
	if !withStyles {
		out = unstyled(out)
	}
	var text strings.Builder
	for line := range bytes.Lines(out) {
		text.Write(bytes.TrimRight(line, " \r\n"))
		text.WriteByte('\n')
	}
	return strings.TrimRight(text.String(), "\n")
}

// unstyled takes out, in place, the two kinds of sequence that appendCells writes.
func unstyled(rest []byte) []byte {
	out := rest[:0]
	for {
		text, sequence, found := bytes.Cut(rest, []byte{escape})
		if out = append(out, text...); !found {
			return out
		}
		_, rest, _ = bytes.Cut(sequence, []byte(pick(sequence[0] == '[', "m", terminator)))
	}
}
