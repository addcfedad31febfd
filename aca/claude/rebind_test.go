package claude

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func inputWith(t *testing.T, file string, args ...string) (aca.Input, error) {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "keybindings.json"), []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	return New().InputFor(aca.User{Args: args, Env: rpc.Env{"CLAUDE_CONFIG_DIR": folder}})
}

func bound(context, bindings string) string {
	return `{"$schema": "x",` + "\r\n" + `"bindings": [{"context": "` + context + `", "bindings": {` + bindings + `}}]}`
}

func TestTheUsersSubmitKey(t *testing.T) {
	swapped := bound("Chat", `"enter": "chat:newline", "ctrl+s": "chat:submit"`)
	for file, want := range map[string]string{
		swapped:            "\x13",
		"\ufeff" + swapped: "\x13",
		// Claude Code ignores these three files.
		"// mine\n" + swapped: aca.Enter,
		strings.Replace(swapped, "[", `[{"context": "Chat"},`, 1): aca.Enter,
		"":                                       aca.Enter,
		bound("Chat", `"ctrl+s": "chat:submit"`): aca.Enter,
		bound("Chat", `"enter": null`):           aca.Enter,
		bound("Select", `"enter": "select:next"`):                                                       aca.Enter,
		bound("Global", `"Return": "chat:newline", "Control+Y": "chat:submit"`):                         "\x19",
		bound("Chat", `"enter": null, "cmd+enter": "chat:submit"`):                                      "\x1b[13;9u",
		bound("Chat", `"enter": "chat:newline", "opt+enter": "chat:submit"`):                            "\x1b[13;3u",
		bound("Chat", `"enter": "chat:newline", "ctrl+x ctrl+s": "chat:submit"`):                        "\x18\x13",
		bound("Chat", `"enter": "chat:newline", "ctrl+a b": "chat:submit", "shift+f5": "chat:submit"`):  "\x1b[15;2~",
		bound("Chat", `"enter": "chat:newline", "ctrl+s": "chat:submit", "ctrl+s ctrl+u": "chat:undo"`): "",
		bound("Chat", `"enter": "chat:newline"`):                                                        "",
	} {
		input, err := inputWith(t, file)
		if (err != nil) != (want == "") || err == nil && input.Submit != want {
			t.Errorf("%s: %q, %v; want %q", file, input.Submit, err, want)
		}
	}
	if input, _ := inputWith(t, swapped, "claude", "--safe-mode"); input.Submit != aca.Enter {
		t.Errorf("in safe mode, the key is %q", input.Submit)
	}
}

func TestTheUsersKeysToInterruptAndClear(t *testing.T) {
	for bindings, want := range map[string][2]string{
		`"ctrl+e": "chat:externalEditor"`:                       {aca.Escape, aca.CtrlU},
		`"escape": null, "ctrl+q": "chat:cancel"`:               {"\x11", aca.CtrlU},
		`"esc": null, "ctrl+u": "chat:undo"`:                    {aca.CtrlC, aca.Backspace},
		`"ctrl+k ctrl+s": "chat:stash", "ctrl+u": "chat:stash"`: {aca.Escape, aca.Backspace},
	} {
		input, _ := inputWith(t, bound("Chat", bindings))
		if got := [2]string{input.Interrupt[0], input.Clear(aca.Reading{Text: "draft"})[:1]}; got != want {
			t.Errorf("%s: %q, want %q", bindings, got, want)
		}
	}
}

func TestTheUsersKeysInDialogs(t *testing.T) {
	for _, c := range []struct {
		file, dialog string
		option       int
		// want is empty for a refusal.
		want string
	}{
		{bound("Select", `"enter": "select:cancel", "ctrl+y": "select:accept"`), "trust", 0, "\x19"},
		{bound("Select", `"enter": "select:cancel"`), "trust", 0, ""},
		{bound("Select", `"up": "select:next", "down": "select:previous"`), "trust", 1, aca.Up},
		{bound("Confirmation", `"enter": "confirm:no"`), "trust", 0, ""},
		{bound("Select", `"up": null, "ctrl+b": "select:previous"`), "checkboxes", 1, aca.Up},
		{bound("Confirmation", `"enter": null`), "command", 2, "3"},
		{bound("Select", `"3": "select:accept"`), "command", 2, aca.Down},
	} {
		input, _ := inputWith(t, c.file)
		snapshot := snapshotOf(dialogs[c.dialog].screen)
		if step, err := input.Answer(read(snapshot), snapshot, aca.Answer{Options: []int{c.option}}); step.Key != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: %q, %v; want %q", c.file, step.Key, err, c.want)
		}
	}
}
