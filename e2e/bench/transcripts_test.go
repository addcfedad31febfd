package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/claudelog"
	"agentd/rpc"
)

// inWindow is how many of a history's sessions are recent.
const inWindow = 10

// writeHistory writes sessions of 300 kB each, in projects of 50. Past 1,000, the old ones of
// a project are links to one file, so that they do not fill the disk.
func writeHistory(b *testing.B, home string, count int) {
	output := strings.Repeat("a line of a file, as a tool returns it\n", 100)
	var first *claudelog.Session
	for i := range count {
		s := claudelog.New(b, home, i, fmt.Sprint("/src/project-", i/50), 48*time.Hour)
		if i < inWindow {
			s.Age = 0
		}
		if count > 1000 && i > 50 && i%50 > 0 {
			must(b, os.Link(first.Path, s.Path))
			continue
		}
		turn := s.Prompt("Go on.") + strings.Repeat(s.Call("Read")+s.Result(output), 4) + s.Finish("Done.")
		s.Write(strings.Repeat(turn, 300_000/len(turn)+1))
		first = s
	}
}

// history is what a number of transcripts cost.
type history struct{ coldAll, peak, coldPlain, plain samples }

func measureHistory(b *testing.B, s *testrig.Sandbox, count, coldRuns int) (h history) {
	writeHistory(b, s.Home, count)
	list := func(into *samples, want int, flags ...string) {
		stdout, took := timed(s, append([]string{"list"}, flags...)...)
		if listed := strings.Count(stdout, "\n") - 1; listed != want {
			b.Fatalf("list %v showed %d sessions, want %d", flags, listed, want)
		}
		into.add(took)
	}
	for range coldRuns {
		s.Run("daemon", "stop")
		list(&h.coldAll, count, "--all")
		h.peak = append(h.peak, peakResident(b, s.Daemon().PID))
		s.Run("daemon", "stop")
		list(&h.coldPlain, inWindow)
	}
	for range 100 {
		list(&h.plain, inWindow)
	}
	return h
}

// measureAppends times a line that starts a turn and one that ends it, from the write to a subscriber.
func measureAppends(b *testing.B, s *testrig.Sandbox) (starts, ends samples) {
	session := claudelog.New(b, s.Home, 1_000_000, "/src/project-0", 0)
	sub := subscribe(b, s)
	write := func(into *samples, lines string, turn rpc.Turn) {
		time.Sleep(5 * time.Millisecond)
		start := time.Now()
		session.Write(lines)
		into.add(sub.await(start, func(agent rpc.Agent) bool {
			return agent.Transcript.SessionID == session.ID && agent.Turn == turn
		}).Sub(start))
	}
	for range 100 {
		write(&starts, session.Prompt("Go on."), rpc.TurnRunning)
		write(&ends, session.Finish("Done."), rpc.TurnCompleted)
	}
	return starts, ends
}

// BenchmarkTranscripts measures sessions that were started elsewhere. Cold means with the daemon's start.
func BenchmarkTranscripts(b *testing.B) {
	needProc(b)
	s := testrig.New(b)
	few, many := measureHistory(b, s, 1000, 9), measureHistory(b, testrig.New(b), 10_000, 3)
	starts, ends := measureAppends(b, s)
	report(b,
		row{measure: "Cold `list --all`, 1,000 transcripts of 300 MB", unit: "ms", values: few.coldAll, limit: 500},
		row{measure: "The daemon's peak RSS in that", unit: "MB", values: few.peak, limit: 50},
		row{measure: "Cold `list --all`, 10,000 transcripts", unit: "ms", values: many.coldAll, limit: 10 * few.coldAll.median(), basis: "10 × that of 1,000"},
		row{measure: "The daemon's peak RSS in that", unit: "MB", values: many.peak, limit: 10 * few.peak.median(), basis: "10 × that of 1,000"},
		row{measure: "Cold `list`, 1,000 transcripts", unit: "ms", values: few.coldPlain},
		row{measure: "Cold `list`, 10,000 transcripts", unit: "ms", values: many.coldPlain},
		row{measure: "`list`, 1,000 transcripts", unit: "ms", values: few.plain, limit: 10},
		row{measure: "`list`, 10,000 transcripts", unit: "ms", values: many.plain, limit: 10},
		row{measure: "An appended prompt → a subscriber sees the turn", unit: "ms", values: starts, limit: 20},
		row{measure: "An appended end of turn → a subscriber sees it", unit: "ms", values: ends, limit: 20})
}
