package claude

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"agentd/aca"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// The contexts of keybindings.json in which agentd presses keys.
const (
	globalContext  = "Global"
	chatContext    = "Chat"
	selectContext  = "Select"
	confirmContext = "Confirmation"
)

const submitAction = "chat:submit"

// rebind follows keybindings.json, which Claude Code reads again whenever it changes.
func rebind(input *aca.Input, user aca.User) error {
	folder := configFolder(user.Env, user.Cwd)
	if folder == "" || inSafeMode(user) {
		return nil
	}
	path := filepath.Join(folder, "keybindings.json")
	data, _ := aca.ReadSettings(path) // Claude Code too keeps its own keys if it cannot read the file.
	bindings := parseKeymap(data)

	// Ctrl+C cannot be rebound, and it ends a turn too.
	input.Interrupt = []string{cmp.Or(bindings.keysFor(chatContext, "chat:cancel", aca.Escape), aca.CtrlC)}
	if !bindings.leaves(chatContext, aca.CtrlU) || !bindings.leaves(chatContext, ctrlK) {
		input.Clear = eraseDraft
	}
	stock := input.Answer
	input.Answer = func(reading aca.Reading, snapshot *screen.Snapshot, given aca.Answer) (aca.Step, error) {
		if reading.Dialog.Style == styleNumbered && bindings.bindsDigit() {
			reading.Dialog.Style = stylePlain
		}
		step, err := stock(reading, snapshot, given)
		if err == nil && step.Key != "" {
			step.Key, err = bindings.dialogKey(step.Key, reading)
		}
		return step, err
	}
	input.Submit = bindings.keysFor(chatContext, submitAction, aca.Enter)
	// An Enter that is only unbound still reaches the box, which submits.
	if input.Submit == "" && bindings.actionOf(chatContext, aca.Enter, submitAction) != "" {
		return fmt.Errorf("%s leaves no key for chat:submit that agentd can press; bind one, such as ctrl+s", path)
	}
	return nil
}

func inSafeMode(user aca.User) bool {
	return slices.Contains(user.Args, "--safe-mode") || among("1 true yes on", strings.ToLower(user.Env["CLAUDE_CODE_SAFE_MODE"]))
}

// eraseDraft is clearDraft for a user who has given its keys other work.
func eraseDraft(reading aca.Reading) string {
	return strings.Repeat(aca.Backspace, min(max(1, utf8.RuneCountInString(reading.Text)), longestBurst))
}

func (m keymap) bindsDigit() bool {
	return slices.ContainsFunc(strings.Split("123456789", ""), func(digit string) bool {
		return !m.leaves(selectContext, digit) || !m.leaves(confirmContext, digit)
	})
}

var (
	listActions    = map[string]string{aca.Up: "select:previous", aca.Down: "select:next", aca.Enter: "select:accept"}
	confirmActions = map[string]string{aca.Up: "confirm:previous", aca.Down: "confirm:next", aca.Enter: "confirm:yes", aca.Tab: "confirm:nextField", " ": "confirm:toggle"}

	errKeyRebound = errors.New("keybindings.json has given a key that this answer needs other work; attach to answer")
)

// dialogKey returns the user's key for a stock one. It refuses a key that may now do something else.
func (m keymap) dialogKey(key string, reading aca.Reading) (string, error) {
	// Checkbox lists and text fields read the keyboard themselves.
	followsBindings := reading.Question.Kind != rpc.QuestionMulti && reading.Dialog.Focus != focusField
	if action, inList := listActions[key]; inList && followsBindings {
		if own := m.keysFor(selectContext, action, key); own != key && own != "" {
			return own, nil
		}
	}
	for context, stock := range map[string]string{selectContext: listActions[key], confirmContext: confirmActions[key]} {
		if action := m.actionOf(context, key, stock); action != stock && action != "" {
			return "", errKeyRebound
		}
	}
	return key, nil
}
