package gemini

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"agentd/aca"
	"agentd/aca/internal/geminilike"
	"agentd/internal/terminal/keys"
	"agentd/internal/terminal/screen"
)

// The starts of the names of the commands that may see a key before agentd's do.
var (
	everywhere = []string{"app.", "background.toggle", "basic.cancel", "basic.quit", "basic.exit"}
	inBox      = slices.Concat(everywhere, []string{"input.", "history.", "nav.up", "nav.down"})
	inDialog   = slices.Concat(everywhere, []string{"nav.dialog.", "basic.confirm"})
)

// rebind leaves Interrupt alone, since no binding takes that from Escape.
func rebind(input *aca.Input, user aca.User) error {
	bound := userKeys(user)
	if bound == nil {
		return nil
	}
	input.Submit, input.Erase = bound.free("input.submit", inBox), bound.free("edit.deleteLeft", inBox)
	clearing := strings.NewReplacer(aca.Backspace, input.Erase, aca.Escape, bound.free("basic.cancel", nil))
	input.Clear = func(reading aca.Reading) string { return clearing.Replace(geminilike.ClearKeys(reading)) }
	input.Answer = bound.answer
	if input.Submit == "" {
		return unbound("input.submit")
	}
	return nil
}

func unbound(command string) error {
	return fmt.Errorf("in Gemini CLI's keybindings.json, %s has no key of its own that agentd can press; bind one, and unbind it from other commands", command)
}

// answer swaps the stock key of the next step for the user's.
func (k keymap) answer(reading aca.Reading, snapshot *screen.Snapshot, given aca.Answer) (aca.Step, error) {
	step, err := answer(reading, snapshot, given)
	command, rivals := map[string]string{aca.Up: "nav.dialog.up", aca.Down: "nav.dialog.down", aca.Enter: "basic.confirm"}[step.Key], inDialog
	if err != nil || command == "" {
		return step, err
	}
	if step.Key == aca.Enter && reading.Dialog.Focus == focusField {
		command, rivals = "input.submit", everywhere
	}
	if step.Key = k.free(command, rivals); step.Key == "" {
		return aca.Step{}, unbound(command)
	}
	return step, nil
}

// free returns the bytes of the command's first key that none of the rivals has, or nothing.
// A key that types a character comes last, since a text field would take it.
func (k keymap) free(command string, rivals []string) (typing string) {
	for _, key := range k[command] {
		taken := false
		for other, its := range k {
			taken = taken || other != command && startsWithAny(other, rivals) && slices.Contains(its, key)
		}
		switch sequence := encode(key); {
		case taken || sequence == "":
		case sequence[0] < ' ' || sequence == aca.Backspace:
			return sequence
		default:
			typing = cmp.Or(typing, sequence)
		}
	}
	return typing
}

var (
	modifierBits = map[string]int{"shift": 1, "alt": 2, "ctrl": 4, "cmd": 8}
	keyCodes     = map[string]rune{"enter": '\r', "tab": '\t', "escape": 0x1b, "space": ' ', "backspace": 0x7f}
	functionKey  = pattern(`^(f\d+|up|down|left|right|home|end|pageup|pagedown|insert|delete)$`)
)

// encode returns the bytes that Gemini CLI reads as this key, or nothing. It understands the kitty
// protocol's codes whether or not it has asked for them.
func encode(key string) string {
	name, bits := key, 0
	for word, rest, found := strings.Cut(name, "+"); found && modifierBits[word] != 0; word, rest, found = strings.Cut(name, "+") {
		name, bits = rest, bits|modifierBits[word]
	}
	code, named := keyCodes[name]
	if !named && utf8.RuneCountInString(name) == 1 {
		code, _ = utf8.DecodeRuneInString(name)
	}
	switch {
	case code == 0 && !functionKey().MatchString(name):
		return ""
	case code == 0:
		sequence, _ := keys.Parse(key, false)
		return sequence
	case bits == 0:
		return string(code)
	case bits == modifierBits["ctrl"] && 'a' <= code && code <= 'z' && !strings.ContainsRune("him", code):
		return string(code & 0x1f)
	case bits == modifierBits["alt"] && code == '\r':
		return aca.Escape + aca.Enter
	}
	return fmt.Sprintf("\x1b[%d;%du", code, bits+1)
}
