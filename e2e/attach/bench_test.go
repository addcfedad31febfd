package attach

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentd/internal/attach/attachtest"
	"agentd/internal/proc"
	"agentd/internal/testrig"
)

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

// BenchmarkKeyEcho times a key's way to cat and back, in turn over a bare PTY and through attach.
func BenchmarkKeyEcho(b *testing.B) {
	const script = "stty raw -echo; echo ready; exec cat"
	s := testrig.New(b)
	startShell(s, script)
	type route struct {
		name   string
		cmd    *exec.Cmd
		master *os.File
		times  []time.Duration
	}
	routes := []*route{{name: "bare", cmd: exec.Command("sh", "-c", script)}, {name: "attach", cmd: s.Command("attach", "job")}}
	for _, r := range routes {
		master, tty := attachtest.OpenPTY(b)
		attachtest.StartOn(b, tty, r.cmd)
		readUntil(b, master, "ready")
		r.master = master
	}
	for b.Loop() {
		for _, r := range routes {
			start := time.Now()
			_, _ = r.master.WriteString("x")
			readUntil(b, r.master, "x")
			r.times = append(r.times, time.Since(start))
		}
	}
	for _, r := range routes {
		slices.Sort(r.times)
		b.ReportMetric(float64(r.times[len(r.times)/2].Microseconds()), r.name+"-median-µs")
		b.ReportMetric(float64(r.times[len(r.times)*99/100].Microseconds()), r.name+"-p99-µs")
	}
}

// BenchmarkOutput sends 10 MB at a time through a holder. With -benchtime 100x that is 1 GB.
func BenchmarkOutput(b *testing.B) {
	const size = 10_000_000
	s := testrig.New(b)
	line := "the quick brown fox jumps over the lazy dog, and then jumps back again\n"
	s.WriteFile("lines", strings.Repeat(line, size/len(line)))
	agent := startShell(s, `while read -r n; do cat lines; echo "sent $n."; done`)
	info, err := proc.Stat(agent.Get().PID)
	if err != nil {
		b.Fatal(err)
	}
	b.SetBytes(size)
	for n := 0; b.Loop(); n++ {
		agent.Type(strconv.Itoa(n), "Enter")
		agent.AwaitScreen(fmt.Sprintf("sent %d.", n))
		if n == 0 {
			b.ReportMetric(residentMB(b, info.Parent), "first-RSS-MB")
		}
	}
	b.ReportMetric(residentMB(b, info.Parent), "last-RSS-MB")
}

func residentMB(b *testing.B, pid int) float64 {
	out, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	if err != nil {
		b.Fatal(err)
	}
	kilobytes, _ := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	return kilobytes / 1024
}
