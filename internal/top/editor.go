package top

import (
	"slices"
	"strings"
	"unicode"

	tea "charm.land/bubbletea/v2"

	"agentd/internal/client/display"
)

// editor is a text on one row. The text input of the bubbles library would link a clipboard
// package, which searches PATH at the start of every agentd command.
type editor struct {
	label  string
	text   []rune
	cursor int
}

func (e *editor) String() string { return string(e.text) }

func (e *editor) insert(text string) {
	runes := []rune(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text))
	e.text = slices.Insert(e.text, e.cursor, runes...)
	e.cursor += len(runes)
}

func (e *editor) erase(from, to int) {
	from, to = max(from, 0), min(to, len(e.text))
	e.text, e.cursor = slices.Delete(e.text, from, to), from
}

func (e *editor) press(key tea.KeyPressMsg) {
	switch key.String() {
	case "left", "ctrl+b":
		e.cursor = max(e.cursor-1, 0)
	case "right", "ctrl+f":
		e.cursor = min(e.cursor+1, len(e.text))
	case "home", "ctrl+a":
		e.cursor = 0
	case "end", "ctrl+e":
		e.cursor = len(e.text)
	case "backspace", "ctrl+h":
		e.erase(e.cursor-1, e.cursor)
	case "delete", "ctrl+d":
		e.erase(e.cursor, e.cursor+1)
	case "ctrl+u":
		e.erase(0, e.cursor)
	case "ctrl+k":
		e.erase(e.cursor, len(e.text))
	case "ctrl+w", "alt+backspace":
		word := strings.TrimRightFunc(string(e.text[:e.cursor]), unicode.IsSpace)
		e.erase(len([]rune(strings.TrimRightFunc(word, func(r rune) bool { return !unicode.IsSpace(r) }))), e.cursor)
	case "alt+enter", "shift+enter", "ctrl+j":
		e.insert("\n")
	default:
		e.insert(key.Text)
	}
}

// view returns the label and the part of the text round the cursor, and the cursor's column.
func (e *editor) view(s display.Style, width int) (row string, column int) {
	visible := func(from, to int) string {
		return strings.NewReplacer("\n", "↵", "\t", " ").Replace(display.Text(string(e.text[from:to])))
	}
	label := display.Fit(display.Line(e.label), width/2) + " "
	room := max(width-display.Width(label)-1, 0)
	from := max(e.cursor-room, 0)
	for display.Width(visible(from, e.cursor)) > room {
		from++
	}
	return s.Paint(display.Bold, label) + visible(from, min(e.cursor+width, len(e.text))), display.Width(label + visible(from, e.cursor))
}
