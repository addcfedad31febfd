package pi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/keys"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// The actions of keybindings.json that agentd presses.
const (
	actSubmit    = "tui.input.submit"
	actFollowUp  = "app.message.followUp"
	actErase     = "tui.editor.deleteCharBackward"
	actInterrupt = "app.interrupt"
	actUp        = "tui.select.up"
	actDown      = "tui.select.down"
	actConfirm   = "tui.select.confirm"
	actExpand    = "app.tools.expand"
)

// keyName is how Pi's schema spells a key.
var keyName = pattern(`^((ctrl|shift|alt|super)\+)*([a-z0-9]|[[:punct:]]|f[1-9]|f1[0-2]|` +
	`escape|esc|enter|return|tab|space|backspace|delete|insert|clear|home|end|pageUp|pageDown|up|down|left|right)$`)

// action is what a key can do. Pi still reads its former name.
type action struct {
	name, former, keys string
}

// boxActions are in the order in which the box tries them, so that a key goes to the first that has it.
var boxActions = []action{
	{"app.clipboard.pasteImage", "pasteImage", "ctrl+v"},
	{actInterrupt, "interrupt", "escape"},
	{"tui.editor.historyPrevious", "", ""},
	{"tui.editor.historyNext", "", ""},
	{actFollowUp, "followUp", "alt+enter"},
	{"app.clear", "clear", "ctrl+c"},
	{"app.suspend", "suspend", "ctrl+z"},
	{"app.thinking.cycle", "cycleThinkingLevel", "shift+tab"},
	{"app.model.cycleForward", "cycleModelForward", "ctrl+p"},
	{"app.model.cycleBackward", "cycleModelBackward", "shift+ctrl+p"},
	{"app.model.select", "selectModel", "ctrl+l"},
	{actExpand, "expandTools", "ctrl+o"},
	{"app.thinking.toggle", "toggleThinking", "ctrl+t"},
	{"app.editor.external", "externalEditor", "ctrl+g"},
	{"app.message.copy", "", "ctrl+x"},
	{"app.message.dequeue", "dequeue", "alt+up"},
	{"app.session.new", "newSession", ""},
	{"app.session.tree", "tree", ""},
	{"app.session.fork", "fork", ""},
	{"app.session.resume", "resume", ""},
	{"tui.input.copy", "copy", "ctrl+c"},
	{"tui.editor.undo", "undo", "ctrl+-"},
	{"tui.input.tab", "tab", "tab"},
	{"tui.editor.deleteToLineEnd", "deleteToLineEnd", "ctrl+k"},
	{"tui.editor.deleteToLineStart", "deleteToLineStart", "ctrl+u"},
	{"tui.editor.deleteWordBackward", "deleteWordBackward", "ctrl+w alt+backspace"},
	{"tui.editor.deleteWordForward", "deleteWordForward", "alt+d alt+delete"},
	// This one acts only on an empty box, which erasing may reach.
	{"app.exit", "exit", "ctrl+d"},
	{actErase, "deleteCharBackward", "backspace"},
	{"tui.editor.deleteCharForward", "deleteCharForward", "delete shift+delete ctrl+d"},
	{"tui.editor.yank", "yank", "ctrl+y"},
	{"tui.editor.yankPop", "yankPop", "alt+y"},
	{"tui.editor.cursorLineStart", "cursorLineStart", "home ctrl+a"},
	{"tui.editor.cursorLineEnd", "cursorLineEnd", "end ctrl+e"},
	{"tui.editor.cursorWordLeft", "cursorWordLeft", "alt+left ctrl+left alt+b"},
	{"tui.editor.cursorWordRight", "cursorWordRight", "alt+right ctrl+right alt+f"},
	{"tui.input.newLine", "newLine", "shift+enter ctrl+j"},
	{actSubmit, "submit", "enter"},
}

// listActions are those of a dialog's list, in its order.
var listActions = []action{
	{actExpand, "expandTools", "ctrl+o"},
	{actUp, "selectUp", "up"},
	{actDown, "selectDown", "down"},
	{actConfirm, "selectConfirm", "enter"},
}

