package codex

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

const (
	oldID = "01a2ac00-b828-77c0-ae19-697ea37e12a9"
	newID = "01a2ac00-b828-7dd0-83fe-5429868d836a"
	subID = "01a2ac01-2058-7dd0-83fe-000000000001"
)

func header(id, more string) string {
	return `{"timestamp":"2026-01-01T00:00:00Z","type":"session_meta","payload":{"id":"` + id + `","cwd":"/a"` + more +
		`,"base_instructions":{"text":"x"}}}` + "\n"
}

var subHeaders = header(subID, `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"`+oldID+`"}}}`) + header(oldID, `,"source":"cli"`)

func put(t *testing.T, path, text string, age time.Duration) string {
	t.Helper()
	at := time.Now().Add(-age)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, at, at); err != nil {
		t.Fatal(err)
	}
	return path
}

func rolloutPath(home, id string) string {
	return filepath.Join(home, "sessions/2026/01/01/rollout-2026-01-01T00-00-00-"+id+".jsonl")
}

func TestRoots(t *testing.T) {
	for want, env := range map[string]rpc.Env{
		"/h/.codex/sessions": {"HOME": "/h"},
		"/c/sessions":        {"HOME": "/h", "CODEX_HOME": "/c"},
		"/cwd/c/sessions":    {"CODEX_HOME": "c"},
	} {
		if got := roots(env, nil, "/cwd"); !slices.Equal(got, []string{want}) {
			t.Errorf("%v: got %v, want %s", env, got, want)
		}
	}
}

func TestLocate(t *testing.T) {
	home := filepath.Join(t.TempDir(), "my [códex]")
	old := put(t, rolloutPath(home, oldID), header(oldID, ""), time.Hour)
	sub := put(t, rolloutPath(home, subID), subHeaders, 0)
	lock := put(t, filepath.Join(home, locksFolder, newID+".lock"), "", time.Minute)
	for _, c := range []struct {
		name, title string
		open        []string
		want        aca.Location
	}{
		{"nothing", "", []string{"/dev/null"}, aca.Location{}},
		{"beside a subagent", "", []string{old, sub}, aca.Location{SessionID: oldID, Path: old, By: "openFile"}},
		{"after /new", "", []string{old, sub, lock}, aca.Location{SessionID: newID, By: "openFile"}},
		{"back in the old one", oldID[:29], []string{old, lock}, aca.Location{SessionID: oldID, Path: old, By: "title"}},
		{"before the first prompt", newID[:29], []string{old, lock}, aca.Location{SessionID: newID, By: "title"}},
		{"looking at a subagent", subID[:29], []string{old, sub}, aca.Location{SessionID: oldID, Path: old, By: "title"}},
		{"through the server", oldID[:29], nil, aca.Location{SessionID: oldID, Path: old, By: "title"}},
		{"not open yet", newID[:29], []string{old}, aca.Location{}},
	} {
		got, ok := locate(aca.Process{
			Roots: []string{filepath.Join(home, "sessions")}, Session: c.title, OpenFiles: func() []string { return c.open },
		})
		if ok != (c.want.By != "") || ok && got != c.want {
			t.Errorf("%s: got %+v, %v; want %+v", c.name, got, ok, c.want)
		}
	}
}

func TestASubagentKeepsItsOwnHeader(t *testing.T) {
	s := fold(t, slices.Collect(bytes.Lines([]byte(subHeaders))))
	if s.ID != subID || !s.Sidechain || s.Parent != oldID {
		t.Errorf("got %+v", s)
	}
}

func TestThreadNames(t *testing.T) {
	home := t.TempDir()
	read := transcripts().NewReader(rolloutPath(home, oldID))
	named := func(name string) string { return `{"id":"` + oldID + `","thread_name":"` + name + `"}` }
	const end = `{"type":"event_msg","payload":{"type":"task_complete"}}`
	var s aca.Session
	for _, step := range []struct{ index, line, want string }{
		{"\ufeff" + named("First") + "\r\n", header(oldID, ""), "First"},
		{"\ufeff" + named("First") + "\r\nbroken\n" + named("Second"), end, "First"},
		{"\ufeff" + named("First") + "\r\nbroken\n" + named("Second") + "\n", end, "Second"},
		{named("Third") + "\n", end, "Third"},
	} {
		put(t, filepath.Join(home, "session_index.jsonl"), step.index, 0)
		if err := read([]byte(step.line), &s); err != nil || s.Title != step.want {
			t.Errorf("got %q, %v; want %q", s.Title, err, step.want)
		}
	}
}
