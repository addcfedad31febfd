package attach

import (
	"bytes"
	"strconv"
	"strings"
	"time"
	"unicode"
)

const (
	escape     = 0x1b
	pasteStart = "\x1b[200~"
	pasteEnd   = "\x1b[201~"
	// Input that starts like a sequence and runs past this is not one.
	maxInputSequence = 256
)

type inputKind int

const (
	typed  inputKind = iota // keys, a paste or the mouse
	detach                  // the detach key
	focus                   // a focus report
	answer                  // the terminal's answer to the client's own query, or news of a theme
)

type input struct {
	kind inputKind
	text []byte
}

// keyboard sorts what a person's terminal sends, however it is cut into reads.
type keyboard struct {
	// detachKey is in the legacy encoding.
	detachKey string
	// held is an unfinished sequence or paste. A paste is passed on whole, so that no
	// message and no other person's key can land inside it.
	held    []byte
	inPaste bool
}

// patience is how long to wait for the rest of what is held, before calling flush.
func (k *keyboard) patience() (wait time.Duration, holding bool) {
	switch {
	case k.inPaste:
		return 5 * time.Second, true
	case len(k.held) > 2:
		return 500 * time.Millisecond, true
	}
	// This may be the Escape key, or Alt and a bracket.
	return 10 * time.Millisecond, len(k.held) > 0
}

// flush gives up waiting. A paste is closed, or the agent would take all later keys as part of it.
func (k *keyboard) flush() []input {
	held := k.held
	k.held = nil
	if k.inPaste {
		k.inPaste = false
		return []input{{typed, append(held, pasteEnd...)}}
	}
	return []input{{k.classify(held), held}}
}

func (k *keyboard) read(p []byte) (inputs []input) {
	searched := max(len(k.held)-len(pasteEnd), 0)
	rest := append(k.held, p...)
	for len(rest) > 0 {
		var n int
		kind := typed
		if k.inPaste {
			n = k.pasteLength(rest, searched)
		} else if n = keyLength(rest); string(rest[:n]) == pasteStart {
			k.inPaste, searched = true, 0
			continue
		} else {
			kind = k.classify(rest[:n])
		}
		if n == 0 {
			break
		}
		if last := len(inputs) - 1; kind == typed && last >= 0 && inputs[last].kind == typed {
			inputs[last].text = inputs[last].text[:len(inputs[last].text)+n]
		} else {
			inputs = append(inputs, input{kind, rest[:n]})
		}
		rest, searched = rest[n:], 0
	}
	k.held = rest
	return inputs
}

// pasteLength is how much of a paste can be passed on: all of it, or a part if it is huge.
func (k *keyboard) pasteLength(p []byte, searched int) int {
	if end := bytes.Index(p[searched:], []byte(pasteEnd)); end >= 0 {
		k.inPaste = false
		return searched + end + len(pasteEnd)
	}
	if len(p) > maxPayload {
		return len(p) - len(pasteEnd)
	}
	return 0
}

// keyLength is the length of the byte or sequence that p starts with, or 0 if it is unfinished.
func keyLength(p []byte) int {
	switch {
	case p[0] != escape:
		return 1
	case len(p) == 1:
		return 0
	case p[1] == escape:
		return 1
	case p[1] != '[' && p[1] != 'O' && p[1] != ']':
		return 2
	}
	for i := 2; i < len(p); i++ {
		switch b, osc := p[i], p[1] == ']'; {
		case osc && (b == '\a' || b == '\\' && p[i-1] == escape):
			return i + 1
		case osc && b == escape && (i+1 == len(p) || p[i+1] == '\\'):
		case b < ' ' || b > '~' || i == maxInputSequence:
			return i
		case i == 2 && p[1] == '[' && b == 'M':
			// An old-style mouse report goes on with three bytes of any value.
			if len(p) < 6 {
				return 0
			}
			return 6
		case !osc && b >= '@':
			return i + 1
		}
	}
	return 0
}

func (k *keyboard) classify(key []byte) inputKind {
	switch text := string(key); {
	case text == k.detachKey:
		return detach
	case len(text) < 3:
		return typed
	case text == "\x1b[I" || text == "\x1b[O":
		return focus
	case strings.HasPrefix(text, "\x1b[?"), text[1] == ']' && strings.Contains(text, ";rgb"):
		return answer
	case legacyKey(text) == k.detachKey:
		return detach
	}
	return typed
}

// legacyKey translates a key press from the kitty or the modifyOtherKeys encoding.
// It returns any other sequence, and any key that has no legacy form, as it is.
func legacyKey(sequence string) string {
	const shift, alt, ctrl, locks = 1, 2, 4, 64 | 128
	body, _ := strings.CutPrefix(sequence[:len(sequence)-1], "\x1b[")
	fields := append(strings.Split(body, ";"), "1")
	var codes []string
	switch final := sequence[len(sequence)-1]; {
	case final == 'u':
		codes = strings.Split(fields[0], ":")
	case final == '~' && fields[0] == "27" && len(fields) == 4:
		codes = fields[2:3]
	default:
		return sequence
	}
	state, event, _ := strings.Cut(fields[1], ":")
	modifiers := (number(state) - 1) &^ locks
	// The codes are the key's own, its shifted form's, and the one in its place on a US keyboard.
	codes = append(codes, "", "")
	key := rune(number(codes[0]))
	if modifiers&shift != 0 && codes[1] != "" {
		key = rune(number(codes[1]))
	} else if key > unicode.MaxASCII {
		key = rune(number(codes[2]))
	}
	const release = "3"
	if key == 0 || key > unicode.MaxASCII || event == release || modifiers&^(shift|alt|ctrl) != 0 {
		return sequence
	}
	if modifiers&shift != 0 {
		// With Shift and no shifted form, or with Ctrl and a letter, it is another key.
		if sequence[len(sequence)-1] == 'u' && codes[1] == "" || modifiers&ctrl != 0 && unicode.IsLetter(key) {
			return sequence
		}
	}
	if modifiers&ctrl != 0 {
		if key != ' ' && (key < '@' || key > 'z') {
			return sequence
		}
		key &= 0x1f
	}
	if modifiers&alt != 0 {
		return "\x1b" + string(key)
	}
	return string(key)
}

// number is 0 for what is not one.
func number(text string) int {
	n, _ := strconv.ParseUint(text, 10, 31)
	return int(n)
}
