package bench

import (
	"strings"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/claudelog"
)

// measureLog times the log of one session of so many MB. Each sample of its last turn is a new daemon's first.
func measureLog(b *testing.B, megabytes int) (last, whole, peak samples) {
	s := testrig.New(b)
	session := claudelog.New(b, s.Home, 1, "/src/project", 48*time.Hour)
	output := strings.Repeat("a line of a file, as a tool returns it\n", 100)
	turn := session.Prompt("Go on.") + strings.Repeat(session.Call("Read")+session.Result(output), 4) + session.Finish("Done.")
	turns := 10_000_000 / len(turn)
	for range megabytes / 10 {
		session.Write(strings.Repeat(turn, turns))
	}
	session.Write(session.Prompt("At last.") + session.Finish("The end."))
	for range 20 {
		s.Run("daemon", "stop")
		s.Run("list")
		stdout, took := timed(s, "log", session.ID, "--last", "1")
		if !strings.HasSuffix(stdout, "> At last.\n\nThe end.\n") || strings.Contains(stdout, "Done.") {
			b.Fatalf("the last turn is %.200q", stdout)
		}
		last.add(took)
	}
	stdout, took := timed(s, "log", session.ID)
	if got := strings.Count(stdout, "Done."); got != megabytes/10*turns {
		b.Fatalf("the log has %d of %d replies", got, megabytes/10*turns)
	}
	whole.add(took)
	return last, whole, samples{peakResident(b, s.Daemon().PID)}
}

func BenchmarkLog(b *testing.B) {
	needProc(b)
	_, tenth, _ := measureLog(b, 50)
	last, whole, peak := measureLog(b, 500)
	report(b,
		row{measure: "`log --last 1` of a 500 MB transcript", unit: "ms", values: last, limit: 50},
		row{measure: "The whole `log` of 50 MB", unit: "ms", values: tenth},
		row{measure: "The whole `log` of 500 MB", unit: "ms", values: whole, limit: 10 * tenth.median(), basis: "10 × that of 50 MB"},
		row{measure: "The daemon's peak RSS in that", unit: "MB", values: peak, limit: 100})
}
