package bench

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"

	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/testrig"
	"agentd/rpc"
)

func startShell(s *testrig.Sandbox, script string) *testrig.Agent {
	return s.Start(rpc.StartParams{Kind: "generic", Command: []string{"sh", "-c", script}})
}

// readUntil reads a terminal until the text has come.
func readUntil(b *testing.B, master *os.File, text string) {
	_ = master.SetReadDeadline(time.Now().Add(testrig.Patience))
	var seen []byte
	for buffer := make([]byte, 4096); !bytes.Contains(seen, []byte(text)); {
		n, err := master.Read(buffer)
		if err != nil {
			b.Fatalf("waiting for %q: %v", text, err)
		}
		seen = append(seen, buffer[:n]...)
	}
}

// BenchmarkEcho times a key's way to cat and back, in turn over a bare PTY and through attach.
func BenchmarkEcho(b *testing.B) {
	const script = "stty raw -echo; echo ready; exec cat"
	s := testrig.New(b)
	var masters []*os.File
	for _, cmd := range []*exec.Cmd{exec.Command("sh", "-c", script), s.Command("attach", startShell(s, script).Name)} {
		master, tty := attachtest.OpenPTY(b)
		attachtest.StartOn(b, tty, cmd)
		readUntil(b, master, "ready")
		masters = append(masters, master)
	}
	var times [2]samples
	for range 500 {
		for i, master := range masters {
			// A person's key finds every process asleep.
			time.Sleep(3 * time.Millisecond)
			start := time.Now()
			_, _ = master.WriteString("x")
			readUntil(b, master, "x")
			times[i].add(time.Since(start))
		}
	}
	report(b, row{
		measure: "Key echo through `attach`", unit: "ms",
		values: times[1], floor: times[0], limit: times[0].median() + 1, basis: "floor + 1 ms",
	})
}

// BenchmarkOutput sends 1 GB through a holder, in parts.
func BenchmarkOutput(b *testing.B) {
	needProc(b)
	const parts, partMB = 20, 50
	s := testrig.New(b)
	writeOutput(s, "part", partMB*1e6)
	agent := startShell(s, `while read -r n; do cat part; echo "sent $n."; done`)
	holder := holderOf(b, agent)
	var rates, memory samples
	for n := range parts {
		start := time.Now()
		agent.Type(fmt.Sprintln(n))
		agent.AwaitScreen(fmt.Sprintf("sent %d.", n))
		rates, memory = append(rates, partMB/time.Since(start).Seconds()), append(memory, resident(b, holder))
	}
	report(b, row{measure: "Output through a holder", unit: "MB/s", values: rates, limit: 10, atLeast: true}, row{
		measure: "That holder's RSS over the second half of 1 GB", unit: "MB",
		values: memory[parts/2:], limit: slices.Max(memory[:parts/4]) + 1, basis: "the first quarter's peak + 1 MB",
	})
}
