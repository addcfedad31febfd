package holder

import (
	"strings"
	"testing"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

// echoing returns a locked holder whose program shows "box", and then each line that it is given.
func echoing(t *testing.T, cli *aca.CLI) *holder {
	t.Helper()
	return running(t, cli, `stty -echo; printf box; while read -r line; do printf '\033[2J\033[H%s' "$line"; done`)
}

// running returns a locked holder once its script shows an empty box.
func running(t *testing.T, cli *aca.CLI, script string) *holder {
	t.Helper()
	spec := Spec{
		Files: Files{Folder: t.TempDir(), Agent: "a"}, Cwd: "/", Cols: 40, Rows: 5, Path: "/bin/sh",
		Args: []string{"sh", "-c", script},
	}
	pty, err := startTerminal(spec)
	if err != nil {
		t.Fatal(err)
	}
	h := newHolder(spec, aca.Set{cli, {Kind: aca.Generic}}, cli, pty)
	go h.readOutput()
	h.mu.Lock()
	t.Cleanup(func() {
		h.mu.Unlock()
		_ = pty.master.Close()
		reap(pty.pid)
	})
	h.awaitScreen(time.Minute, func(now aca.Reading) bool { return now.Box == state.BoxEmpty })
	return h
}

func TestAnAgentOutlivesItsParsersPanic(t *testing.T) {
	h := echoing(t, toy)
	for _, step := range []struct {
		line string
		want rpc.Activity
	}{{"", "idle"}, {"panic\n", "unknown"}, {"box\n", "idle"}} {
		h.personTypes([]byte(step.line))
		if !h.await(time.Minute, func() bool { return h.watch.verdict().Activity == step.want }) {
			t.Fatalf("after %q: %+v", step.line, h.watch.verdict())
		}
	}
	if h.report.PID != h.pty.pid || h.report.Process != rpc.ProcessRunning {
		t.Errorf("the agent was touched: %+v", h.report)
	}
}

func TestACLIThatNeedsTheFocusIsNotToldOfItsLoss(t *testing.T) {
	for needs, want := range map[bool]string{false: "EOEI.", true: "EI."} {
		cli := *toy
		cli.NeedsFocus = needs
		h := running(t, &cli, `stty -echo; printf box; read -r line; printf '\n<%s>' "$line" | tr '\033' E | tr -d '['; exec cat`)
		h.mu.Unlock()
		viewers{h}.Report([]byte(focusOut))
		viewers{h}.Report([]byte(focusIn))
		h.mu.Lock()
		h.personTypes([]byte(".\n"))
		h.await(time.Minute, func() bool { return strings.HasSuffix(h.watch.texts()[1], ">") })
		if got := h.watch.texts()[1]; got != "<"+want+">" {
			t.Errorf("with NeedsFocus %t, the program got %s", needs, got)
		}
	}
}
