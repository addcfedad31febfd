package opencode

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func TestKeybinds(t *testing.T) {
	type files = map[string]string
	const global, second = ".config/opencode/tui.json", ".config/opencode/cli.json"
	const usual = `"\r" "\x7f" ["\x1b" "\x1b"]`
	binds := func(text string) string { return `{"keybinds": {` + text + `}}` }
	for name, c := range map[string]struct {
		files files
		flag  string
		want  string
	}{
		"no file":       {nil, "", usual},
		"a broken file": {files{global: `{"keybinds": {"input_submit": "ctrl+s"`}, "", usual},
		"as people save it": {
			files{global: "\ufeff{\r\n// mine\r\n" + `"keybinds": {"input_submit": "super+return, Ctrl+S", "input_newline": "return",},} // end`},
			"", `"\x13" "\x7f" ["\x1b" "\x1b"]`,
		},
		"lists, objects and the leader": {
			files{global: binds(`"leader": "ctrl+o", "input_submit": [{"key": "ctrl+return"}], "session_interrupt": "<leader>i",
				"input_backspace": {"name": "h", "ctrl": true}`)},
			"", `"\x1b[13;5u" "\b" ["\x0fi" "\x0fi"]`,
		},
		"Enter makes a line": {
			files{global: binds(`"input_newline": "return", "prompt_submit": "f2", "session_interrupt": false`)}, "", `"\x1bOQ" "\x7f" []`,
		},
		"the project's over the user's": {
			files{global: binds(`"input_submit": "f1"`), "work/tui.jsonc": binds(`"input_submit": "f2"`)}, "", `"\x1bOQ" "\x7f" ["\x1b" "\x1b"]`,
		},
		"OpenCode 2": {
			files{global: binds(`"input_submit": "f1"`), second: binds(`"input.submit": "f2"`)}, standalone, `"\x1bOQ" "\x7f" ["\x1b" "\x1b"]`,
		},
		"OpenCode 1 beside it": {files{second: binds(`"input.submit": "f2"`), "opencode-ai/opencode": ""}, "", usual},
		"no key submits":       {files{global: binds(`"input_submit": "none"`)}, "", "refused"},
	} {
		home := t.TempDir()
		for path, text := range c.files {
			path = filepath.Join(home, path)
			if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		env := rpc.Env{"HOME": home, "PATH": home + "/opencode-ai"}
		input, err := New().InputFor(aca.User{Args: []string{"opencode", c.flag}, Cwd: home + "/work/sub", Env: env})
		got := fmt.Sprintf("%q %q %q", input.Submit, input.Erase, input.Interrupt)
		if err != nil {
			got = "refused"
		}
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
