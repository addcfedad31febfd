package practice

import (
	"bytes"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"agentd/aca"
)

// Key is one key as the terminal sent it, or the text of one paste.
type Key struct {
	Text   string
	Pasted bool
}

const (
	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
	ctrlD, ctrlJ         = "\x04", "\n"
	// escapeWait tells the Escape key from the start of a sequence that was cut in two.
	escapeWait = 25 * time.Millisecond
)

func (a *Agent) readKeys() {
	var pending []byte
	reads := 0
	take := func(chunk []byte) {
		reads++
		pending = append(pending, chunk...)
		for key, size := nextKey(pending); size > 0; key, size = nextKey(pending) {
			pending = pending[size:]
			a.press(key)
		}
		if string(pending) != aca.Escape {
			return
		}
		seen := reads
		time.AfterFunc(escapeWait, func() {
			a.post(func() {
				if reads == seen {
					pending = nil
					a.press(Key{Text: aca.Escape})
				}
			})
		})
	}
	for {
		chunk := make([]byte, 8<<10)
		n, err := a.options.Input.Read(chunk)
		if err != nil {
			a.post(func() { a.quit = true })
			return
		}
		a.post(func() { take(chunk[:n]) })
	}
}

// nextKey returns the first key and its size, which is 0 while the key is not all there.
func nextKey(input []byte) (key Key, size int) {
	switch {
	case bytes.HasPrefix(input, []byte(pasteStart)):
		end := bytes.Index(input, []byte(pasteEnd))
		if end < 0 {
			return Key{}, 0
		}
		return Key{Text: aca.Clean(string(input[len(pasteStart):end])), Pasted: true}, end + len(pasteEnd)
	case bytes.HasPrefix(input, []byte("\x1b[")):
		if final := bytes.IndexFunc(input[2:], func(r rune) bool { return r >= '@' && r <= '~' }); final >= 0 {
			size = final + 3
		}
	case string(input) != aca.Escape && utf8.FullRune(input):
		_, size = utf8.DecodeRune(input)
	}
	return Key{Text: string(input[:size])}, size
}

func (a *Agent) press(key Key) {
	if a.options.Intercept == nil || !a.options.Intercept(a, key) {
		a.Press(key)
	}
}

// Press acts on a key.
func (a *Agent) Press(key Key) {
	if d := a.dialog(); d != nil {
		a.pressInDialog(d, key)
		return
	}
	switch {
	case edit(&a.draft, key):
	case key.Text == aca.Enter:
		a.submit()
	case key.Text == aca.Escape:
		a.interrupt()
	case key.Text == aca.CtrlC && a.draft != "":
		a.draft = ""
	case key.Text == aca.CtrlC || key.Text == ctrlD:
		a.quit = true
	}
}

// edit applies a key to a text field, and returns false for a key that does not edit.
func edit(text *string, key Key) bool {
	switch {
	case key.Pasted || key.Text == ctrlJ || !strings.ContainsFunc(key.Text, unicode.IsControl):
		*text += key.Text
	case key.Text == aca.Backspace:
		_, size := utf8.DecodeLastRuneInString(*text)
		*text = (*text)[:len(*text)-size]
	case key.Text == aca.CtrlU:
		*text = ""
	default:
		return false
	}
	return true
}

func (a *Agent) submit() {
	text := a.draft
	a.draft = ""
	switch prompt := strings.TrimSpace(text); {
	case prompt == "":
	case !strings.HasPrefix(text, "/"):
		a.queue = append(a.queue, prompt)
		if a.turn != nil {
			a.note(Entry{Type: EntryQueued, Text: prompt})
		}
		a.takeNext()
	case prompt == "/quit":
		a.quit = true
	case prompt == "/new" && a.turn == nil:
		a.fail(a.open(""))
	default:
		a.history = append(a.history, "The commands are /new, between turns, and /quit.")
	}
}
