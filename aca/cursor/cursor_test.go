package cursor

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/jsonedit"
	"agentd/rpc"
)

const statusInput = `{"session_id":"s1","transcript_path":"/t/s1.jsonl","cwd":"/srv/shop","model":{"display_name":"Lark 3"},
	"context_window":{"total_input_tokens":500,"context_window_size":20000}}`

func TestCompose(t *testing.T) {
	for text, want := range map[string]string{
		"!ls": "!ls", `ends in \`: `ends in \ `, "see @main": "see @main ", "/etc/hosts is wrong": "/etc/hosts is wrong",
		"/clear": "", " /model x": "", "& go": "",
	} {
		if pastes, err := compose(text, false); strings.Join(pastes, "") != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v", text, pastes, err)
		}
	}
	if pastes, _ := compose("/clear", true); !slices.Equal(pastes, []string{"/clear"}) {
		t.Errorf("a command gave %q", pastes)
	}
}

func TestResumeDropsThePromptAndTheOldSession(t *testing.T) {
	got, _ := launch(aca.Launch{Args: []string{"--model", "lark", "--resume", "old", "--trust", "fix it"}, Resume: &rpc.Transcript{SessionID: "new"}})
	if want := []string{"--resume", "new", "--model", "lark", "--trust"}; !slices.Equal(got.Args, want) || got.SessionID != "new" {
		t.Errorf("got %+v", got)
	}
}

func TestStatus(t *testing.T) {
	want := aca.Status{SessionID: "s1", Path: "/t/s1.jsonl", Model: "Lark 3", Context: rpc.Context{Used: 500, Limit: 20000}}
	if got, err := readStatus([]byte(statusInput)); got != want || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
	if got, err := readStatus([]byte(`{"context_window":{"total_input_tokens":null}}`)); got != (aca.Status{}) || err != nil {
		t.Errorf("before the first message: %+v, %v", got, err)
	}
	for input, want := range map[string]string{statusInput: "Lark 3 · 2.5%\n/srv/shop", "not JSON": "Cursor"} {
		if got := Footer([]byte(input)); got != want {
			t.Errorf("got the footer %q, want %q", got, want)
		}
	}
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o640); err != nil {
		t.Fatal(err)
	}
	return path
}

func contents(path string) string {
	data, _ := os.ReadFile(path)
	return string(data)
}

func withCommand(command string) string {
	return `{"statusLine": {"padding": 2, "command": ` + string(jsonedit.String(command)) + `, "type": "command"}, "z": 1.50}`
}

func TestInstallIsUndoneToTheByte(t *testing.T) {
	for _, before := range []string{
		"{}\n",
		"\ufeff{\r\n  \"version\": 1,\r\n  \"editor\": {\"vimMode\": true}\r\n}\r\n",
		`{"statusLine": {"padding": 1}}`,
		withCommand("line"),
		withCommand(`sh "/my files/$line\.sh" a&b \`),
		withCommand(`printf '%s\n' *`),
	} {
		real := write(t, filepath.Join(t.TempDir(), "real.json"), before)
		link := real + ".link"
		if err := os.Symlink(real, link); err != nil {
			t.Fatal(err)
		}
		for _, want := range []bool{true, false} {
			if changed, err := InstallStatusLine(link, "/opt/agentd"); changed != want || err != nil {
				t.Fatalf("installing in %s: %v, %v", before, changed, err)
			}
		}
		if got := contents(real); strings.Count(got, "/opt/agentd hook --kind cursor --then ") != 1 {
			t.Errorf("installed: %s", got)
		}
		for _, want := range []bool{true, false} {
			if changed, err := RemoveStatusLine(link); changed != want || err != nil {
				t.Fatalf("undoing in %s: %v, %v", before, changed, err)
			}
		}
		if info, _ := os.Stat(real); contents(real) != before || info.Mode().Perm() != 0o640 {
			t.Errorf("got %s with mode %v, want %s", contents(real), info.Mode(), before)
		}
	}
}

func TestInstallLeavesWhatItCannotKeep(t *testing.T) {
	for _, before := range []string{`{"a": `, `[]`, `null`, `{"statusLine": "x"}`, withCommand(`sh -c 'echo "a"'`)} {
		path := write(t, filepath.Join(t.TempDir(), "cli-config.json"), before)
		if _, err := InstallStatusLine(path, "/opt/agentd"); err == nil || contents(path) != before {
			t.Errorf("%s became %s, with the error %v", before, contents(path), err)
		}
	}
}

func TestTheShellSeesTheWordsThatCursorWould(t *testing.T) {
	output, err := exec.Command("sh", "-c", forShell(`printf [%s] $HOME a;b "c $d\ e" * #x`)).Output()
	if want := `[$HOME][a;b][c $d\ e][*][#x]`; string(output) != want || err != nil {
		t.Errorf("got %s, %v; want %s", output, err, want)
	}
}

func FuzzShellFormIsReversible(f *testing.F) {
	f.Add(`a\'b' "c\"$d`)
	f.Fuzz(func(t *testing.T, command string) {
		command = strings.ToValidUTF8(command, "")
		if got := fromShell(forShell(command)); got != command {
			t.Errorf("%q came back as %q", command, got)
		}
	})
}
