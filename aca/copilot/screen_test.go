package copilot

import (
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/internal/state"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func TestRecordings(t *testing.T) { acatest.CheckRecordings(t, New()) }

func TestMutants(t *testing.T) { acatest.CheckMutants(t, New()) }

// draw puts rows at the bottom of a screen. A row of one ─ stands for a rule.
func draw(cols int, lines ...string) *screen.Snapshot {
	term := screen.New(cols, 24)
	text := "\x1b[?1049h\x1b[?25l\x1b[24H"
	for _, line := range lines {
		if line == "─" {
			line = strings.Repeat(line, cols)
		}
		text += "\r\n" + line
	}
	term.Write([]byte(text))
	return term.Snapshot()
}

func TestAnEmptyBoxNeedsAFooterAtRest(t *testing.T) {
	for footer, want := range map[string]string{
		" ← open sidebar · Interactive · Manual Approval · / commands":    "ready",
		" Plan · Manual Approval · ○ W esc esc interrupt":                 "turn",
		" ● / commands · ← open sidebar":                                  "turn",
		" ◉ Loading: 2 skills":                                            "starting",
		" ◉ Loading: the model's own words esc esc interrupt":             "turn",
		" -- INSERT -- · Autopilot (limited) · Assisted Permissions ·":    "unknown",
		" ctrl+c again to exit":                                           "unknown",
		" Applying managed plugin policy…":                                "unknown",
		" -- NORMAL -- · ← open sidebar · Interactive · Manual Approval":  "unknown",
		" ← open sidebar · Shell · Manual Approval · esc exit shell mode": "draft",
	} {
		got := "unknown"
		switch r := read(draw(80, "─", "❯", "─", footer)); {
		case r.Turn:
			got = "turn"
		case r.Starting:
			got = "starting"
		case r.Box == state.BoxDraft:
			got = "draft"
		case r.Box == state.BoxEmpty:
			got = "ready"
		}
		if got != want {
			t.Errorf("%q reads %s, want %s", footer, got, want)
		}
	}
}

func TestNoticesAboveTheBox(t *testing.T) {
	const atRest, working = " ← open sidebar · Interactive", " ● Working esc esc interrupt"
	for _, c := range []struct {
		above, footer string
		want          rpc.Doing
	}{
		{"◎ Compacting conversation history (0s)", atRest, rpc.DoingCompacting},
		{" ● Request failed due to a transient API error. Retrying...\r\n", working, rpc.DoingRetrying},
		{" ● Request failed due to a transient API error. Retrying...\r\n", atRest, ""},
	} {
		if r := read(draw(80, c.above, " ~/demo", "─", "❯", "─", c.footer)); r.Doing != c.want || r.Turn != (c.want != "") {
			t.Errorf("%q reads %+v", c.above, r.Screen)
		}
	}
}

func framed(lines ...string) *screen.Snapshot {
	frame := []string{"╭" + strings.Repeat("─", 38) + "╮"}
	for _, line := range lines {
		frame = append(frame, "│ "+line+"\x1b[40G│")
	}
	return draw(40, append(frame, "╰"+strings.Repeat("─", 38)+"╯")...)
}

func TestARefusalWithANote(t *testing.T) {
	dialog := func(last ...string) *screen.Snapshot {
		return framed(append([]string{"Do you want to run this command?", "", "  1. Yes"}, last...)...)
	}
	note := aca.Answer{Options: []int{1}, Text: "use another name, it is taken"}
	empty := dialog("❯2. No, and tell Copilot   (Esc to", "    what to do differentlystop)")
	acatest.CheckStep(t, New(), empty, aca.Answer{Options: []int{1}}, aca.Escape+"!")
	acatest.CheckStep(t, New(), empty, aca.Answer{Options: []int{0}}, "Up")
	acatest.CheckStep(t, New(), empty, note, note.Text)
	acatest.CheckStep(t, New(), dialog("❯2.use another name, it i  (Esc to", "    taken                 stop)"), note, "Enter!")
	acatest.CheckStep(t, New(), dialog("❯ 2. use (Esc to stop)"), note, "refused")
}

func TestCompose(t *testing.T) {
	acatest.CheckCompose(t, New(), false, map[string][]string{
		"!ls": nil, " \n!ls": nil, "\u200b\ufeff!ls": nil, "$": nil, " & fix it": nil, " /new x": nil, "Exit": nil, "exit print": nil, "help": nil,
		"$ ls": {"$ ls"}, "/etc/hosts": {"/etc/hosts"}, "see @main": {"see @main  "}, "help me": {"help me"},
		"shot.png": nil, "/a/b.JPG\n": nil, "look at shot.png": {"look at shot.png"},
	})
	acatest.CheckCompose(t, New(), true, map[string][]string{" /new\n": {"/new"}})
}

func FuzzRead(f *testing.F) {
	rule := strings.Repeat("─", 40)
	f.Add(rule + "\n❯ a\n" + rule + "\n / commands")
	f.Add(rule + "\n Copilot needs information.\n\n A:\n ❯ • x\n   • Other (type your answer)\n\n tab next\n" + rule)
	f.Add("│ ❯ 1. Yes\x1b[40G│\n│   2. No (Esc to stop)\x1b[40G│\n╰" + rule[3:])
	f.Fuzz(func(t *testing.T, text string) {
		snapshot := draw(40, strings.Split(text, "\n")...)
		if r := read(snapshot); r.Question != nil {
			if r.Box != state.BoxAbsent {
				t.Fatal("a box is live under a question")
			}
			_, _ = answer(r, snapshot, aca.Answer{Options: []int{len(r.Question.Options) - 1}, Text: "x"})
		}
	})
}
