package opencode

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/rpc"
)

func TestOnlyOpenCode2GetsAServerOfItsOwn(t *testing.T) {
	program := func(path, script string) string {
		path = filepath.Join(t.TempDir(), path)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o700); err != nil {
			t.Fatal(err)
		}
		return path
	}
	two := program("opencode", "echo opencode v2.2.5")
	for _, c := range []struct{ program, args, want string }{
		{two, "", "--standalone"},
		{two, "project -c", "--standalone project -c"},
		{two, "--standalone project", "--standalone project"},
		{two, "--server http://127.0.0.1:1", "--server http://127.0.0.1:1"},
		{two, "service status", "service status"},
		{program("opencode", "echo 1.19.5"), "-c", "-c"},
		{program("opencode", "exit 1"), "-c", "-c"},
		{program("@opencode/cli/bin/opencode.exe", "exit 1"), "", "--standalone"},
		{program("opencode-ai/bin/opencode.exe", "echo 2.0.0"), "", ""},
		{program("runner", `[ "$1" = opencode ] && echo 2.1.2`) + " opencode", "", "--standalone"},
	} {
		acatest.CheckLaunch(t, New(), aca.Launch{Program: strings.Fields(c.program), Args: strings.Fields(c.args)}, c.want)
	}
	resumed := aca.Launch{Program: []string{two}, Args: []string{"-c"}, Resume: &rpc.Transcript{SessionID: "ses_1"}}
	acatest.CheckLaunch(t, New(), resumed, "--standalone --session ID")
}
