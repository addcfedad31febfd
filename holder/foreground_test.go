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
