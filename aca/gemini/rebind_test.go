package gemini

import (
	"os"
	"path/filepath"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/sketch"
	"agentd/rpc"
)

func inputWith(t *testing.T, version, bindings string) (aca.Input, error) {
	t.Helper()
	home := t.TempDir()
	script := filepath.Join(home, packageFolder, "gemini.js")
	for path, text := range map[string]string{
		filepath.Join(home, ".gemini/keybindings.json"):    bindings,
		filepath.Join(home, packageFolder, "package.json"): `{"version":"` + version + `"}`,
		script: "",
	} {
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return New().InputFor(aca.User{Args: []string{"node", script}, Cwd: home, Env: rpc.Env{"HOME": home}})
}

func TestTheUsersSubmitKey(t *testing.T) {
	const (
		newline = `[{"command":"input.newline","key":"enter"},`
		ctrlY   = newline + `{"command":"input.submit","key":"ctrl+y"}`
		noYolo  = `,{"command":"-app.toggleYolo","keys":["ctrl+y"]}]`
	)
	for name, c := range map[string]struct{ version, file, want string }{
		"a further key":           {"0.72.0", `[{"command":"input.submit","key":"ctrl+q"}]`, aca.Enter},
		"a key that was freed":    {"0.72.0", ctrlY + noYolo, "\x19"},
		"a key that toggles YOLO": {"0.72.0", ctrlY + "]", ""},
		"no key":                  {"0.72.0", `[{"command":"-input.submit","key":"Enter"}]`, ""},
		"as editors save it": {
			"0.47.0", "\ufeff" + newline + "\r\n// mine\r\n" + `{"command":"-input.newline","key":"ctrl+enter"},{"command":"input.submit","key":"Ctrl+Enter",},] // end`, "\x1b[13;5u",
		},
		"a list that the version rejects": {"0.61.0", ctrlY + noYolo, aca.Enter},
		"a version without bindings":      {"0.22.4", ctrlY + "]", aca.Enter},
		"an unknown command":              {"0.72.0", ctrlY + `,{"command":"nothing","key":"a"}` + noYolo, aca.Enter},
		"a broken file":                   {"0.72.0", ctrlY, aca.Enter},
	} {
		if input, err := inputWith(t, c.version, c.file); (err != nil) != (c.want == "") || err == nil && input.Submit != c.want {
			t.Errorf("%s: got %q and %v, want %q", name, input.Submit, err, c.want)
		}
	}
}

func TestTheUsersOtherKeys(t *testing.T) {
	input, _ := inputWith(t, "0.72.0", `[
		{"command":"-nav.dialog.down","key":"down"}, {"command":"nav.dialog.down","key":"alt+n"},
		{"command":"-input.submit","key":"enter"}, {"command":"input.submit","key":"ctrl+q"},
		{"command":"-edit.deleteLeft","key":"backspace"}]`)
	for list, want := range map[string]string{"● 1.  Red\n  2.  Enter a custom value": "\x1b[110;3u", "  1.  Red\n● 2.  green{cursor}": "\x11"} {
		snapshot := sketch.Draw(40, asking(list))
		if step, err := input.Answer(read(snapshot), snapshot, aca.Answer{Options: []int{1}, Text: "green"}); step.Key != want {
			t.Errorf("in %q, got %q and %v", list, step.Key, err)
		}
	}
	if got := input.Clear(aca.Reading{Text: "a"}); got != "\x1b[104;5u" {
		t.Errorf("it clears with %q", got)
	}
}
