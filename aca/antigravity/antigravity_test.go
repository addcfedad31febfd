package antigravity

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/sketch"
	"agentd/rpc"
)

// homeWith returns the environment of a user whose data folder holds these files.
func homeWith(t *testing.T, files map[string]string) rpc.Env {
	env := rpc.Env{"HOME": t.TempDir()}
	for name, text := range files {
		path := filepath.Join(dataFolder(env), name)
		_ = os.MkdirAll(filepath.Dir(path), 0o700)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return env
}

func TestTextStaysText(t *testing.T) {
	if pastes, _ := compose(" !rm x", false); !slices.Equal(pastes, []string{`\!rm x`}) {
		t.Errorf("got %q", pastes)
	}
	if pastes, _ := compose("!ls", true); !slices.Equal(pastes, []string{"!ls"}) {
		t.Errorf("as a command: %q", pastes)
	}
	if pastes, err := compose("/clear", false); err == nil {
		t.Errorf("got %q", pastes)
	}
}

func TestLaunchKeepsTheUsersSettings(t *testing.T) {
	env := homeWith(t, map[string]string{
		"settings.json":      "\ufeff" + `{"statusLine":{"command":"it's mine","padding":1}}`,
		"run.json":           `{"statusLine":{"command":"run"},"n":1.0}`,
		"conversations/a.db": "",
	})
	const saved = `--settings {"statusLine":{"command":"'hook' '--then' 'it'\\''s mine'","padding":1,"stack_with_default":true}}`
	for _, c := range []struct{ args, resume, want string }{
		{"--mode plan", "", saved + " --mode plan"},
		{"--settings=run.json", "", `--settings {"n":1.0,"statusLine":{"command":"'hook' '--then' 'run'","stack_with_default":true}}`},
		{"--settings {broken", "", "--settings {broken"},
		{"--continue --model wren -i hello", "a", saved + " --conversation=a --model wren"},
		{"", "gone", ""},
	} {
		l := aca.Launch{Args: strings.Fields(c.args), Cwd: dataFolder(env), Env: env, Hook: []string{"hook"}}
		if c.resume != "" {
			l.Resume = &rpc.Transcript{SessionID: c.resume}
		}
		if got, err := launch(l); strings.Join(got.Args, " ") != c.want || (err != nil) != (c.want == "") {
			t.Errorf("%s: got %s, %v", c.args, got.Args, err)
		}
	}
}

func TestStatus(t *testing.T) {
	got, err := readStatus([]byte(`{"session_id":"s","conversation_id":"a","transcript_path":"/wrong","model":{"display_name":"Wren"},
		"context_window":{"total_input_tokens":9,"context_window_size":90}}`))
	if got != (aca.Status{SessionID: "a", Model: "Wren", Context: rpc.Context{Used: 9, Limit: 90}}) || err != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

var steps = []string{
	`{"type":"USER_INPUT","created_at":"2026-03-01T10:00:00Z","content":"<USER_REQUEST>\n\\!tidy\n</USER_REQUEST>\n<MORE>x</MORE>"}`,
	`{"step_index":1,"type":"PLANNER_RESPONSE","status":"DONE","input_tokens":70,"tool_calls":[{"name":"read_file"},{"name":"edit_file"}]}`,
	`{"type":"GENERIC","status":"ERROR"}`,
	`{"type":"GENERIC","content":{"odd":1}}`,
	`{"type":"PLANNER_RESPONSE","status":"DONE","created_at":"2026-03-01T10:00:05Z","content":"Tidied."}`,
	`{"type":"SYSTEM_MESSAGE"}`,
}

func TestTranscript(t *testing.T) {
	env := homeWith(t, map[string]string{"brain/a/.system_generated/subagents/b.json": "{}", "brain/b" + transcriptFile: ""})
	path := roots(env, nil, "")[0] + "/b" + transcriptFile
	var s aca.Session
	for i, want := range []rpc.Doing{"thinking", "writing", "writing", "thinking"} {
		if s = sketch.Fold(t, new(families).newReader(path), steps[:i+1]...); s.Doing() != want || s.Latest().State != rpc.TurnRunning {
			t.Errorf("after step %d: %+v", i, s)
		}
	}
	s = sketch.Fold(t, new(families).newReader(path), steps...)
	turn := s.Latest()
	if turn.State != rpc.TurnCompleted || !turn.Guessed || turn.Reply != "Tidied." || !slices.Equal(turn.Prompts, []string{"!tidy"}) {
		t.Errorf("got %+v", turn)
	}
	if s.ID != "b" || s.Parent != "a" || !s.Sidechain || s.Context.Used != 70 || s.LastActivity.Second() != 5 {
		t.Errorf("got %+v", s)
	}
	if _, ok := identify(strings.Replace(path, "_full", "", 1)); ok {
		t.Error("the shortened copy counts as a transcript")
	}
}

func FuzzTranscript(f *testing.F) {
	for _, line := range steps {
		f.Add([]byte(line))
	}
	read := new(families).newReader("/none/a" + transcriptFile)
	f.Fuzz(func(t *testing.T, line []byte) {
		var s aca.Session
		if err := read(line, &s); (err == nil) != (s.ID == "a") {
			t.Errorf("got %+v, %v", s, err)
		}
	})
}
