package screen

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentd/internal/terminal/cast"
)

type artefact int

const (
	// capturedLate: the program wrote again between the mark and tmux's capture. The screen
	// is compared after those writes.
	capturedLate artefact = iota + 1
	// paneIsDead: after the program's exit tmux scrolled the screen to add a line of its own.
	// The rows above that line are compared.
	paneIsDead
)

// artefacts are the marks at which tmux's capture is not what the bytes up to the mark draw.
var artefacts = map[string]artefact{
	"claude/named-fullscreen-40x24: stall, 4 s":      capturedLate,
	"claude/no-title-inline-80x24: stall, 1 s":       capturedLate,
	"claude/no-title-inline-80x24: stall, 7 s":       capturedLate,
	"claude/status-line-fullscreen-80x24: streaming": capturedLate,
	"gemini/errors-120x40: waiting to retry":         capturedLate,
	"gemini/main-80x24: tool running":                capturedLate,
	"gemini/stall-120x40: silent stall, early":       capturedLate,
	"opencode/turn-120x40: queued message running":   capturedLate,
	"pi/errors-120x40: waiting to retry":             capturedLate,
	"claude/startup-fullscreen-120x40: exited":       paneIsDead,
	"claude/startup-inline-40x24: exited":            paneIsDead,
	"gemini/trust-120x40: exited":                    paneIsDead,
	"opencode/turn-120x40: exited":                   paneIsDead,
	"pi/new-120x40: exited":                          paneIsDead,
	"pi/status-80x24: exited":                        paneIsDead,
	"pi/turn-40x24: exited":                          paneIsDead,
	"pi/turn-80x24: exited":                          paneIsDead,
}

type recording struct {
	*cast.Recording
	name string
	// screens has tmux's text at each mark, in order.
	screens []string
}

func recordings(tb testing.TB) []recording {
	tb.Helper()
	paths, _ := filepath.Glob("../../../aca/*/testdata/*.screens.txt")
	if len(paths) == 0 {
		tb.Fatal("found no recordings")
	}
	var all []recording
	for _, path := range paths {
		base := strings.TrimSuffix(path, ".screens.txt")
		events, err := os.ReadFile(base + ".cast")
		if err != nil {
			tb.Fatal(err)
		}
		r := recording{name: strings.Replace(strings.TrimPrefix(base, "../../../aca/"), "/testdata", "", 1)}
		if r.Recording, err = cast.Read(strings.NewReader(string(events))); err != nil {
			tb.Fatalf("%s: %v", base, err)
		}
		text, err := os.ReadFile(path)
		if err != nil {
			tb.Fatal(err)
		}
		for _, section := range strings.Split("\n"+string(text), "\n=== ")[1:] {
			_, screen, _ := strings.Cut(section, "\n")
			r.screens = append(r.screens, strings.TrimRight(screen, "\n"))
		}
		all = append(all, r)
	}
	return all
}

// play runs a recording in reads of the sizes that cut gives, and calls after after each event.
func (r recording) play(cut func() int, after func(*Terminal, cast.Event)) {
	term := New(r.Cols, r.Rows)
	for _, event := range r.Events {
		switch event.Code {
		case cast.Output:
			writeCut(term, event.Data, cut)
		case cast.Resize:
			term.Resize(event.Size())
		}
		after(term, event)
	}
}

func writeCut(term *Terminal, output string, cut func() int) (forward, replies string) {
	var all Effects
	for data := []byte(output); len(data) > 0; {
		n := min(cut(), len(data))
		effects := term.Write(data[:n])
		all.Forward, all.Replies = append(all.Forward, effects.Forward...), append(all.Replies, effects.Replies...)
		data = data[n:]
	}
	return string(all.Forward), string(all.Replies)
}

func whole() int { return 1 << 30 }

func byByte() int { return 1 }

func textOf(term *Terminal) string { return strings.TrimRight(term.Snapshot().Text(), "\n") }

func TestTextEqualsTmuxHoweverReadsAreCut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	cuts := map[string]func() int{
		"as recorded":   whole,
		"single bytes":  byByte,
		"1 to 64 bytes": func() int { return 1 + random.IntN(64) },
	}
	all := recordings(t)
	for name, cut := range cuts {
		t.Run(name, func(t *testing.T) {
			for _, r := range all {
				r.compareWithTmux(t, cut)
			}
		})
	}
}

func (r recording) compareWithTmux(t *testing.T, cut func() int) {
	const lateBy = 0.25 // seconds
	var mark struct {
		Name, want string
		at         float64
	}
	screens, unmatched := r.screens, ""
	r.play(cut, func(term *Terminal, event cast.Event) {
		if event.Code != cast.Marker {
			if unmatched != "" && event.At < mark.at+lateBy && textOf(term) == mark.want {
				unmatched = ""
			}
			return
		}
		if unmatched != "" {
			t.Errorf("%s: no later screen equals tmux's", unmatched)
		}
		if err := json.Unmarshal([]byte(event.Data), &mark); err != nil || len(screens) == 0 {
			t.Fatalf("%s: the mark %s has no name or no screen", r.name, event.Data)
		}
		mark.want, mark.at, screens, unmatched = screens[0], event.At, screens[1:], ""
		name, got := r.name+": "+mark.Name, textOf(term)
		switch artefacts[name] {
		case capturedLate:
			if got != mark.want {
				unmatched = name
			}
			return
		case paneIsDead:
			_, got, _ = strings.Cut(got, "\n")
			mark.want, _, _ = strings.Cut(mark.want, "Pane is dead")
			mark.want = strings.TrimRight(mark.want, "\n")
		}
		if got != mark.want {
			t.Errorf("%s:\n%s\n--- tmux has:\n%s", name, got, mark.want)
		}
	})
	if unmatched != "" || len(screens) > 0 {
		t.Errorf("%s: %d screens have no mark, and %q has no equal", r.name, len(screens), unmatched)
	}
}

// A person may attach at any moment. Their terminal must then follow the rest exactly.
func TestAViewPaintedAtAnyMarkFollowsTheRest(t *testing.T) {
	for _, r := range recordings(t) {
		term, view := New(r.Cols, r.Rows), New(r.Cols, r.Rows)
		for _, event := range r.Events {
			switch event.Code {
			case cast.Output:
				if replies := view.Write(term.Write([]byte(event.Data)).Forward).Replies; len(replies) > 0 {
					t.Fatalf("%s: a query was forwarded, and answered with %q", r.name, replies)
				}
			case cast.Resize:
				term.Resize(event.Size())
				view.Resize(event.Size())
			case cast.Marker:
				checkSame(t, r.name+", followed", view, term)
				view = New(term.Size())
				view.Write(term.Dump(true))
				checkSame(t, r.name+", painted", view, term)
			}
		}
	}
}

func BenchmarkWriteRecordings(b *testing.B) {
	all, size := recordings(b), 0
	var writes [][][]byte
	for _, r := range all {
		var outputs [][]byte
		for _, event := range r.Events {
			if event.Code == cast.Output {
				outputs, size = append(outputs, []byte(event.Data)), size+len(event.Data)
			}
		}
		writes = append(writes, outputs)
	}
	b.SetBytes(int64(size))
	for b.Loop() {
		for i, r := range all {
			term := New(r.Cols, r.Rows)
			for _, p := range writes[i] {
				term.Write(p)
			}
		}
	}
}
