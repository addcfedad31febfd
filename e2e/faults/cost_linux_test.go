package faults

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentd/internal/system/proc"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestCostGrowsWithNeitherIdleAgentsNorOtherProcesses(t *testing.T) {
	const agentCount, strangers = 30, 500
	t.Parallel()
	s := sandbox(t)
	// Behind a wrapper, the holder has to find the CLI among the processes.
	wrapped := s.Start(rpc.StartParams{Command: append([]string{"sh", "-c", `"$@"; exit`, "sh"}, s.FakeCommand(fake.Faults{}, os.DevNull)...)})
	wrapped.Await("recognised", func(a rpc.Agent) bool { return a.Kind == "practice" && a.Ready })
	wrapped.Send("warm up").AwaitReply()
	readsForATurn := func() int {
		ours := ourProcesses(t, s)
		before := total(t, ours, "io", "syscr")
		wrapped.Send("hello").AwaitReply()
		return total(t, ours, "io", "syscr") - before
	}
	alone := readsForATurn()

	for range strangers {
		stranger := exec.Command("sleep", "1000")
		must(t, stranger.Start())
		t.Cleanup(func() { _, _ = stranger.Process.Kill(), stranger.Wait() })
	}
	// One look at each process would take a read for each.
	crowded := readsForATurn()
	if t.Logf("a turn takes %d reads, and %d among %d more processes", alone, crowded, strangers); crowded >= alone+strangers {
		t.Error("the cost of a turn grows with the processes on the machine")
	}

	startFakes(s, agentCount-1, fake.Faults{})
	ours := ourProcesses(t, s)
	// The Go runtime wakes about once a minute by itself, so the span stays well short of that.
	span := time.Duration(sized(3, 10)) * time.Second
	last, since := 0, time.Now()
	s.Eventually(fmt.Sprintf("%v in which no thread of the daemon or a holder wakes", span), func() bool {
		if now := total(t, ours, "task/*/status", "voluntary_ctxt_switches"); now != last {
			last, since = now, time.Now()
		}
		return time.Since(since) >= span
	})
}

// ourProcesses returns the daemon and its holders.
func ourProcesses(t *testing.T, s *testrig.Sandbox) []int {
	t.Helper()
	var status rpc.DaemonStatus
	s.MustCall(rpc.MethodDaemonStatus, nil, &status)
	var holders []int
	s.Eventually("the daemon to have no child but its holders, such as git", func() bool {
		holders = proc.Children(status.PID)
		return len(holders) == status.Agents
	})
	return append(holders, status.PID)
}

func peakMemory(t *testing.T, pid int) int {
	t.Helper()
	return total(t, []int{pid}, "status", "VmHWM") << 10
}

// total adds up a field of the files in /proc/PID that match a pattern.
func total(t *testing.T, pids []int, pattern, field string) (sum int) {
	t.Helper()
	for _, pid := range pids {
		paths, _ := filepath.Glob(fmt.Sprintf("/proc/%d/%s", pid, pattern))
		for _, path := range paths {
			text, err := os.ReadFile(path)
			must(t, err)
			_, rest, found := strings.Cut(string(text), "\n"+field+":")
			if !found {
				skipAloud(t, path+" has no "+field)
			}
			value, err := strconv.Atoi(strings.Fields(rest)[0])
			must(t, err)
			sum += value
		}
	}
	return sum
}
