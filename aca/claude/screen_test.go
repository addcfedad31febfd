package claude

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/holder"
	"agentd/internal/state"
	"agentd/internal/terminal/cast"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func TestRecordings(t *testing.T) { acatest.CheckRecordings(t, New()) }

func TestMutants(t *testing.T) { acatest.CheckMutants(t, New()) }

// In these recordings a live-looking box stands for some 40 ms before an offer replaces it.
func TestNotReadyBeforeAStartupOffer(t *testing.T) {
	for _, name := range []string{"startup-fullscreen-120x40", "startup-inline-40x24", "osc7501-startup-fullscreen-80x24"} {
		data, err := os.ReadFile(filepath.Join("testdata", name+".cast"))
		if err != nil {
			t.Fatal(err)
		}
		recording, err := cast.Read(bytes.NewReader(data))
		if err != nil {
			t.Fatal(err)
		}
		moments := holder.Replay(recording, New())
		offer := slices.IndexFunc(moments, func(m holder.Moment) bool { return m.Question != nil && m.Question.Kind == rpc.QuestionOther })
		if ready := slices.IndexFunc(moments, func(m holder.Moment) bool { return m.Ready }); offer < 0 || ready < offer {
			t.Errorf("%s: ready at change %d, the offer at %d", name, ready, offer)
		}
	}
}

func TestAnEditIsNoQuestionUntilItsDiffIsDrawn(t *testing.T) {
	reading := rows.WithShapes(New()).Read(snapshotOf(dialogs["edit, loading"].screen))
	if reading.Question != nil || reading.Signal != state.SignalBlocked {
		t.Errorf("%s: %+v", facts(reading), reading.Question)
	}
}

const testCols = 40

// pen turns the tests' shorthand into output: ‹inverse›, «faint» and ⟨grey⟩ text, the box's
// prompt as ">", and a rule as three of its characters.
var pen = strings.NewReplacer(
	"‹", "\x1b[7m", "›", "\x1b[27m", "«", "\x1b[2m", "»", "\x1b[22m", "⟨", "\x1b[38;5;248m", "⟩", "\x1b[39m",
	"===", strings.Repeat("─", testCols), "  ---", "  "+strings.Repeat("─", testCols-4), "^^^", strings.Repeat("▔", testCols),
	"  ~~~", "  "+strings.Repeat("╌", testCols-4), "~~~", strings.Repeat("╌", testCols), "\n>", "\r\n❯\u00a0", "\n", "\r\n",
)

func draw(text string) aca.Reading { return read(snapshotOf(text)) }

func snapshotOf(text string) *screen.Snapshot {
	terminal := screen.New(testCols, 30)
	terminal.Write([]byte("\x1b[?2004h\x1b[?25l" + pen.Replace(text)))
	return terminal.Snapshot()
}

// facts names what is set in a reading.
func facts(r aca.Reading) string {
	all := []string{cmp.Or(string(r.Box), "absent"), string(r.Signal), string(r.Doing), string(r.Ended)}
	for _, flag := range []struct {
		name string
		set  bool
	}{{"turn", r.Turn}, {"background", r.Background}, {"menu", r.Menu}, {"mute", r.Mute}, {"clipped", r.Clipped}, {"question", r.Question != nil}} {
		if flag.set {
			all = append(all, flag.name)
		}
	}
	return strings.Join(strings.Fields(strings.Join(all, " ")), " ")
}