// rebind reads keybindings.json, as Pi does when it starts.
func rebind(input *aca.Input, user aca.User) error {
	path := filepath.Join(agentDir(user.Env, user.Args, user.Cwd), "keybindings.json")
	var file map[string]any
	if data, err := aca.ReadSettings(path); err == nil {
		_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &file) // Pi too ignores a broken file
	}
	if !olderThan(keySchemaSince, onPath(user.Env)) {
		for name, value := range file {
			if names, _ := keyNames(value); slices.ContainsFunc(names, func(key string) bool { return !keyName().MatchString(key) }) {
				file[name] = nil
			}
		}
	}
	box, list := bound(boxActions, file), bound(listActions, file)

	// With no turn running, the key for a follow-up submits too.
	input.Submit, input.Erase = cmp.Or(box[actSubmit], box[actFollowUp]), box[actErase]
	input.Clear, input.Interrupt = nil, nil
	if erase := box[actErase]; erase != "" {
		input.Clear = func(r aca.Reading) string { return strings.ReplaceAll(rows.Backspaces(r), aca.Backspace, erase) }
	}
	if key := box[actInterrupt]; key != "" {
		input.Interrupt = []string{key}
	}
	usual := input.Answer
	input.Answer = func(r aca.Reading, s *screen.Snapshot, given aca.Answer) (aca.Step, error) {
		step, err := usual(r, s, given)
		if name, ok := map[string]string{aca.Up: actUp, aca.Down: actDown, aca.Enter: actConfirm}[step.Key]; ok {
			if step.Key = list[name]; step.Key == "" {
				return aca.Step{}, fmt.Errorf("%s leaves %s no key of its own; attach to answer", path, name)
			}
		}
		return step, err
	}
	if input.Submit == "" {
		return fmt.Errorf("%s leaves %s no key of its own; give it one, and start Pi again", path, actSubmit)
	}
	return nil
}

// bound returns, for each action, the bytes of its first key that no earlier action takes.
func bound(actions []action, file map[string]any) map[string]string {
	usable, taken := map[string]string{}, map[string]bool{}
	for _, action := range actions {
		own := map[string]bool{}
		for _, name := range action.keysIn(file) {
			if key := encode(name); key != "" && !taken[key] {
				usable[action.name], own[key] = cmp.Or(usable[action.name], key), true
			}
		}
		maps.Copy(taken, own)
	}
	return usable
}

// keysIn returns the names of the action's keys. A value of the wrong type leaves the usual ones.
func (a action) keysIn(file map[string]any) []string {
	value, ok := file[a.name]
	if !ok && a.former != "" {
		value = file[a.former]
	}
	if names, ok := keyNames(value); ok {
		return names
	}
	return strings.Fields(a.keys)
}

// keyNames reads one name or a list of them.
func keyNames(value any) (names []string, ok bool) {
	if name, ok := value.(string); ok {
		return []string{name}, true
	}
	list, ok := value.([]any)
	for _, item := range list {
		name, isText := item.(string)
		names, ok = append(names, name), ok && isText
	}
	return names, ok
}

// encode returns what Pi takes for the key, or nothing if it knows no such key. Pi understands the
// kitty protocol's codes in every terminal, and only they tell all keys with modifiers apart.
func encode(name string) string {
	const control = 4
	name = strings.ToLower(name)
	key, modifiers := name, 0
	for {
		prefix, rest, _ := strings.Cut(key, "+")
		bit := slices.Index([]string{"shift", "alt", "ctrl", "super"}, prefix)
		if bit < 0 || rest == "" {
			break
		}
		key, modifiers = rest, modifiers|1<<bit
	}
	plain, err := keys.Parse(key, false)
	switch {
	case err != nil || len(key) > 1 && strings.ContainsAny(key, "+-") || plain == aca.Escape && modifiers != 0:
		return ""
	case modifiers == 0:
		return plain
	case len(plain) > 1, modifiers == control && plain >= "a" && plain <= "z" && !strings.Contains("hijm", plain):
		sequence, _ := keys.Parse(name, false) // empty for super, which these keys cannot carry
		return sequence
	}
	return fmt.Sprintf("\x1b[%d;%du", plain[0], modifiers+1)
}
