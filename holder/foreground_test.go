package holder

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// A subshell keeps the arguments of its shell, and leads the foreground group.
func TestACLIThatAShellFunctionStartsInASubshell(t *testing.T) {
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "toy"), []byte("printf box; read -r line\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	spec := Spec{
		Files: Files{Folder: folder, Agent: "a"}, Cwd: folder, Cols: 40, Rows: 5,
		Path: "/bin/bash", Args: []string{"bash", "--norc"}, Env: rpc.Env{"HOME": folder, "PATH": "/bin:/usr/bin"},
	}
	pty, err := startTerminal(spec)
	if err != nil {
		t.Fatal(err)
	}
	cli, generic := *toy, &aca.CLI{Kind: aca.Generic}
	cli.Programs = []string{"toy"}
	h := newHolder(spec, aca.Set{&cli, generic}, generic, pty)
	go h.readOutput()
	h.mu.Lock()
	defer func() {
		h.mu.Unlock()
		_ = pty.master.Close()
		reap(pty.pid)
	}()

	h.personTypes([]byte("ai() ( sh ./toy; echo over ); ai\r"))
	if !h.await(10*time.Second, func() bool { return h.foreground.cli == &cli }) {
		t.Fatalf("the CLI was not found: %+v", h.foreground.program)
	}
	h.personTypes([]byte("\r"))
	if !h.await(time.Minute, func() bool { return h.report.Process == rpc.ProcessShell }) {
		t.Errorf("after the CLI's end: %+v", h.foreground.program)
	}
}

func TestTheDirectoryIsThatOfTheProcessBehindALauncher(t *testing.T) {
	folder, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(folder, "toy"), []byte(`cd "${0%/*}"; printf box; read -r line`), 0o600); err != nil {
		t.Fatal(err)
	}
	for hasLauncher, want := range map[bool]string{false: "/", true: folder} {
		cli := *toy
		cli.Programs, cli.HasLauncher = []string{"toy"}, hasLauncher
		h := running(t, &cli, "/bin/sh '"+folder+"/toy'; exit")
		// As when the process is the CLI's own launcher, and no wrapper to look behind.
		h.foreground.program, h.foreground.fixed = program{cli: &cli, pid: h.pty.pid}, true
		if h.checkDirectory(); h.report.Cwd != want {
			t.Errorf("with HasLauncher %t it is in %s", hasLauncher, h.report.Cwd)
		}
	}
}