func TestBox(t *testing.T) {
	const (
		idle, working = "\x1b]0;✳ x\a", "\x1b]0;◐ x\a"
		empty, mode   = "===\n>‹ ›\n===\n", "  ⏸ manual mode on"
	)
	for _, c := range []struct{ name, screen, want, text string }{
		{"empty", empty + mode, "empty", ""},
		{"without the focus", "===\n>\n===\n" + mode, "empty", ""},
		{"footer not drawn yet", empty, "absent", ""},
		{"left behind by an exit", empty + mode + "\n$ ", "absent", ""},
		{"paste mode off", empty + mode + "\x1b[?2004l", "absent", ""},
		{"an earlier prompt between rules", "===\n❯ hello\n===\n" + mode, "absent", ""},
		{"only spaces", idle + "===\n>  ‹ ›\n===\n" + mode, "draft idle", ""},
		{"one letter under the cursor", idle + "===\n>‹a›\n===\n" + mode, "draft idle", "a"},
		{"cursor at a draft's start", idle + "===\n>‹h›ello\n===\n" + mode, "draft idle", "hello"},
		{"status line that imitates hints", idle + "===\n>‹h›i\n===\n  ⏸ x · esc to interrupt\n" + mode, "draft idle", "hi"},
		{"faint suggestion", "===\n>‹r›«un it»\n===\n" + mode, "empty", ""},
		{"grey suggestion", "===\n>‹r›⟨un it⟩\n===\n" + mode, "empty", ""},
		{"colourless suggestion", "===\n>‹r›un it\n===\n" + mode + " · ← for a…", "empty", ""},
		{"colourless placeholder", "===\n>‹T›ry \"it\"\n===\n  status\n" + mode, "empty", ""},
		{"colourless draft like a placeholder", idle + "===\n>‹T›ry \"it\"\n===\n" + mode, "draft idle", `Try "it"`},
		{"draft like a placeholder", idle + "===\n>‹T›ry \"it\"\n⟨===⟩\n  status\n" + mode, "draft idle", `Try "it"`},
		{"completion after the cursor", idle + "===\n>/compact ‹<›«notes>»\n===\n" + mode, "draft idle", "/compact"},
		{"colourless hint of arguments", idle + "===\n>/clear ‹ ›[name]\n===\n" + mode, "draft idle", "/clear"},
		{"shell mode", idle + "===\n!\u00a0ls‹ ›\n===\n  ! for shell mode", "draft idle", "!ls"},
		{"tall draft", idle + "─── ↑ 34 more " + strings.Repeat("─", 26) + "\n  a\n  b‹ ›\n===\n" + mode, "draft idle clipped", "a\nb"},
		{"tall draft, inline", idle + "  a\n  b‹ ›\n===\n" + mode, "draft idle clipped", "a\nb"},
		{"tall reply in the transcript view", "  a\n  b\n===\n  Showing detailed transcript", "absent", ""},
		{"keys on a footer's item", "===\n>\n===\n" + mode + " · ‹1 shell›", "empty background menu mute", ""},
		{"keys on a subagent", idle + "===\n>\n===\n  enter to view\n\n  ● main\n❯ ◯ helper", "empty idle menu", ""},
		{"a subagent's own box", empty + mode + "\n\n  ◯ main\n  ● helper", "empty menu", ""},
		{"cut hint", empty + "  ⏵⏵ accept edits on · 1 shell · esc t…", "empty turn background", ""},
		{"hint cut off", empty + "  ⏵⏵ bypass permissions on · 2 skills …", "empty mute", ""},
		{"Vim's insert mode", empty + "  -- INSERT -- ⏸ manual mode on · ← f…", "empty mute", ""},
		{"a notice close behind the hint", empty + "  ⏸ plan · esc to interrupt ◐ medium", "empty turn", ""},
		{"another interrupt key", empty + mode + " · f2 to interrupt", "empty turn", ""},
		{"background, hint hidden", working + "● Text\n===\n>a‹ ›\n===\n" + mode + " · 1 shell", "draft working turn background", "a"},
		{"background, hint pushed out", working + "● Text\n" + empty + "  ⏵⏵ accept edits on · 2 background", "empty working turn background", ""},
		{"hint pushed out, no title", empty + mode + " · 2 background task", "empty background mute", ""},
		{"background after a turn", working + "✻ Baked for 1s\n===\n>a‹ ›\n===\n" + mode + " · 1 shell", "draft working background", "a"},
		{"compacting", "· Compacting conversation… (1s)\n" + empty + mode, "empty compacting turn", ""},
		{"dialog about to open", idle + "✻ Waiting for permission…\n" + empty + mode, "empty blocked turn", ""},
		{"the report outranks the title", idle + "\x1b]7501;state=working\a" + empty + mode, "empty working", ""},
		{"error", "∷ API Error: 400 no\n\n" + empty + mode, "empty error", ""},
		{"interrupt before a warning", "● Bash(x)\n  ⎿  Interrupted · What now?\n∷ Warning\n" + empty + mode, "empty interrupted", ""},
		{"quoted interrupt", "● It said\n  ⎿  Interrupted · What now?\n✻ Baked for 1s\n" + empty + mode, "empty", ""},
		{"quoted held dialog", "● Do you want to go?\n    1. Yes\n    2. No\n\n  You can answer in a moment\n" + empty + mode, "empty", ""},
		{"held dialog with no room for options", idle + "~~~\n Do you want to go?\n ↓ 7 more lines\n  You can answer in a moment\n" + empty + mode, "empty blocked question", ""},
		{"a task's name in the spinner", "✻ Looking for 3 files…\n" + empty + mode, "empty turn", ""},
		{"no footer under a draft", idle + "===\n>a‹ ›\n===", "draft idle", "a"},
		{"only a notice under a tall draft", idle + "  a\n  b‹ ›\n===\n          ● high", "draft idle clipped", "a\nb"},
		{"a draft that may scroll unmarked", idle + "\x1b[?1049h===\n>/a" + strings.Repeat("\n  b", 9) + "‹ ›\n===", "draft idle clipped", "/a" + strings.Repeat("\nb", 9)},
		{"a dialog's field in a named session", "===\n  Ask · A\n\n  When?\n    1. Now\n  ❯ 2. ‹T›ype something\n\n  enter to submit\n===", "absent blocked question", ""},
		{"the same without its top", "  When?\n    1. Now\n  ❯ 2. ‹T›ype something\n\n  enter to submit\n===", "absent blocked question", ""},
		{"no footer under a placeholder", "===\n>‹T›«ry it»\n===", "absent", ""},
		{"the mark of an unknown mode", idle + "===\n#\u00a0‹ ›\n===\n" + mode, "draft idle", "#"},
		{"no mode, and another interrupt key", empty + "  ctrl+q to interrupt", "empty turn", ""},
		{"a user's long spinner words", "✻ Consulting the very oldest oracles of\n  them all…\n" + empty + mode, "empty turn", ""},
		{"a notice under the spinner", "✻ Baking…\n● Something new\n" + empty + mode, "empty turn", ""},
		{"a reply that trails off", "● Well…\n" + empty + mode, "empty", ""},
		{"a picker", "^^^\n  Select model\n  ❯ 1. A\n    2. B\n\n  esc to cancel", "absent menu", ""},
		{"an unknown dialog", "===\n  New terms\n  ❯ 1. Agree\n    2. Later\n\n  esc to cancel", "absent", ""},
		{"unknown hint", "===\n Go on?\n ❯ 1. Yes\n   2. No\n\n press a key", "absent", ""},
	} {
		if r := draw(c.screen); facts(r) != c.want || r.Text != c.text {
			t.Errorf("%s: %s with %q, want %s with %q", c.name, facts(r), r.Text, c.want, c.text)
		}
	}
}

