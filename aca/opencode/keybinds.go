package opencode

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/internal/terminal/keys"
	"agentd/internal/terminal/rows"
)

// The actions that matter here, by their names in OpenCode 1. OpenCode 2 has dots for the underscores.
// The keys of dialogs cannot be changed.
const (
	actLeader       = "leader"
	actSubmit       = "input_submit"
	actSubmitPrompt = "prompt_submit"
	actNewline      = "input_newline"
	actErase        = "input_backspace"
	actInterrupt    = "session_interrupt"
)

// keybinds has each action's keys as the settings give them.
type keybinds map[string]any

// rebind reads the settings of the version of OpenCode that runs.
func rebind(input *aca.Input, user aca.User) error {
	if !isV2(user) {
		return original().rebind(input, user)
	}
	data, _ := aca.ReadSettings(settingsV2(user))
	return original().bind(input, data, []byte(user.Env["OPENCODE_CLI_CONFIG_CONTENT"]))
}

func (b Brand) rebind(input *aca.Input, user aca.User) error {
	var settings [][]byte
	for _, path := range b.keyFiles(user) {
		data, _ := aca.ReadSettings(path)
		settings = append(settings, data)
	}
	return b.bind(input, settings...)
}

// bind gives the input the keys of the settings, of which the later override the earlier.
func (b Brand) bind(input *aca.Input, settings ...[]byte) error {
	binds := keybinds{
		actLeader: "ctrl+x", actSubmit: "return", actNewline: "shift+return,ctrl+return,alt+return,ctrl+j",
		actErase: "backspace", actInterrupt: "escape",
	}
	for _, data := range settings {
		maps.Copy(binds, decodeKeybinds(data))
	}
	input.Interrupt, input.Clear = nil, nil
	if key := cmp.Or(binds.keys(actInterrupt)...); key != "" {
		input.Interrupt = []string{key, key}
	}
	if erase := cmp.Or(binds.keys(actErase)...); erase != "" {
		input.Erase = erase
		input.Clear = func(r aca.Reading) string { return strings.ReplaceAll(rows.Backspaces(r), aca.Backspace, erase) }
	}
	submits, newlines := slices.Concat(binds.keys(actSubmit), binds.keys(actSubmitPrompt)), binds.keys(actNewline)
	if len(submits) == 0 {
		return fmt.Errorf("%s's keybinds give %s no key that agentd can press; add one, and start %[1]s again", b.Name, actSubmit)
	}
	input.Submit = submits[max(0, slices.IndexFunc(submits, func(key string) bool { return !slices.Contains(newlines, key) }))]
	return nil
}

// decodeKeybinds gives none for settings that are broken, which OpenCode ignores too.
func decodeKeybinds(data []byte) keybinds {
	var file struct {
		Keybinds keybinds `json:"keybinds"`
	}
	// The line end closes a comment on the last line.
	data, err := hujson.Standardize(append(bytes.TrimPrefix(data, []byte("\ufeff")), '\n'))
	if fits, _ := entry.Decode(data, &file); err != nil || !fits {
		return nil
	}
	binds := keybinds{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(file.Keybinds))) { // a name with dots wins
		binds[strings.ReplaceAll(name, ".", "_")] = file.Keybinds[name]
	}
	return binds
}

// keys returns the bytes of those of an action's keys that a terminal can send.
func (b keybinds) keys(action string) (usable []string) {
	for _, name := range keyNames(b[action]) {
		name, led := strings.CutPrefix(strings.ToLower(strings.TrimSpace(name)), "<leader>")
		key, err := keys.Parse(strings.TrimSpace(name), false)
		if err != nil {
			continue
		}
		if !led {
			usable = append(usable, key)
		} else if action != actLeader && len(b.keys(actLeader)) > 0 {
			usable = append(usable, b.keys(actLeader)[0]+key)
		}
	}
	return usable
}

// keyNames reads "a,b", a list, {"key": ...} or {"name": "s", "ctrl": true}.
func keyNames(value any) (names []string) {
	switch value := value.(type) {
	case string:
		return strings.Split(value, ",")
	case []any:
		for _, item := range value {
			names = append(names, keyNames(item)...)
		}
	case map[string]any:
		name, named := value["name"].(string)
		if !named {
			return keyNames(value["key"])
		}
		for _, modifier := range []string{"ctrl", "shift", "meta", "super", "hyper"} {
			if value[modifier] == true {
				name = modifier + "+" + name
			}
		}
		return []string{name}
	}
	return names
}

func (b Brand) configDir(env map[string]string) string {
	return filepath.Join(cmp.Or(env["XDG_CONFIG_HOME"], filepath.Join(env["HOME"], ".config")), b.Kind)
}

func settingsV2(user aca.User) string {
	return filepath.Join(cmp.Or(user.Env["OPENCODE_CONFIG_DIR"], original().configDir(user.Env)), "cli.json")
}

// isV2 cannot wait for the program's own word. For one that was typed in a shell, it goes by the
// file that only OpenCode 2 writes, unless the program is plainly OpenCode 1.
func isV2(user aca.User) bool {
	if slices.Contains(user.Args, standalone) {
		return true
	}
	if _, err := os.Stat(settingsV2(user)); err != nil || len(user.Args) == 0 {
		return false
	}
	dirs := filepath.SplitList(user.Env["PATH"])
	if filepath.IsAbs(user.Args[0]) {
		dirs = []string{""}
	}
	for _, dir := range dirs {
		if path, err := filepath.EvalSymlinks(filepath.Join(dir, user.Args[0])); err == nil {
			return !strings.Contains(path, packageV1)
		}
	}
	return true
}

// keyFiles returns the files of settings in the order in which they override each other.
func (b Brand) keyFiles(user aca.User) []string {
	in := func(dirs ...string) (files []string) {
		for _, dir := range dirs {
			files = append(files, filepath.Join(dir, "tui.json"), filepath.Join(dir, "tui.jsonc"))
		}
		return files
	}
	var projects, hidden []string
	hide := func(dir string) {
		for _, name := range b.Hidden {
			hidden = append(hidden, filepath.Join(dir, name))
		}
	}
	off := strings.ToLower(user.Env[b.variable("DISABLE_PROJECT_CONFIG")])
	for dir := user.Cwd; off != "1" && off != "true" && !slices.Contains(projects, dir); dir = filepath.Dir(dir) {
		projects = slices.Insert(projects, 0, dir)
		hide(dir)
	}
	if home := filepath.Clean(user.Env["HOME"]); !slices.Contains(projects, home) {
		hide(home)
	}
	if dir := user.Env[b.variable("CONFIG_DIR")]; dir != "" {
		hidden = append(hidden, dir)
	}
	return slices.Concat(in(b.configDir(user.Env)), []string{user.Env[b.variable("TUI_CONFIG")]}, in(projects...), in(hidden...))
}
