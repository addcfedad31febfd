// Package keys turns the names of keys into the bytes that a terminal sends for them.
package keys

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The modifiers, as the bits of xterm's modifier parameter.
const (
	shift = 1 << iota
	alt
	control
)

// Parse returns the bytes for a key: one character or a name such as Enter, Escape, Down
// or F5, after any of C-, M- and S- (or Ctrl+, Alt+ and Shift+). Names ignore letter case.
// appCursorKeys is the terminal's DECCKM mode.
func Parse(name string, appCursorKeys bool) (string, error) {
	key, modifiers := cutModifiers(name)
	if sequence, ok := functionKey(strings.ToLower(key), modifiers, appCursorKeys); ok {
		return sequence, nil
	}
	if sequence, ok := characterKey(key, modifiers); ok {
		return sequence, nil
	}
	return "", fmt.Errorf("unknown key %q; give one character or a name such as Enter, Escape, Tab, Space, Backspace, Up, PageDown, F1, C-c or M-m", name)
}

func cutModifiers(name string) (key string, modifiers int) {
	for {
		end := strings.IndexAny(name, "-+")
		if end < 0 || end == len(name)-1 {
			return name, modifiers
		}
		switch strings.ToLower(name[:end]) {
		case "c", "ctrl":
			modifiers |= control
		case "m", "alt", "meta":
			modifiers |= alt
		case "s", "shift":
			modifiers |= shift
		default:
			return name, modifiers
		}
		name = name[end+1:]
	}
}

// functionKey encodes the keys that send an escape sequence.
func functionKey(key string, modifiers int, appCursorKeys bool) (string, bool) {
	if key == "btab" || key == "tab" && modifiers == shift {
		return "\x1b[Z", true
	}
	letters := map[string]string{
		"up": "A", "down": "B", "right": "C", "left": "D", "home": "H", "end": "F",
		"f1": "P", "f2": "Q", "f3": "R", "f4": "S",
	}
	numbers := map[string]int{
		"insert": 2, "delete": 3, "del": 3, "pageup": 5, "pgup": 5, "pagedown": 6, "pgdn": 6,
		"f5": 15, "f6": 17, "f7": 18, "f8": 19, "f9": 20, "f10": 21, "f11": 23, "f12": 24,
	}
	letter, number := letters[key], numbers[key]
	switch {
	case letter != "" && modifiers != 0:
		return fmt.Sprintf("\x1b[1;%d%s", modifiers+1, letter), true
	case letter != "" && (appCursorKeys || key[0] == 'f'):
		return "\x1bO" + letter, true
	case letter != "":
		return "\x1b[" + letter, true
	case number != 0 && modifiers != 0:
		return fmt.Sprintf("\x1b[%d;%d~", number, modifiers+1), true
	case number != 0:
		return fmt.Sprintf("\x1b[%d~", number), true
	}
	return "", false
}

// characterKey encodes the keys that send one character.
func characterKey(key string, modifiers int) (string, bool) {
	char, named := map[string]rune{
		"enter": '\r', "return": '\r', "tab": '\t', "escape": 0x1b, "esc": 0x1b,
		"space": ' ', "backspace": 0x7f, "bspace": 0x7f,
	}[strings.ToLower(key)]
	if !named {
		var size int
		if char, size = utf8.DecodeRuneInString(key); size != len(key) || char == utf8.RuneError {
			return "", false
		}
	}
	if unicode.IsControl(char) && modifiers&(shift|control) != 0 {
		// Only the kitty protocol has a code for the likes of Shift+Enter.
		return fmt.Sprintf("\x1b[%d;%du", char, modifiers+1), true
	}
	if modifiers&shift != 0 {
		char = unicode.ToUpper(char)
	}
	if modifiers&control != 0 {
		switch {
		case char == '?':
			char = 0x7f
		case char == ' ', '@' <= char && char <= '_', 'a' <= char && char <= 'z':
			char &= 0x1f
		default:
			return "", false
		}
	}
	if modifiers&alt != 0 {
		return "\x1b" + string(char), true
	}
	return string(char), true
}
