package faults

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"agentd/internal/system/sock"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func wantLimit(t *testing.T, err error, limit string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), limit) {
		t.Errorf("got %.200v, want a refusal that names the limit of %s", err, limit)
	}
}

func TestEachLimitIsReachedButNotPassed(t *testing.T) {
	s, agent := started(t, fake.Faults{})
	send := func(text string) error {
		return s.Call(rpc.MethodAgentSend, rpc.SendParams{Agent: agent.ID, Text: text}, nil)
	}
	// JSON spells this character in six bytes.
	largest := strings.Repeat("<", rpc.MaxMessageBytes)
	wantLimit(t, send(largest+"<"), "1 MiB")
	wantLimit(t, s.Call(rpc.MethodAgentInsert, rpc.InsertParams{Agent: agent.ID, Text: largest + "<"}, nil), "1 MiB")
	wantLimit(t, s.Call(rpc.MethodAgentKeys, rpc.KeysParams{Agent: agent.ID, Text: largest + "<"}, nil), "1 MiB")
	must(t, send(largest))
	agent.WantPrompts(largest)

	agent.Send("hold gate").AwaitDelivered()
	for range rpc.MaxQueued {
		must(t, send("queued"))
	}
	wantLimit(t, send("one more"), "1,000")

	for _, size := range [][2]int{{rpc.MaxCols + 1, 1}, {1, rpc.MaxRows + 1}, {1 << 40, 1 << 40}, {-1, 1}} {
		params := rpc.StartParams{Command: []string{"cat"}, Cols: size[0], Rows: size[1]}
		wantLimit(t, s.Call(rpc.MethodAgentStart, params, nil), "1,000 by 500")
	}
	s.StartFakeWith(rpc.StartParams{Cols: rpc.MaxCols, Rows: rpc.MaxRows}, fake.Faults{}).AwaitReady()
}

// None of these inputs would fit in memory, so a command that refuses one has not read it all.
func TestEndlessInputIsRefused(t *testing.T) {
	s, agent := started(t, fake.Faults{})
	refuses := func(limit string, args ...string) {
		t.Helper()
		zeros, err := os.Open("/dev/zero")
		must(t, err)
		defer zeros.Close()
		command := s.Command(args...)
		command.Stdin = zeros
		if output, err := command.CombinedOutput(); err == nil || !bytes.Contains(output, []byte(limit)) {
			t.Errorf("%s: %v, %.200q; want a refusal that names the limit of %s", args, err, output, limit)
		}
	}
	vast := func(path string) string {
		s.WriteFile(path, "")
		must(t, os.Truncate(s.Path(path), 1<<40))
		return path
	}
	refuses("1 MiB", "send", agent.Name, "-")
	refuses("1 MiB", "insert", agent.Name, "-")
	refuses("1 MiB", "plan", "run", vast("plan.toml"))
	vast(pathsOf(s).Config)
	refuses("1 MiB", "list")
	must(t, os.Remove(pathsOf(s).Config))
	agent.WantPrompts()
}

func TestAFrameOverTheLimitIsRefusedInBoundedMemory(t *testing.T) {
	const sent = 32 * rpc.MaxFrameBytes
	t.Parallel()
	s := sandbox(t)
	pid := s.Daemon().PID
	before := peakMemory(t, pid)
	for _, start := range []string{"{", fmt.Sprintf("Content-Length: %d\r\n\r\n", sent)} {
		socket, err := sock.Dial(pathsOf(s).Socket)
		must(t, err)
		_, err = io.WriteString(socket, start)
		// The daemon may hang up rather than read on.
		for chunk, n := bytes.Repeat([]byte("x"), 1<<20), 0; n < sent && err == nil; n += len(chunk) {
			_, err = socket.Write(chunk)
		}
		_, _ = io.WriteString(socket, "\n")
		if answer, _ := bufio.NewReader(socket).ReadString('}'); !strings.Contains(answer, "8 MiB") {
			t.Errorf("%q got %q", start, answer)
		}
		must(t, socket.Close())
	}
	if grown := peakMemory(t, pid) - before; grown > sent/2 {
		t.Errorf("the daemon grew by %d MB", grown>>20)
	}
}
