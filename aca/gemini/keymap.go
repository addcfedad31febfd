package gemini

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/internal/system/cliversion"
)

// The versions from which on Gemini CLI is known to read its file of key bindings, and a list of keys in one entry.
const (
	bindingsSince = "0.35.0"
	keyListsSince = "0.72.0"
)

// keymap has each command's keys, as normalKey writes them.
type keymap map[string][]string

// stockKeys has the commands that agentd uses, and those that may take a key before them.
func stockKeys() keymap {
	return keymap{
		"input.submit": {"enter"}, "basic.confirm": {"enter"}, "basic.cancel": {"escape", "ctrl+["},
		"edit.deleteLeft": {"backspace", "ctrl+h"}, "nav.dialog.up": {"up", "k"}, "nav.dialog.down": {"down", "j"},

		"input.newline": {"ctrl+enter", "cmd+enter", "alt+enter", "shift+enter", "ctrl+j"},
		"basic.quit":    {"ctrl+c"}, "basic.exit": {"ctrl+d"}, "nav.up": {"up"}, "nav.down": {"down"},
		"nav.dialog.next": {"tab"}, "nav.dialog.previous": {"shift+tab"},
		"history.previous": {"ctrl+p"}, "history.next": {"ctrl+n"}, "history.search.start": {"ctrl+r"},
		"app.toggleYolo": {"ctrl+y"}, "app.cycleApprovalMode": {"shift+tab"}, "app.toggleMouseMode": {"ctrl+s"},
		"app.showFullTodos": {"ctrl+t"}, "app.toggleMarkdown": {"alt+m"}, "app.showMoreLines": {"ctrl+o"},
		"app.expandPaste": {"ctrl+o"}, "app.clearScreen": {"ctrl+l"}, "app.suspend": {"ctrl+z"},
		"app.showErrorDetails": {"f12"}, "app.showIdeContextDetail": {"f4"}, "app.toggleCopyMode": {"f9"},
		"app.dumpFrame": {"f8"}, "app.startRecording": {"f6"}, "app.stopRecording": {"f7"}, "background.toggle": {"ctrl+b"},
	}
}

// otherCommands are the rest of those that Gemini CLI knows. It ignores a whole file that names an unknown one.
const otherCommands = `cursor.home cursor.end cursor.up cursor.down cursor.left cursor.right cursor.wordLeft cursor.wordRight
	edit.deleteRightAll edit.deleteLeftAll edit.clear edit.deleteWordLeft edit.deleteWordRight edit.deleteRight edit.undo edit.redo
	scroll.up scroll.down scroll.home scroll.end scroll.pageUp scroll.pageDown history.search.submit history.search.accept
	suggest.accept suggest.focusPrevious suggest.focusNext suggest.expand suggest.collapse
	input.queueMessage input.openExternalEditor input.deprecatedOpenExternalEditor input.paste
	app.focusShellInput app.unfocusShellInput app.restart app.showShellUnfocusWarning app.voiceModePTT
	background.escape background.select background.toggleList background.kill background.unfocus background.unfocusList
	background.unfocusWarning extension.update extension.link`

type binding struct {
	Command string   `json:"command"`
	Key     *string  `json:"key"`
	Keys    []string `json:"keys"`
}

// userKeys returns the keys that the running Gemini CLI has, or nil if they are the stock ones.
func userKeys(user aca.User) keymap {
	home := entry.Path(cmp.Or(user.Env["GEMINI_CLI_HOME"], "~"), user.Env["HOME"], user.Cwd)
	data, err := aca.ReadSettings(filepath.Join(home, ".gemini", "keybindings.json"))
	if err != nil {
		return nil
	}
	version := cmp.Or(packageVersion(user), keyListsSince)
	// The line end closes a comment on the last line.
	data, err = hujson.Standardize(append(bytes.TrimPrefix(data, []byte("\ufeff")), '\n'))
	var bindings []binding
	if fits, _ := entry.Decode(data, &bindings); err != nil || !fits || cliversion.Compare(version, bindingsSince) < 0 {
		return nil
	}
	keys := stockKeys()
	for _, b := range bindings {
		if cliversion.Compare(version, keyListsSince) < 0 {
			b.Keys = nil
		}
		if !keys.apply(b) {
			return nil
		}
	}
	return keys
}

// apply reports false for an entry that makes Gemini CLI ignore the file.
func (k keymap) apply(b binding) bool {
	command, unbinds := strings.CutPrefix(b.Command, "-")
	_, known := k[command]
	if b.Key == nil && b.Keys == nil || b.Keys != nil && len(b.Keys) == 0 {
		return false
	}
	if !known {
		return slices.Contains(strings.Fields(otherCommands), command)
	}
	if b.Key != nil {
		b.Keys = append(b.Keys, *b.Key)
	}
	for _, written := range b.Keys {
		key := normalKey(written)
		if k[command] = slices.DeleteFunc(k[command], func(old string) bool { return old == key }); !unbinds {
			k[command] = append(k[command], key)
		}
	}
	return true
}

var modifiers = map[string]string{
	"ctrl": "ctrl+", "shift": "shift+", "alt": "alt+", "opt": "alt+", "option": "alt+", "cmd": "cmd+", "meta": "cmd+",
}

// normalKey writes a key in lower case, with its modifiers in alphabetical order. A capital stands for Shift.
func normalKey(written string) string {
	var held []string
	key := strings.TrimSpace(written)
	for {
		word, rest, found := strings.Cut(key, "+")
		modifier, known := modifiers[strings.ToLower(word)]
		if !found || !known {
			break
		}
		held, key = append(held, modifier), rest
	}
	if utf8.RuneCountInString(key) == 1 && key != strings.ToLower(key) {
		held = append(held, "shift+")
	}
	slices.Sort(held)
	return strings.Join(slices.Compact(held), "") + strings.ToLower(key)
}

// packageVersion returns the version of the npm package whose script the process runs, or nothing.
func packageVersion(user aca.User) string {
	for _, arg := range user.Args {
		script, _ := filepath.EvalSymlinks(entry.Path(arg, user.Env["HOME"], user.Cwd))
		if at := strings.LastIndex(script, packageFolder); at >= 0 {
			var manifest struct {
				Version string `json:"version"`
			}
			data, _ := aca.ReadSettings(script[:at] + packageFolder + "package.json")
			_, _ = entry.Decode(data, &manifest)
			return manifest.Version
		}
	}
	return ""
}
