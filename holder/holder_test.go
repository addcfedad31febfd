package holder

import (
	"testing"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

func TestAnAgentOutlivesItsParsersPanic(t *testing.T) {
	spec := Spec{
		Files: Files{Folder: t.TempDir(), Agent: "a"}, Cwd: "/", Cols: 40, Rows: 5, Path: "/bin/sh",
		Args: []string{"sh", "-c", `stty -echo; printf box; while read -r line; do printf '\033[2J\033[H%s' "$line"; done`},
	}
	pty, err := startTerminal(spec)
	if err != nil {
		t.Fatal(err)
	}
	h := newHolder(spec, aca.Set{toy, {Kind: aca.Generic}}, toy, pty)
	go h.readOutput()
	defer func() {
		_ = pty.master.Close()
		reap(pty.pid)
	}()

	h.mu.Lock()
	defer h.mu.Unlock()
	for _, step := range []struct {
		line string
		want rpc.Activity
	}{{"", "idle"}, {"panic\n", "unknown"}, {"box\n", "idle"}} {
		h.personTypes([]byte(step.line))
		if !h.await(time.Minute, func() bool { return h.watch.verdict().Activity == step.want }) {
			t.Fatalf("after %q: %+v", step.line, h.watch.verdict())
		}
	}
	if h.report.PID != pty.pid || h.report.Process != rpc.ProcessRunning {
		t.Errorf("the agent was touched: %+v", h.report)
	}
}
