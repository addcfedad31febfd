package codex

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func TestTheUsersSubmitKey(t *testing.T) {
	for _, c := range []struct{ config, args, want string }{
		{"", "", aca.Enter},
		{"[broken", "", aca.Enter},
		{"\ufeff[tui.keymap.composer]\r\nsubmit = 'Ctrl-S' # mine\r\n", "", "\x13"},
		{"tui.keymap.global.submit = ['leader s', 'control-enter']", "", "\x1b[13;5u"},
		{"tui.keymap = { global = { submit = 'f5' }, composer = { submit = 'ctrl-x ctrl-s' } }", "", "\x18\x13"},
		{"tui.keymap.composer.submit = 'f5'", "-c tui.keymap.composer.submit=alt-enter", "\x1b\r"},
		{"tui.keymap.composer.submit = 'f5'", "--profile mine", "\x1b[17~"},
		{"tui.keymap.composer.submit = []", "", "refused"},
	} {
		home := t.TempDir()
		for name, text := range map[string]string{"config.toml": c.config, "mine.config.toml": "tui.keymap.composer.submit = 'f6'"} {
			if err := os.WriteFile(filepath.Join(home, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}
		input, err := New().InputFor(aca.User{Args: strings.Fields("codex " + c.args), Env: rpc.Env{"CODEX_HOME": home}})
		if err != nil {
			input.Submit = "refused"
		}
		if input.Submit != c.want {
			t.Errorf("%q %s: got %q, want %q", c.config, c.args, input.Submit, c.want)
		}
	}
}
