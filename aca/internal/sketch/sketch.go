// Package sketch lets tests write a screen by hand, for CLIs that have no recordings.
package sketch

import (
	"fmt"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// render turns a sketch into terminal output. {dim}, {inverse}, {green}, {grey} and {shade}
// start a style and {/} ends it; {rule} is a whole row of ─; {cursor} is where the cursor
// shows, which is otherwise hidden; {paste} turns bracketed paste on.
func render(cols int, sketch string) string {
	output := strings.NewReplacer(
		"\n", "\r\n", "{dim}", "\x1b[2m", "{inverse}", "\x1b[7m", "{green}", "\x1b[32m", "{grey}", "\x1b[38;5;8m",
		"{shade}", "\x1b[48;5;234m", "{/}", "\x1b[22;27;39m", "{/shade}", "\x1b[K\x1b[49m",
		"{rule}", strings.Repeat("─", cols), "{cursor}", "\x1b7", "{paste}", "\x1b[?2004h",
	).Replace(sketch)
	if strings.Contains(sketch, "{cursor}") {
		return output + "\x1b8"
	}
	return output + "\x1b[?25l"
}

// Draw returns the screen that a sketch describes, 24 rows high.
func Draw(cols int, sketch string) *screen.Snapshot {
	terminal := screen.New(cols, 24)
	terminal.Write([]byte(render(cols, sketch)))
	return terminal.Snapshot()
}

// Verdict sums a reading up: the activity, then "ready" or the hold, then what else was read.
// In a list of options > is the selection, + a tick, ! a refusal and _ a text field.
// What an option grants follows its bracket.
func Verdict(r aca.Reading) string {
	merged := state.Merge(state.Evidence{Process: rpc.ProcessRunning, View: state.View{Screen: r.Screen, Finished: true}})
	words := []string{string(merged.Activity), string(merged.HeldBy)}
	if merged.Ready {
		words[1] = "ready"
	}
	if merged.Draft {
		words = append(words, fmt.Sprintf("%q", r.Text))
	}
	if r.Ended != "" {
		words = append(words, string(r.Ended))
	}
	if q := r.Question; q != nil {
		words = append(words[:1], fmt.Sprintf("%s %q %q", q.Kind, q.Text, q.Detail))
		for _, option := range q.Options {
			marks := ""
			for i, has := range []bool{option.Selected, option.Ticked, option.Refuses, option.Takes == rpc.TakesText} {
				if has {
					marks += ">+!_"[i : i+1]
				}
			}
			words = append(words, "["+marks+option.Label+"]"+string(option.Grants))
		}
	}
	return strings.Join(words, " ")
}

// Case is a sketch and its Verdict.
type Case struct {
	Name   string
	Cols   int
	Sketch string
	Want   string
}

// Check reads each case's screen.
func Check(t *testing.T, cli *aca.CLI, cases []Case) {
	t.Helper()
	for _, c := range cases {
		snapshot := Draw(c.Cols, c.Sketch)
		reading := cli.Read(snapshot)
		if got := Verdict(reading); got != c.Want || reading.Why == "" {
			t.Errorf("%s:\n got %s (%s)\nwant %s\n%s", c.Name, got, reading.Why, c.Want, strings.TrimRight(snapshot.Text(), "\n"))
		}
	}
}

// Fuzz checks that no screen makes the parser or the answering keys panic.
func Fuzz(f *testing.F, cli *aca.CLI, seeds []Case) {
	for _, seed := range seeds {
		f.Add(uint8(seed.Cols), seed.Sketch)
	}
	f.Fuzz(func(t *testing.T, cols uint8, sketch string) {
		snapshot := Draw(max(1, int(cols)), sketch)
		reading := cli.Read(snapshot)
		if reading.Box == state.BoxEmpty && reading.Text != "" {
			t.Errorf("an empty box holds %q", reading.Text)
		}
		if reading.Question != nil {
			for i := range reading.Question.Options {
				if step, err := cli.Input.Answer(reading, snapshot, aca.Answer{Options: []int{i}}); err == nil && step.Key+step.Paste == "" {
					t.Errorf("no key leads to option %d", i+1)
				}
			}
		}
	})
}

// Fold gives each line to a transcript's reader.
func Fold(t *testing.T, read aca.Reader, lines ...string) aca.Session {
	t.Helper()
	var session aca.Session
	for _, line := range lines {
		if err := read([]byte(line), &session); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
	}
	return session
}
