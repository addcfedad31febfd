package cursor

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/sketch"
)

const (
	history     = "  Cursor Agent\n\n  rename the package\n\n  Renamed it in four files.\n\n"
	placeholder = "{dim}→ {/}{inverse}A{/}{dim}dd a follow-up{/}"
	stoppable   = placeholder + "     {dim}ctrl+c to stop{/}"
	typed       = "→ half a thought{inverse} {/}"
	footer      = "  {dim}Lark 3 Swift · 2.5%{/}    Run Everything\n  {dim}~/shop · main{/}"
)

// shaded and edged draw the box in its two looks.
func shaded(lines ...string) string {
	return " {shade}{/shade}\n {shade} " + strings.Join(lines, "{/shade}\n {shade} ") + "{/shade}\n {shade}{/shade}\n\n"
}

func edged(lines ...string) string {
	return " " + strings.Repeat("▄", 38) + "\n  " + strings.Join(lines, "\n  ") + "\n " + strings.Repeat("▀", 38) + "\n"
}

// plain is a sketch under NO_COLOR.
func plain(text string) string {
	return regexp.MustCompile(`\{(dim|inverse|green|/|/?shade)\}`).ReplaceAllString(text, "")
}

func frame(lines ...string) string {
	text := " ┌" + strings.Repeat("─", 36) + "┐\n"
	for _, line := range lines {
		text += fmt.Sprintf(" │ %-35s│\n", line)
	}
	return text + " └" + strings.Repeat("─", 36) + "┘\n"
}

const (
	approval = history + "  $ make docs Waiting for approval...\n{rule}\n $  make docs in .\n\n Run this command?\n Not in allowlist: make\n" +
		"  → Run (once) (y)\n    Add Shell(make) to allowlist?\n  (tab)\n    Run Everything (shift+tab)\n    Skip & tell the agent what to do\n  instead (esc or n)"
	approvalRead = `waiting approval "Run this command?" "$  make docs in ." [>Run (once) (y)]once [Add Shell(make) to allowlist? (tab)]always ` +
		`[Run Everything (shift+tab)]mode [!Skip & tell the agent what to do instead (esc or n)]`
	refusalRead = `waiting other "Tell the agent what to do instead" "$ make docs" [!Skip] [_Tell the agent what to do instead]`
)

func trust(mark string) string {
	return frame("⚠ Workspace Trust Required", "", "Do you trust the contents of this", "directory?", "", "  /srv/shop", "",
		mark+" [a] Trust this workspace", "  [q] Quit", "", "Use arrow keys to navigate, Enter", "to select, or press the key shown")
}

func form(question string, options ...string) string {
	lines := append([]string{"Storage", "", "Question 2 of 3", "", question, ""}, options...)
	return frame(append(lines, "", "↑/↓ option · ←/→ question · Space", "select · Enter next/submit")...)
}

var (
	plan = frame("Suggested Plan", "", "1. Split the file", "", "Ready to build?", "", "→ 1. Yes, build locally (b)", "  2. No, propose changes (p or", "     Esc)")

	refusalBox = frame("$ make docs") + shaded("{dim}→ {/}{inverse}T{/}{dim}ell the agent      ctrl+c to stop", "  what to do instead{/}")
)

