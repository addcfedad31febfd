package doctor

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

func TestVersions(t *testing.T) {
	for script, want := range map[string]Check{
		"echo 'tool 2.10.0 (beta)'": {Status: OK, Says: "2.10.0 at "},
		"echo 2.9.7":                {Status: Warning, Says: "older than 2.10.0"},
		"echo v10.0.0-abc":          {Status: Warning, Says: "newer than 2.10.0"},
		"echo hello":                {Status: Warning, Says: "printed no version"},
		"exit 3":                    {Status: Problem, Says: "exit status 3"},
		"sleep 600; true":           {Status: Warning, Says: "in time"},
	} {
		program := filepath.Join(t.TempDir(), "tool")
		if err := os.WriteFile(program, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		limit := time.Minute
		if strings.HasPrefix(script, "sleep") {
			limit = 50 * time.Millisecond
		}
		ctx, cancel := context.WithTimeout(t.Context(), limit)
		got := checkCLI(ctx, &aca.CLI{Programs: []string{program}, Checked: "2.10.0"})
		cancel()
		if got.Status != want.Status || !strings.Contains(got.Says, want.Says) || (got.Remedy == "") != (got.Status == OK) {
			t.Errorf("%s: got %+v", script, got)
		}
	}
}

func TestAVersionOutsideTheRangeIsSentToTheSelftest(t *testing.T) {
	for version, want := range map[string]Status{"1.8.9": Warning, "1.9.0": OK, "1.12.0": OK, "2.10.0": OK, "2.10.1": Warning} {
		program := filepath.Join(t.TempDir(), "tool")
		if err := os.WriteFile(program, []byte("#!/bin/sh\necho "+version), 0o700); err != nil {
			t.Fatal(err)
		}
		got := checkCLI(t.Context(), &aca.CLI{
			Kind: "tool", Programs: []string{program}, Oldest: "1.9.0", Checked: "2.10.0",
			Offline: func(aca.Stage) aca.Offline { return aca.Offline{} },
		})
		if got.Status != want || !strings.Contains(got.Says, "1.9.0 to 2.10.0") || strings.Contains(got.Remedy, "agentd selftest tool") != (want == Warning) {
			t.Errorf("%s: got %+v", version, got)
		}
	}
}

func TestTranscriptsAndWatches(t *testing.T) {
	root := t.TempDir()
	_ = os.MkdirAll(root+"/project/too/deep", 0o700)
	for path, text := range map[string]string{"/project/a.jsonl": "", "/project/too/b.jsonl": "", "/max_user_watches": "10\n"} {
		if err := os.WriteFile(root+path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	checks, folders := checkTranscripts(aca.Set{{Kind: "tool", Transcripts: &aca.Transcripts{
		Roots: func(rpc.Env, []string, string) []string {
			return []string{root, root + "/none", root + "/max_user_watches"}
		},
		Depth:    1,
		Identify: func(path string) (string, bool) { return "", strings.HasSuffix(path, ".jsonl") },
	}}}, nil)
	if folders != 2 || len(checks) != 2 || !strings.HasPrefix(checks[0].Says, "tool: 1 file in") || checks[1].Status != Problem {
		t.Errorf("got %d folders and %+v", folders, checks)
	}
	for folders, want := range map[int]Status{5: OK, 6: Warning, 11: Problem} {
		if got := checkWatches(root, folders); got[0].Status != want {
			t.Errorf("%d folders: got %+v", folders, got)
		}
	}
}
