package claude

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestRoots(t *testing.T) {
	for _, c := range []struct {
		env  rpc.Env
		cwd  string
		want []string
	}{
		{rpc.Env{}, "", nil},
		{rpc.Env{"HOME": "/h"}, "", []string{"/h/.claude/projects"}},
		{rpc.Env{"HOME": "/h", "CLAUDE_CONFIG_DIR": "conf"}, "/w", []string{"/w/conf/projects"}},
		{rpc.Env{"HOME": "/h", "CLAUDE_PROJECTS_DIR": "/p/"}, "", []string{"/p"}},
		{rpc.Env{"HOME": "/h", "CLAUDE_PROJECTS_DIR": "/p"}, "/w", []string{"/p", "/h/.claude/projects"}},
	} {
		if got := roots(c.env, nil, c.cwd); !slices.Equal(got, c.want) {
			t.Errorf("%v in %q: %q, want %q", c.env, c.cwd, got, c.want)
		}
	}
}

func TestLocateByPIDFile(t *testing.T) {
	config := t.TempDir()
	process := aca.Process{PID: 42, Roots: []string{"/no/such", filepath.Join(config, "projects")}}
	if _, ok := locate(process); ok {
		t.Error("located without a file")
	}
	writeFile(t, filepath.Join(config, "sessions/42.json"), `{"pid":42,"sessionId":"s","cwd":"/home/dev/my proj_v1.2/é日"}`)
	if got, _ := locate(process); got != (aca.Location{SessionID: "s", By: "pidFile"}) {
		t.Errorf("before the first prompt: %+v", got)
	}
	path := filepath.Join(config, "projects/-home-dev-my-proj-v1-2---/s.jsonl")
	writeFile(t, path, "")
	if got, _ := locate(process); got.Path != path {
		t.Errorf("path = %q", got.Path)
	}
}

func TestReadLive(t *testing.T) {
	for status, want := range map[string]state.Signal{
		`"busy"`:  state.SignalWorking,
		`"idle"`:  state.SignalIdle,
		`"shell"`: state.SignalIdle,
		`"waiting","waitingFor":"permission prompt"`: state.SignalBlocked,
		`"waiting","waitingFor":"dialog open"`:       state.SignalNone,
	} {
		live, ok := readLive(fmt.Appendf(nil, `{"pid":7,"sessionId":"s","statusUpdatedAt":1500,"status":%s}`, status))
		if !ok || live.Signal != want || live.PID != 7 || live.SessionID != "s" || live.At.UnixMilli() != 1500 {
			t.Errorf("%s: %+v", status, live)
		}
	}
	if _, ok := readLive([]byte(`{"pid":7,"sess`)); ok {
		t.Error("a half-written file was read")
	}
}
