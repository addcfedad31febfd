package script

import (
	"strings"
	"unicode/utf8"
)

const (
	tailBytes, tailLines = 2 << 10, 12
	// maxShown keeps a flood from costing a slow client its connection.
	maxShown = 2 << 20
)

// output passes whole characters on, and remembers the end.
type output struct {
	show    func(string)
	shown   int
	partial []byte
	tail    []byte
}

func (o *output) Write(p []byte) (int, error) {
	o.tail = append(o.tail, p...)
	o.tail = o.tail[max(len(o.tail)-tailBytes, 0):]

	o.partial = append(o.partial, p...)
	whole := len(o.partial)
	for i := whole - 1; i >= max(whole-utf8.UTFMax, 0); i-- {
		if utf8.RuneStart(o.partial[i]) {
			if !utf8.FullRune(o.partial[i:]) {
				whole = i
			}
			break
		}
	}
	o.pass(whole)
	return len(p), nil
}

// flush passes the rest on, and ends its line.
func (o *output) flush() {
	if len(o.tail) > 0 && o.tail[len(o.tail)-1] != '\n' {
		o.partial = append(o.partial, '\n')
	}
	o.pass(len(o.partial))
}

func (o *output) pass(n int) {
	text := string(o.partial[:n])
	o.partial = o.partial[n:]
	if o.show == nil || n == 0 || o.shown > maxShown {
		return
	}
	if o.shown += n; o.shown > maxShown {
		text = "\n(output past 2 MiB is not shown)\n"
	}
	o.show(text)
}

func (o *output) lastLines() string {
	lines := strings.FieldsFunc(strings.ToValidUTF8(string(o.tail), ""), func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.Join(lines[max(len(lines)-tailLines, 0):], "\n")
}
