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
	detachKey byte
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
	case len(key) == 1 && key[0] == k.detachKey:
		return detach
	case len(text) < 3:
		return typed
	case text == "\x1b[I" || text == "\x1b[O":
		return focus
	case strings.HasPrefix(text, "\x1b[?"), text[1] == ']' && strings.Contains(text, ";rgb"):
		return answer
	}
	if b, ok := controlByte(string(key)); ok && b == k.detachKey {
		return detach
	}
	return typed
}

// controlByte returns what a press of Ctrl and a key sends in the legacy encoding, given
// the press in the kitty or the modifyOtherKeys encoding.
func controlByte(sequence string) (b byte, ok bool) {
	const shift, ctrl, locks, release = 1, 4, 64 | 128, "3"
	fields := strings.Split(strings.TrimPrefix(sequence[:len(sequence)-1], "\x1b["), ";")
	var codes string
	switch final := sequence[len(sequence)-1]; {
	case final == 'u' && len(fields) >= 2:
		codes = fields[0]
	case final == '~' && len(fields) == 3 && fields[0] == "27":
		codes = fields[2]
	default:
		return 0, false
	}
	state, event, _ := strings.Cut(fields[1], ":")
	modifiers := (number(state) - 1) &^ locks
	// Kitty may add the key's shifted form, and the key in its place on a US keyboard.
	own, others, _ := strings.Cut(codes, ":")
	shifted, base, _ := strings.Cut(others, ":")
	key := number(own)
	if modifiers&shift != 0 && shifted != "" {
		key = number(shifted)
	} else if key > unicode.MaxASCII {
		key = number(base)
	}
	if key == '^' || key == '_' || key == '@' {
		modifiers &^= shift // These cannot be typed without it.
	}
	hasControl := key == ' ' || key >= '@' && key <= 'z'
	return byte(key & 0x1f), hasControl && modifiers == ctrl && event != release
}

// number is 0 for what is not one.
func number(text string) int {
	n, _ := strconv.ParseUint(text, 10, 31)
	return int(n)
}
