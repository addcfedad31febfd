package claude

import (
	"path/filepath"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func TestLaunchArguments(t *testing.T) {
	const saved, unsaved = "11111111-1111-4111-8111-111111111111", "22222222-2222-4222-8222-222222222222"
	ids := strings.NewReplacer("SAVED", saved, "EMPTY", unsaved)
	home := t.TempDir()
	writeFile(t, filepath.Join(home, ".claude/projects/p", saved+".jsonl"), "")
	for _, c := range []struct{ args, resume, want, id string }{
		{"", "", "--session-id NEW", "NEW"},
		{"--model opus hello", "", "--model opus hello --session-id NEW", "NEW"},
		{"--name mcp -- -p", "", "--name mcp --session-id NEW -- -p", "NEW"},
		{"--session-id=SAVED", "", "--session-id=SAVED", "SAVED"},
		{"-r SAVED", "", "-r SAVED", "SAVED"},
		{"-r SAVED --fork-session", "", "-r SAVED --fork-session", ""},
		{"--resume words", "", "--resume words", ""},
		{"-c", "", "-c", ""},
		{"-cp hello", "", "-cp hello", ""},
		{"--verbose mcp list", "", "--verbose mcp list", ""},
		{"--verbose hello --add-dir a b -c --model=m -w", "SAVED", "--verbose --add-dir a b --model=m --resume SAVED", "SAVED"},
		{"--session-id EMPTY -- hello", "SAVED", "--resume SAVED", "SAVED"},
		{"hello", "EMPTY", "--session-id EMPTY", "EMPTY"},
	} {
		run := aca.Launch{Args: strings.Fields(ids.Replace(c.args)), Cwd: home, Env: rpc.Env{"HOME": home}}
		if c.resume != "" {
			run.Resume = &rpc.Transcript{SessionID: ids.Replace(c.resume)}
		}
		got, err := launch(run)
		expand := func(text string) string { return strings.ReplaceAll(ids.Replace(text), "NEW", got.SessionID) }
		if err != nil || strings.Join(got.Args, " ") != expand(c.want) || got.SessionID != expand(c.id) {
			t.Errorf("%q: %+v, %v; want %q", c.args, got, err, c.want)
		}
	}
}

func TestHookSettings(t *testing.T) {
	const (
		own     = `{"statusLine":{"type":"command","command":"echo 'a'","padding":2}}`
		tool    = `{"hooks":{"PreToolUse":[{"hooks":[{"command":"'/my bin' 'hook' || true","timeout":5,"type":"command"}]}]`
		chained = tool + `},"statusLine":{"command":"'/my bin' 'hook' --then 'echo '\\''a'\\'''","padding":2,"type":"command"}}`
		hook    = `{"hooks":[{"async":true,"command":"'/my bin' 'hook'","type":"command"}]}`
		stop    = tool + `,"Stop":[` + hook + `]}}`
	)
	for _, c := range []struct{ name, file, text, given, want string }{
		{"nothing set", "", "", "", stop},
		{"the user's status line", ".claude/settings.json", "\ufeff" + own, "", chained},
		{"a project's status line", "work/.claude/settings.json", own, "", stop},
		{"a status line in --settings", "", "", own, chained},
		{"a file in --settings", "work/s.json", `{"model":"m","hooks":{"Stop":[1]}}`, "s.json", tool + `,"Stop":[1,` + hook + `]},"model":"m"}`},
		{"a file with secrets", "work/s.json", `{"env":{"KEY":"k"}}`, "s.json", "s.json"},
		{"a file with paths of its own", "work/s.json", `{"permissions":{"deny":["Read(/x)"]}}`, "s.json", "s.json"},
		{"a mistake", "", "", `{"model"`, `{"model"`},
	} {
		home := t.TempDir()
		if c.file != "" {
			writeFile(t, filepath.Join(home, c.file), c.text)
		}
		run := aca.Launch{Args: []string{"-c"}, Cwd: filepath.Join(home, "work"), Env: rpc.Env{"HOME": home}, Hook: []string{"/my bin", "hook"}}
		if c.given != "" {
			run.Args = append(run.Args, "--settings", c.given)
		}
		if got, _ := launch(run); strings.Join(got.Args, " ") != "-c --settings "+c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got.Args, c.want)
		}
	}
}

func TestReadStatus(t *testing.T) {
	const rest = `"session_id":"s","transcript_path":"/p","context_window":{"context_window_size":200000,"current_usage":`
	for input, want := range map[string]aca.Status{
		`{"model":{"id":"m","display_name":"M 1"},` + rest + `null}}`:               {Model: "M 1", Context: rpc.Context{Limit: 200000}},
		`{"model":"m",` + rest + `{"input_tokens":1,"cache_read_input_tokens":2}}}`: {Model: "m", ModelID: "m", Context: rpc.Context{Used: 3, Limit: 200000}},
	} {
		want.SessionID, want.Path = "s", "/p"
		if got, err := readStatus([]byte(input)); err != nil || got != want {
			t.Errorf("%s: %+v, %v", input, got, err)
		}
	}
	if _, err := readStatus([]byte("no")); err == nil {
		t.Error("text that is not JSON was read")
	}
}
