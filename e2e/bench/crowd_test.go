package bench

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// restFor outlasts the timers that follow a turn.
const restFor = 4 * time.Second

// writeOutput makes a file of coloured lines, for a program to print. They vary, since a holder compresses its scrollback.
func writeOutput(s *testrig.Sandbox, name string, size int) {
	words := strings.Fields("the quick brown fox jumps over a lazy dog and then back again while seven tests pass in one package")
	random := rand.New(rand.NewPCG(1, 1))
	var text strings.Builder
	for text.Len() < size {
		fmt.Fprintf(&text, "\x1b[32mok\x1b[0m %5d", random.IntN(100_000))
		for range 13 {
			text.WriteString(" " + words[random.IntN(len(words))])
		}
		text.WriteByte('\n')
	}
	s.WriteFile(name, text.String())
}

// startStandIns starts practice agents, each of which prints 1 MB and then has one turn.
func startStandIns(s *testrig.Sandbox, count int) (agents []*testrig.Agent) {
	writeOutput(s, "megabyte", 1e6)
	command := append([]string{"sh", "-c", `cat megabyte; exec "$@"`, "sh"}, s.FakeCommand(fake.Faults{}, "/dev/null")...)
	for range count {
		agents = append(agents, s.Start(rpc.StartParams{Kind: "practice", Command: command}))
	}
	for _, agent := range agents {
		agent.Send("hello").AwaitReply()
	}
	return agents
}

// BenchmarkCrowd measures list and memory as the agents grow in number.
func BenchmarkCrowd(b *testing.B) {
	needProc(b)
	s := testrig.New(b)
	var holders []int
	var lists, memory []row
	for _, size := range []struct {
		agents                              int
		listLimit, holderLimit, daemonLimit float64
	}{{1, 0, 0, 0}, {20, 10, 4, 0}, {200, 30, 4, 30}} {
		for _, agent := range startStandIns(s, size.agents-len(holders)) {
			holders = append(holders, holderOf(b, agent))
		}
		time.Sleep(restFor)
		var times, each samples
		for range 200 {
			stdout, took := timed(s, "list")
			if listed := strings.Count(stdout, "\n") - 1; listed != size.agents {
				b.Fatalf("list showed %d agents, want %d", listed, size.agents)
			}
			times.add(took)
		}
		for _, pid := range holders {
			each = append(each, pss(b, pid))
		}
		among := fmt.Sprintf(", %d agents", size.agents)
		if size.agents == 1 {
			among = ", 1 agent"
		}
		lists = append(lists, row{measure: "`agentd list`, whole process" + among, unit: "ms", values: times, limit: size.listLimit})
		memory = append(memory,
			row{measure: "A holder's PSS after 1 MB of output" + among, unit: "MB", values: each, limit: size.holderLimit},
			row{measure: "The daemon's PSS" + among, unit: "MB", values: samples{pss(b, s.Daemon().PID)}, limit: size.daemonLimit})
	}
	report(b, append(lists, memory...)...)
}

// BenchmarkIdle measures the CPU time of holders and the daemon while a subscriber listens and nothing happens.
func BenchmarkIdle(b *testing.B) {
	needProc(b)
	// Go collects garbage every two minutes even in an idle process, and a shorter look would miss that.
	const window = 2*time.Minute + 5*time.Second
	const standIns = 18
	s := testrig.New(b)
	agents := startStandIns(s, standIns)
	for _, cli := range realCLIs {
		agent := s.StartCLI(cli.kind, clis.Options{})
		agent.Send("hello").AwaitReply()
		agents = append(agents, agent)
	}
	subscribe(b, s)
	pids := []int{s.Daemon().PID}
	for _, agent := range agents {
		pids = append(pids, holderOf(b, agent))
	}
	time.Sleep(restFor)
	used := make([]time.Duration, len(pids))
	for i, pid := range pids {
		used[i] = cpuTime(b, pid)
	}
	time.Sleep(window)
	for i, pid := range pids {
		used[i] = time.Duration(float64(cpuTime(b, pid)-used[i]) / window.Minutes())
	}
	var each samples
	for _, holder := range used[1:] {
		each.add(holder + used[0]/time.Duration(len(agents)))
	}
	const measure = "CPU per idle agent per minute, "
	report(b, row{measure: measure + "stand-ins", unit: "ms", values: each[:standIns], limit: 3})
	for i, cli := range realCLIs {
		report(b, row{measure: measure + cli.name, unit: "ms", values: samples{each[standIns+i]}, limit: 3})
	}
}
