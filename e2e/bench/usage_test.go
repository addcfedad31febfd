package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"agentd/internal/system/proc"
	"agentd/internal/testrig"
)

func needProc(b *testing.B) {
	if runtime.GOOS != "linux" {
		b.Skip("memory and CPU time are read from Linux's /proc")
	}
}

// numberAfter returns the first number after a label in a file.
func numberAfter(b *testing.B, path, label string) float64 {
	text, err := os.ReadFile(path)
	must(b, err)
	_, rest, _ := strings.Cut(string(text), label)
	word, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	number, err := strconv.ParseFloat(word, 64)
	must(b, err)
	return number
}

const megabytesPerKiB = 1024 / 1e6

// pss returns a process's MB, with each shared page divided among those that share it.
func pss(b *testing.B, pid int) float64 {
	return numberAfter(b, fmt.Sprintf("/proc/%d/smaps_rollup", pid), "\nPss:") * megabytesPerKiB
}

// resident and peakResident count shared pages in full.
func resident(b *testing.B, pid int) float64 {
	return numberAfter(b, fmt.Sprintf("/proc/%d/status", pid), "VmRSS:") * megabytesPerKiB
}

func peakResident(b *testing.B, pid int) float64 {
	return numberAfter(b, fmt.Sprintf("/proc/%d/status", pid), "VmHWM:") * megabytesPerKiB
}

// cpuTime adds up the scheduler's nanoseconds for each thread. The ticks in stat are too coarse.
func cpuTime(b *testing.B, pid int) (total time.Duration) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", pid))
	if len(threads) == 0 {
		b.Fatalf("process %d has no schedstat", pid)
	}
	for _, path := range threads {
		total += time.Duration(numberAfter(b, path, ""))
	}
	return total
}

func holderOf(b *testing.B, agent *testrig.Agent) int {
	info, err := proc.Stat(agent.Get().PID)
	must(b, err)
	return info.Parent
}