var screens = []sketch.Case{
	{Name: "loading", Cols: 80, Want: "unknown unknown"},
	{Name: "shaded", Cols: 80, Sketch: history + shaded(placeholder) + footer, Want: "idle ready"},
	{Name: "edged", Cols: 40, Sketch: history + edged(placeholder) + footer, Want: "idle ready"},
	{Name: "no colour", Cols: 40, Sketch: plain(history + shaded(placeholder) + footer), Want: "idle ready"},
	{Name: "no footer yet", Cols: 80, Sketch: history + shaded(placeholder), Want: "unknown unknown"},
	{Name: "a status line", Cols: 80, Sketch: history + edged(placeholder) + "  ⎇ main | $0.12", Want: "idle ready"},
	{Name: "a task", Cols: 80, Sketch: history + edged(placeholder) + "  2 tasks\n" + footer, Want: "working ready"},
	{Name: "past tasks", Cols: 80, Sketch: "  Finished\n  3 background tasks\n\n" + edged(placeholder) + footer, Want: "idle ready"},
	{Name: "draft", Cols: 80, Sketch: history + shaded(typed) + footer, Want: `idle draft "half a thought"`},
	{Name: "draft with a gap", Cols: 40, Sketch: plain(history + shaded("→ one", "", "  → two (y)") + footer), Want: `idle draft "one\n\n→ two (y)"`},
	{Name: "draft of the placeholder's words", Cols: 80, Sketch: shaded("→ Add a follow-up{inverse} {/}") + footer, Want: `idle draft "Add a follow-up"`},
	{Name: "draft of one letter", Cols: 80, Sketch: shaded("→ {inverse}A{/}") + footer, Want: `idle draft "A"`},
	{Name: "draft of a space", Cols: 80, Sketch: shaded("→  {inverse} {/}") + footer, Want: `idle draft ""`},
	{Name: "dim paste label", Cols: 80, Sketch: shaded("→ {dim}[Pasted text #2 +9 lines]{/}") + footer, Want: `idle draft "[Pasted text #2 +9 lines]"`},
	{Name: "shell mode", Cols: 80, Sketch: shaded("{dim}! Run a command{/}") + footer, Want: `idle draft ""`},
	{Name: "cloud mode", Cols: 80, Sketch: edged(placeholder) + "  ^ Cloud agent\n" + footer, Want: `idle draft ""`},
	{Name: "command menu", Cols: 80, Sketch: edged("→ /m{inverse} {/}") + "   → /model  Pick one\n     /mcp\n   ↓ more below", Want: `idle draft "/m"`},
	{Name: "picker", Cols: 80, Sketch: edged(placeholder) + "  Models\n   → Lark 3\n     Auto", Want: "unknown unknown"},
	{Name: "quoted turn", Cols: 80, Want: "idle ready",
		Sketch: "  ⠰⠳ Working  7 tokens\n\n  → Add a follow-up   ctrl+c to stop\n\n  ⠰⠳ is its spinner\n\n" + shaded(placeholder) + footer},
	{Name: "quoted box over an unknown dialog", Cols: 80, Sketch: "\n  → Add a follow-up\n\n  {dim}Sign in again{/}", Want: `idle draft "Add a follow-up"`},
	{Name: "quoted approval", Cols: 80, Sketch: "  Run this command?\n  → Run (once) (y)\n    Skip (esc or n)\n\n" + shaded(placeholder) + footer, Want: "idle ready"},
	{Name: "approval", Cols: 40, Sketch: approval, Want: approvalRead},
	{Name: "edit approval", Cols: 80, Sketch: "{rule}\n old.txt\n\n Delete this file?\n    Delete (y)\n  → Keep (n)",
		Want: `waiting approval "Delete this file?" "old.txt" [Delete (y)]once [>!Keep (n)]`},
	{Name: "refusal", Cols: 40, Sketch: refusalBox, Want: refusalRead},
	{Name: "refusal with a reason", Cols: 40, Sketch: frame("$ make docs") + edged(typed), Want: refusalRead},
	{Name: "trust", Cols: 40, Sketch: trust("▶"),
		Want: `waiting trust "⚠ Workspace Trust Required Do you trust the contents of this directory?" "/srv/shop" [>Trust this workspace]always [!Quit]`},
	{Name: "trust answered", Cols: 40, Sketch: trust(" "), Want: "unknown unknown"},
	{Name: "trust in the past", Cols: 40, Sketch: trust(" ") + edged(placeholder) + footer, Want: "idle ready"},
	{Name: "plan", Cols: 40, Sketch: plan,
		Want: `waiting plan "Ready to build?" "Suggested Plan\n\n1. Split the file" [>Yes, build locally (b)]once [!No, propose changes (p or Esc)]`},
	{Name: "plan in the past", Cols: 40, Sketch: plan + edged(placeholder) + footer, Want: "idle ready"},
	{Name: "choice", Cols: 40, Sketch: form("2. Which store?", "  › [ ] A file that lies", "        on disk", "    [ ] Other: (type to answer)"),
		Want: `waiting choice "Which store?" "Storage" [>A file that lies on disk] [_Other: (type to answer)]`},
	{Name: "checkboxes", Cols: 40, Sketch: form("2. Which ones? (multi-select)", "    [x] Disk", "  › [ ] Other: tape"),
		Want: `waiting multi "Which ones?" "Storage" [+Disk] [>_Other: (type to answer)]`},
}

func TestScreens(t *testing.T) { sketch.Check(t, New(), screens) }

func FuzzScreen(f *testing.F) { sketch.Fuzz(f, New(), screens) }

