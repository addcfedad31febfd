package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"agentd/internal/terminal/keys"
)

// keymap is the user's part of keybindings.json, in the file's order. A later binding outranks
// an earlier one, and all outrank Claude Code's own.
type keymap []binding

type binding struct {
	context string
	// keys is what a terminal sends for the keystroke or chord.
	keys string
	// action is empty where the user has unbound the keys.
	action string
}

// parseKeymap returns nothing for a file that Claude Code ignores, which it does as a whole.
func parseKeymap(data []byte) (bindings keymap) {
	var file struct {
		Bindings []struct {
			Context  *string
			Bindings map[string]string
		}
	}
	if json.Unmarshal(trimBOM(data), &file) != nil {
		return nil
	}
	for _, block := range file.Bindings {
		if block.Context == nil || block.Bindings == nil {
			return nil
		}
		for _, chord := range slices.Sorted(maps.Keys(block.Bindings)) {
			if sent, ok := encodeChord(chord); ok {
				bindings = append(bindings, binding{*block.Context, sent, block.Bindings[chord]})
			}
		}
	}
	return bindings
}

// actionOf returns what keys do in a context, given what they do unless the user has changed them.
func (m keymap) actionOf(context, sent, stock string) string {
	action := stock
	for i, b := range m {
		switch {
		case b.context != context && b.context != globalContext:
		case b.keys == sent:
			action = b.action
		case strings.HasPrefix(b.keys, sent+chordGap) && m[i:].actionOf(context, b.keys, "") != "":
			// Claude Code waits for the rest of the chord.
			return b.action + " (begun)"
		}
	}
	return action
}

// keysFor returns the keys for an action: the stock ones if they still have it, and otherwise
// the user's shortest. It returns "" if there are none.
func (m keymap) keysFor(context, action, stock string) string {
	if m.actionOf(context, stock, action) == action {
		return stock
	}
	var found []string
	for _, b := range m {
		if b.action == action && m.actionOf(context, b.keys, "") == action {
			found = append(found, b.keys)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, chordGap) - strings.Count(b, chordGap) })
	return strings.ReplaceAll(cmp.Or(found...), chordGap, "")
}

// leaves reports whether keys that no action has still reach the text under the cursor.
func (m keymap) leaves(context, sent string) bool {
	const untouched = "untouched"
	return m.actionOf(context, sent, untouched) == untouched
}

// chordGap parts a chord's keystrokes. No key sends this byte.
const chordGap = "\xff"

func encodeChord(chord string) (string, bool) {
	strokes := strings.Fields(strings.ToLower(chord))
	if chord == " " {
		strokes = []string{"space"}
	}
	for i, stroke := range strokes {
		if strokes[i] = encodeStroke(stroke); strokes[i] == "" {
			return "", false
		}
	}
	return strings.Join(strokes, chordGap), len(strokes) > 0
}

// The modifiers, as the bits of the kitty protocol, which Claude Code reads in any terminal.
const (
	withShift = 1 << iota
	withAlt
	withControl
	withSuper
)

var (
	modifierBits = map[string]int{
		"shift": withShift, "ctrl": withControl, "control": withControl,
		"alt": withAlt, "opt": withAlt, "option": withAlt, "meta": withAlt,
		"cmd": withSuper, "command": withSuper, "super": withSuper, "win": withSuper,
	}
	arrowNames = map[string]string{"↑": "up", "↓": "down", "←": "left", "→": "right"}
)

// encodeStroke returns "" for a key that cannot be sent.
func encodeStroke(stroke string) string {
	name, bits := "", 0
	for part := range strings.SplitSeq(stroke, "+") {
		if bits |= modifierBits[part]; modifierBits[part] == 0 {
			name = cmp.Or(arrowNames[part], part)
		}
	}
	plain, _ := keys.Parse(name, false)
	char, size := utf8.DecodeRuneInString(plain)
	// Ctrl with one of the other letters sends the same byte as Backspace, Tab or Enter.
	hasOwnByte := bits == withControl && 'a' <= char && char <= 'z' && !strings.ContainsRune("him", char)
	isCharacter := plain != "" && size == len(plain)
	switch {
	case isCharacter && bits != 0 && !hasOwnByte && (name != "tab" || bits != withShift):
		return fmt.Sprintf("\x1b[%d;%du", char, bits+1)
	case bits&withSuper != 0:
		return ""
	}
	for bit, prefix := range map[int]string{withShift: "S-", withAlt: "M-", withControl: "C-"} {
		if bits&bit != 0 {
			name = prefix + name
		}
	}
	sent, _ := keys.Parse(name, false)
	return sent
}
