package qwen

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/rpc"
)

const someID = "92db78b1-70cd-4dca-867a-08a9dd8e2de7"

func TestLaunch(t *testing.T) {
	path := filepath.Join(t.TempDir(), someID+transcriptSuffix)
	if err := os.WriteFile(path, []byte("{}\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	kept, gone := &rpc.Transcript{Path: path}, &rpc.Transcript{Path: path + ".gone"}
	for _, c := range []struct {
		args   string
		launch aca.Launch
		want   string
	}{
		{"-m coder", aca.Launch{}, "--session-id ID -m coder"},
		{"mcp list", aca.Launch{}, "mcp list"},
		{"-c", aca.Launch{}, "-c"},
		{"-r " + someID, aca.Launch{}, "-r ID"},
		{"-r " + someID + " --fork-session", aca.Launch{}, "-r " + someID + " --fork-session"},
		{"-c --fork-session -y -i go --add-dir a b", aca.Launch{Resume: kept}, "--resume ID -y --add-dir a b"},
		{"--worktree -y", aca.Launch{Resume: kept, Dir: "/made"}, "--resume ID -y"},
		{"-i go", aca.Launch{Resume: gone}, "--session-id ID"},
	} {
		c.launch.Args = strings.Fields(c.args)
		acatest.CheckLaunch(t, New(), c.launch, c.want)
	}
	if _, err := launch(aca.Launch{Resume: gone, HadTurn: true}); !errors.As(err, new(aca.Unresumable)) {
		t.Errorf("a lost conversation gives %v", err)
	}
}

func TestTheUsersOwnServersStay(t *testing.T) {
	cwd := t.TempDir()
	if err := os.WriteFile(filepath.Join(cwd, "own.json"), []byte("\ufeff{\"own\": {\"command\": \"x\"}} // mine\r\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	add := func(theirs string) (aca.Launched, error) {
		server := aca.Server{Name: "agentd", Command: []string{"agentd", "mcp"}, Folder: t.TempDir()}
		return addServer(aca.Launch{Cwd: cwd}, aca.Launched{Args: []string{"-y", serversFlag, theirs}}, server)
	}
	for _, theirs := range []string{"own.json", `{"mcpServers": {"own": {"command": "x"}}}`} {
		run, err := add(theirs)
		if err != nil || len(run.Args) != 3 {
			t.Fatalf("%s: %q, %v", theirs, run.Args, err)
		}
		const want = `{"mcpServers":{"agentd":{"alwaysLoadTools":true,"args":["mcp"],"command":"agentd","env":null},"own":{"command":"x"}}}`
		if got, _ := os.ReadFile(run.Args[1]); string(got) != want {
			t.Errorf("%s became %s", theirs, got)
		}
	}
	for _, theirs := range []string{"missing.json", "null", "[]"} {
		if _, err := add(theirs); err == nil {
			t.Errorf("%s was taken", theirs)
		}
	}
}