// Idle is only the absence of a turn's signs. So every mix of the parts of a turn's
// screen must read working, and no part of its drawing may read ready.
func TestNoScreenOfATurnReadsIdle(t *testing.T) {
	queue := " ┌─ follow-ups ───┐\n │ ○ then lint    │\n └────────────────┘\n"
	tip := "    Tip: a tip that is long enough to\n    take a second row.\n"
	var tops []string
	for frame := range strings.FieldsSeq("⠀⠞ ⠠⠜ ⠰⠰ ⠘⠤ ⠘⠆ ⠘⠣ ⠰⠳ ⠠⠛") {
		spins := " {green}" + frame + "{/} Pondering\n"
		tops = append(tops, spins, spins+tip, queue+spins+"\n", " "+spins+tip)
	}
	check := func(text string) {
		for _, cols := range []int{40, 120} {
			if got := sketch.Verdict(read(sketch.Draw(cols, text))); !strings.HasPrefix(got, "working turn") {
				t.Fatalf("got %s at %d columns:\n%s", got, cols, text)
			}
		}
		lines := strings.SplitAfter(text, "\n")
		for drawn := range lines {
			if part := strings.Join(lines[:drawn], ""); strings.HasSuffix(sketch.Verdict(read(sketch.Draw(40, part))), "ready") {
				t.Fatalf("half a screen reads ready:\n%s", part)
			}
		}
	}
	for _, look := range []func(...string) string{shaded, edged} {
		for _, below := range []string{footer, "  1 task\n" + footer, "  my own line", ""} {
			turns := []string{history + look(stoppable) + below}
			for _, top := range tops {
				for _, inside := range []string{stoppable, placeholder, typed} {
					turns = append(turns, history+top+look(inside)+below)
				}
			}
			for _, turn := range turns {
				check(turn)
				check(plain(turn))
			}
		}
	}
}

func TestModel(t *testing.T) {
	for below, want := range map[string]string{
		footer: "Lark 3 Swift",
		"  1 task\n  Plan (shift+tab to cycle)\n  Auto\n  /srv":              "Auto",
		"  Lark 3     · 2.5  Run Everything\n  Swift Low    %\n  ~/shop":     "Lark 3 Swift Low",
		"  Lark 3     · 2.5  Run Everything\n               %\n  ~/shop":     "Lark 3",
		"  " + strings.ReplaceAll(Footer([]byte(statusInput)), "\n", "\n  "): "Lark 3",
		"  a line of my own": "",
	} {
		if got := read(sketch.Draw(40, edged(placeholder)+below)).Model; got != want {
			t.Errorf("got %q, want %q in\n%s", got, want, below)
		}
	}
}

func TestAnswerSteps(t *testing.T) {
	const other = "[ ] Other: (type to answer)"
	pick := func(text string, options ...int) aca.Answer { return aca.Answer{Options: options, Text: text} }
	for name, c := range map[string]struct {
		sketch string
		answer aca.Answer
		want   aca.Step
	}{
		"approve":            {approval, pick("", 0), confirm},
		"move before Enter":  {approval, pick("", 3), aca.Step{Key: aca.Down}},
		"skip":               {refusalBox, pick("", 0), confirm},
		"give a reason":      {refusalBox, pick("use go doc", 1), aca.Step{Paste: "use go doc"}},
		"send the reason":    {frame("$ x") + edged(typed), pick("half a thought", 1), confirm},
		"clear before skip":  {frame("$ x") + edged("→ no"), pick("", 0), aca.Step{Key: "\x7f\x7f"}},
		"tick":               {form("1. A?", "› [ ] a", other), pick("", 0), aca.Step{Key: " "}},
		"submit a tick":      {form("1. A?", "› [x] a", other), pick("", 0), confirm},
		"untick":             {form("1. A? (multi-select)", "[x] a", "› [x] b", other), pick("", 1), aca.Step{Key: aca.Up}},
		"reach the field":    {form("1. A?", "› [ ] a", other), pick("tape", 1), aca.Step{Key: aca.Down}},
		"write in the field": {form("1. A?", "[ ] a", "› "+other), pick("tape", 1), aca.Step{Paste: "tape"}},
		"submit the field":   {form("1. A?", "[ ] a", "› [x] Other: tape"), pick("tape", 1), confirm},
	} {
		snapshot := sketch.Draw(40, c.sketch)
		if got, err := answer(read(snapshot), snapshot, c.answer); got != c.want || err != nil {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, c.want)
		}
	}
}