func TestBannerModel(t *testing.T) {
	for banner, want := range map[string]string{
		" ▐▛███▛█   Claude Code v2.1.358\n▝▜██████▀  my-model · API": "my-model",
		" ▐▛███▛█   Opus 5.6":                                     "Opus 5.6",
		"╭─── Claude Code v2\n│ Hi │ a · b │\n│ Opus 4.8 · API │": "Opus 4.8",
		" ▝▝   ▝▝   ~/take 2":                                     "",
		"● It shows\n   ▐▛███▛█ Opus 5.6":                         "",
		"  a reply\n           Step 2 of a deeply set list":       "",
	} {
		if got := draw(banner).Model; got != want {
			t.Errorf("%q: %q, want %q", banner, got, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	paths, _ := filepath.Glob("testdata/*-40x24.screens.txt")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for text := range strings.SplitSeq(string(data), "=== ") {
			f.Add(text, uint8(testCols-1), uint8(0))
		}
	}
	for _, c := range dialogs {
		f.Add(pen.Replace(c.screen), uint8(testCols-1), uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, cols, option uint8) {
		terminal := screen.New(int(cols)+1, 30)
		terminal.Write([]byte("\x1b[?2004h" + strings.ReplaceAll(text, "\n", "\r\n")))
		reading := read(terminal.Snapshot())
		if reading.Question == nil {
			return
		}
		if reading.Box != "" && !reading.Dialog.Locked {
			t.Error("both a box and a dialog take the keys")
		}
		_, _ = answer(reading, terminal.Snapshot(), aca.Answer{Options: []int{int(option / 2)}, Text: "x"[:option%2]})
	})
}
