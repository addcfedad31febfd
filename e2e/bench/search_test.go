package bench

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/claudelog"
	"agentd/rpc"
)

// prose makes up text whose words are as unevenly common as those of a language, with paths and numbers among them.
type prose struct {
	random *rand.Rand
	rank   *rand.Zipf
	words  []string
}

func newProse() *prose {
	const vocabulary = 100_000
	p := &prose{random: rand.New(rand.NewPCG(1, 2))}
	p.rank = rand.NewZipf(p.random, 1.1, 2, vocabulary-1)
	for i := range vocabulary {
		word := make([]byte, 2+len(fmt.Sprint(i))+p.random.IntN(4))
		for j := range word {
			word[j] = byte('a' + p.random.IntN(26))
		}
		p.words = append(p.words, string(word))
	}
	return p
}

func (p *prose) word() string { return p.words[p.rank.Uint64()] }

func (p *prose) text(size int) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(p.word())
		switch p.random.IntN(50) {
		case 0:
			fmt.Fprintf(&text, "/%s/%s.go:%d ", p.word(), p.word(), p.random.IntN(1000))
		case 1, 2, 3:
			text.WriteString(".\n")
		case 4, 5, 6:
			text.WriteString(", ")
		default:
			text.WriteByte(' ')
		}
	}
	return text.String()
}

// writeVariedHistory writes sessions of 300 kB each, of which prompts and replies are about a fifth.
func writeVariedHistory(b *testing.B, home string, p *prose, count int) {
	output := p.text(1 << 20)
	for i := range count {
		s := claudelog.New(b, home, i, fmt.Sprint("/src/project-", i/50), 48*time.Hour+time.Duration(count-i)*time.Minute)
		s.Milliseconds = true // ccusage reads no other times.
		var lines strings.Builder
		lines.WriteString(s.Prompt(fmt.Sprint("landmark", i)))
		for lines.Len() < 293_000 {
			lines.WriteString(s.Prompt(p.text(50 + p.random.IntN(900))))
			for range 3 {
				lines.WriteString(s.Call("Read") + s.Result(output[p.random.IntN(len(output)-2500):][:2500]))
			}
			lines.WriteString(s.Finish(p.text(200 + p.random.IntN(4000))))
		}
		s.Write(lines.String())
	}
}

// finding is what search and usage cost on one history.
type finding struct{ first, rare, common, peak, states, coldUsage, usage, ccusage samples }

func measureFinding(b *testing.B, count int) (f finding) {
	s, p := testrig.New(b), newProse()
	writeVariedHistory(b, s.Home, p, count)
	search := func(into *samples, args ...string) {
		stdout, took := timed(s, append([]string{"search"}, args...)...)
		if stdout == "" {
			b.Fatalf("search %q found nothing", args)
		}
		into.add(took)
	}
	f.states = measureStatesDuring(b, s, func() { search(&f.first, "landmark7") })
	for i := range 30 {
		search(&f.rare, fmt.Sprint("landmark", i))
		search(&f.common, p.words[i], p.words[i*i])
	}

	var days []rpc.UsageRow
	for i := range 21 {
		stdout, took := timed(s, "usage", "--json")
		must(b, json.Unmarshal([]byte(stdout), &days))
		if i == 0 {
			f.coldUsage.add(took)
		} else {
			f.usage.add(took)
		}
	}
	f.peak = samples{peakResident(b, s.Daemon().PID)}
	var total rpc.Usage
	for _, day := range days {
		total = total.Plus(day.Usage)
	}
	for range 3 {
		f.ccusage.add(timeCcusage(b, s, total.Total()))
	}
	return f
}

// measureStatesDuring times appended lines on their way to a subscriber, for as long as some work takes.
func measureStatesDuring(b *testing.B, s *testrig.Sandbox, work func()) (delays samples) {
	session, sub := claudelog.New(b, s.Home, 1_000_000, "/src/project-0", 0), subscribe(b, s)
	session.Milliseconds = true
	write := func(lines string, turn rpc.Turn) {
		time.Sleep(50 * time.Millisecond)
		start := time.Now()
		session.Write(lines)
		delays.add(sub.await(start, func(agent rpc.Agent) bool {
			return agent.Transcript.SessionID == session.ID && agent.Turn == turn
		}).Sub(start))
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		work()
	}()
	for {
		write(session.Prompt("Go on."), rpc.TurnRunning)
		write(session.Finish("Done."), rpc.TurnCompleted)
		select {
		case <-done:
			return delays
		default:
		}
	}
}

// timeCcusage runs ccusage, which must come to the same total.
func timeCcusage(b *testing.B, s *testrig.Sandbox, want int64) time.Duration {
	var stdout bytes.Buffer
	cmd := exec.Command(testrig.Tool(b, "ccusage"), "claude", "daily", "--offline", "--json")
	cmd.Env = []string{"HOME=" + s.Home, "PATH=" + filepath.Dir(testrig.Tool(b, "node"))}
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.Work, &stdout, os.Stderr
	start := time.Now()
	must(b, cmd.Run())
	took := time.Since(start)
	var report struct{ Totals struct{ TotalTokens int64 } }
	must(b, json.Unmarshal(stdout.Bytes(), &report))
	if report.Totals.TotalTokens != want {
		b.Fatalf("ccusage counted %d tokens, and agentd %d", report.Totals.TotalTokens, want)
	}
	return took
}

// BenchmarkSearch measures search and usage on 1,000 transcripts of 300 MB.
func BenchmarkSearch(b *testing.B) {
	needProc(b)
	f := measureFinding(b, 1000)
	report(b,
		row{measure: "The first `search`, 1,000 transcripts of 300 MB", unit: "ms", values: f.first, limit: 10_000},
		row{measure: "An appended line → a subscriber sees it, meanwhile", unit: "ms", values: f.states, limit: 20},
		row{measure: "A later `search` for a rare word", unit: "ms", values: f.rare, limit: 30},
		row{measure: "A later `search` for two common words", unit: "ms", values: f.common, limit: 30},
		row{measure: "A daemon's first `usage`", unit: "ms", values: f.coldUsage},
		row{measure: "`ccusage claude daily --offline`", unit: "ms", values: f.ccusage},
		row{measure: "A later `usage`", unit: "ms", values: f.usage, limit: f.ccusage.median() / 10, basis: "ccusage ÷ 10"},
		row{measure: "The daemon's peak RSS in all that", unit: "MB", values: f.peak, limit: 100})
}

// BenchmarkTenfoldHistory compares 10,000 transcripts with 1,000. It needs 4 GB of disk.
func BenchmarkTenfoldHistory(b *testing.B) {
	needProc(b)
	few, many := measureFinding(b, 1000), measureFinding(b, 10_000)
	scaled := func(measure, unit string, few, many samples) row {
		return row{measure: measure, unit: unit, values: many, limit: 10 * few.median(), basis: "10 × that of 1,000"}
	}
	report(b,
		scaled("The first `search`, 10,000 transcripts of 3 GB", "ms", few.first, many.first),
		scaled("A later `search` for a rare word", "ms", few.rare, many.rare),
		scaled("A later `search` for two common words", "ms", few.common, many.common),
		scaled("A daemon's first `usage`", "ms", few.coldUsage, many.coldUsage),
		scaled("A later `usage`", "ms", few.usage, many.usage),
		scaled("The daemon's peak RSS in all that", "MB", few.peak, many.peak))
}
