package observed_test

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentd/aca"
	"agentd/aca/claude"
	"agentd/internal/testrig"
	"agentd/internal/transcript"
	"agentd/rpc"
)

const (
	window = 30 * time.Minute
	// inWindow is how many of a history's sessions are recent.
	inWindow = 10
)

// writeHistory writes sessions of 300 kB each, in projects of 50. The old ones of a project are
// links to one file, so that 10,000 of them do not fill the disk.
func writeHistory(b *testing.B, home string, count int) {
	output := strings.Repeat("a line of a file, as a tool returns it\n", 100)
	var first *session
	for i := range count {
		s := newSession(b, home, i, fmt.Sprint("/work/project-", i/50), 48*time.Hour)
		if i < inWindow {
			s.age = 0
		}
		if count > 1000 && i > 50 && i%50 > 0 {
			s.must(os.Link(first.path, s.path))
			continue
		}
		turn := s.prompt("Go on.") + strings.Repeat(s.call("Read")+s.result(output), 4) + s.finish("Done.")
		s.write(strings.Repeat(turn, 300_000/len(turn)+1))
		first = s
	}
}

func openLibrary(home string, onObserved func(transcript.Observed)) *transcript.Library {
	return transcript.Open(transcript.Options{CLIs: aca.Set{claude.New()}, Env: rpc.Env{"HOME": home}, Window: window, OnObserved: onObserved})
}

func expectCount(b *testing.B, got, want int) {
	if got != want {
		b.Fatalf("listed %d sessions, want %d", got, want)
	}
}

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

// peakMemory returns the most MB that a process has held, or zero where the system does not say.
func peakMemory(pid int) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	number, _, _ := strings.Cut(rest, "kB")
	kB, _ := strconv.ParseFloat(strings.TrimSpace(number), 64)
	return kB / 1e3
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkLibrary measures the transcript library alone. Cold means that it has read nothing yet.
func BenchmarkLibrary(b *testing.B) {
	for _, count := range []int{inWindow, 1000, 10_000} {
		home := b.TempDir()
		writeHistory(b, home, count)
		b.Run(fmt.Sprint("cold-all/", count), func(b *testing.B) {
			before, start := heap(), cpuTime()
			library := openLibrary(b.TempDir(), nil)
			for b.Loop() {
				library.Close()
				library = openLibrary(home, nil)
				expectCount(b, len(library.Observed(time.Time{})), count)
			}
			b.ReportMetric((cpuTime()-start).Seconds()*1e3/float64(b.N), "cpu-ms/op")
			b.ReportMetric(heap()-before, "MB-kept")
			library.Close()
		})
		b.Run(fmt.Sprint("window/", count), func(b *testing.B) {
			library := openLibrary(home, nil)
			defer library.Close()
			library.Observed(time.Time{})
			for b.Loop() {
				expectCount(b, len(library.Observed(time.Now().Add(-window))), inWindow)
			}
		})
	}
}

// BenchmarkAppend measures the time from the write of a line to the library's callback.
func BenchmarkAppend(b *testing.B) {
	home := b.TempDir()
	writeHistory(b, home, 1000)
	s := newSession(b, home, 1000, "/work/project-0", 0)
	replies := make(chan string, 1)
	library := openLibrary(home, func(o transcript.Observed) {
		if o.Agent.Transcript.SessionID == s.id {
			replies <- o.Reply
		}
	})
	defer library.Close()
	library.Observed(time.Time{})
	var times []time.Duration
	for b.Loop() {
		reply := strconv.Itoa(len(times))
		line, start := s.assistant("tool_use", object{"type": "text", "text": reply}), time.Now()
		s.write(line)
		if got := <-replies; got != reply {
			b.Fatalf("got reply %q, want %q", got, reply)
		}
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(times[len(times)/2].Seconds()*1e3, "median-ms")
	b.ReportMetric(times[len(times)*99/100].Seconds()*1e3, "p99-ms")
}

// BenchmarkIdle measures the CPU time that a library takes while nothing changes.
func BenchmarkIdle(b *testing.B) {
	home := b.TempDir()
	writeHistory(b, home, 1000)
	library := openLibrary(home, nil)
	defer library.Close()
	library.Observed(time.Time{})
	debug.FreeOSMemory()
	start := cpuTime()
	for b.Loop() {
		time.Sleep(time.Second)
	}
	b.ReportMetric((cpuTime()-start).Seconds()*1e3/float64(b.N), "cpu-ms/s")
}

// BenchmarkColdList measures a list that has to start the daemon first.
func BenchmarkColdList(b *testing.B) {
	for _, count := range []int{1000, 10_000} {
		s := testrig.New(b)
		writeHistory(b, s.Home, count)
		for _, c := range []struct {
			name, flag string
			want       int
		}{{"all", "--all", count}, {"window", "--filter=all", inWindow}} {
			b.Run(fmt.Sprint(c.name, "/", count), func(b *testing.B) {
				s, peak := s.For(b), 0.0
				for b.Loop() {
					rows := strings.Count(s.Run("list", c.flag), "project-")
					b.StopTimer()
					if rows < c.want {
						b.Fatalf("listed %d sessions, want %d", rows, c.want)
					}
					peak = max(peak, peakMemory(s.Daemon().PID))
					s.KillDaemon()
					b.StartTimer()
				}
				b.ReportMetric(peak, "daemon-peak-MB")
			})
		}
	}
}
