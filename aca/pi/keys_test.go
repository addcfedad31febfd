package pi

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/sketch"
	"agentd/rpc"
)

func TestTheUsersKeys(t *testing.T) {
	const usual = `"\r" "\x7f" ["\x1b"] "\x1b[B" "\r"`
	// The keys are those to submit, clear, interrupt, move down and confirm.
	for file, want := range map[string]string{
		``: usual, `{"submit": ["ctrl+s", "Ctrl+Enter"]}`: usual, `[1]`: usual, `{"submit": "ctrl+s",}`: usual, `{"tui.input.submit": ["ctrl+s", 7]}`: usual,
		"\ufeff{\r\n\"tui.input.submit\": \"ctrl+s\"\r\n}":                    `"\x13" "\x7f" ["\x1b"] "\x1b[B" "\r"`,
		`{"submit": "ctrl+s", "tui.input.submit": ["ctrl+p", "super+enter"]}`: `"\x1b[13;9u" "\x7f" ["\x1b"] "\x1b[B" "\r"`,
		`{"newLine": "enter"}`: `"\x1b[13;3u" "\x7f" ["\x1b"] "\x1b[B" "\r"`,
		`{"interrupt": "ctrl+shift+q", "deleteCharBackward": "ctrl+h"}`:                              `"\r" "\x1b[104;5u" ["\x1b[113;6u"] "\x1b[B" "\r"`,
		`{"selectDown": ["ctrl+n", "enter"], "selectConfirm": ["enter", "f2"], "app.interrupt": []}`: `"\r" "\x7f" [] "\x0e" "\x1bOQ"`,
		`{"submit": "ctrl+l", "followUp": [], "selectUp": "enter"}`:                                  `unsendable "\x7f" ["\x1b"] "\x1b[B" ""`,
	} {
		folder := t.TempDir()
		if err := os.WriteFile(filepath.Join(folder, "keybindings.json"), []byte(file), 0o600); err != nil {
			t.Fatal(err)
		}
		input, err := New().InputFor(aca.User{Env: rpc.Env{"PI_CODING_AGENT_DIR": folder}})
		submit := fmt.Sprintf("%q", input.Submit)
		if err != nil {
			submit = "unsendable"
		}
		s := sketch.Draw(40, scrolled)
		down, _ := input.Answer(read(s), s, aca.Answer{Options: []int{4}})
		confirm, _ := input.Answer(read(s), s, aca.Answer{Options: []int{3}})
		if got := fmt.Sprintf("%s %q %q %q %q", submit, input.Clear(aca.Reading{}), input.Interrupt, down.Key, confirm.Key); got != want {
			t.Errorf("%s:\n got %s\nwant %s", file, got, want)
		}
	}
}
