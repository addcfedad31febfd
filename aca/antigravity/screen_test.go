package antigravity

import (
	"testing"

	"agentd/aca"
	"agentd/aca/internal/sketch"
)

const (
	history = "────────────────────\n> tidy the imports\n\n  Tidied three files.\n\n"
	empty   = "{rule}\n>\n{rule}\n"
	atRest  = "? for shortcuts   {dim}Wren 2 Mini · low{/}"
	inTurn  = "esc to cancel     {dim}Wren 2 Mini · low{/}"
	drafted = "                  {dim}Wren 2 Mini · low{/}"
	spinner = "⣯  Working...\n└ Tip: this row is optional\n"
	mode    = "{rule}\n> {grey}Plan mode: research & plan only\n  (shift+tab to cycle){/}\n{rule}\n"

	approval = history + "Command\n{rule}\n\nRequesting permission for:\n   make docs\n\nRun this command?\n> 1. Yes, run command\n" +
		"  2. Yes, and always allow in this\nconversation for commands that start\nwith 'make'\n  3. No, cancel\n\n  ↑/↓ Navigate · tab Amend · ctrl+g edit\n" + inTurn
	question = "Question\n{rule}\nQuestion 1/2: Where should the cache\nlive?\n\n  1. (Recommended) On disk\n> 2. In memory\n  3. Write-in...\n" +
		"  ↑/↓ Navigate · enter Select · esc Skip\n" + inTurn
	trust = "Accessing workspace:\n\n/srv/shop\n\nDo you trust the contents of this\nproject?\n\n> Yes, I trust this folder\n  No, exit\n\n  ↑/↓ Navigate · enter Confirm\n" + drafted
	card  = history + " ┃ self needs approval for Bash\n ┃ ctrl+k approve · alt+j manage\n" + empty +
		"  ● Agent(self: Docs)  Blocked · Bash\n{rule}\n" + atRest
	survey = history + "How's the CLI experience so far? Help\nus improve:\n[1] Good  [2] Fine  [3] Bad  [0] Skip\n" + empty + atRest
)

var screens = []sketch.Case{
	{Name: "signing in", Sketch: "⣷  Signing in...", Want: "unknown starting"},
	{Name: "no model yet", Sketch: empty + "? for shortcuts", Want: "unknown starting"},
	{Name: "only a mode yet", Sketch: mode + "? for shortcuts      plan", Want: "unknown starting"},
	{Name: "no footer yet", Sketch: empty, Want: "unknown unknown"},
	{Name: "at rest", Sketch: history + empty + atRest, Want: "idle ready"},
	{Name: "a status line", Sketch: history + empty + atRest + "\n  main\n{rule}\n> $0.12", Want: "idle ready"},
	{Name: "a mode", Sketch: mode + "? for shortcuts   plan · Wren 2 Mini", Want: "idle ready"},
	{Name: "a mode in a turn", Sketch: mode + inTurn, Want: "working turn"},
	{Name: "an unknown footer", Sketch: empty + "press again to exit    Wren 2 Mini", Want: "unknown unknown"},
	{Name: "draft", Sketch: "{rule}\n> 1. one\n\n  2. two\n{rule}\n" + drafted, Want: `idle draft "1. one\n\n2. two"`},
	{Name: "draft of a mode's words", Sketch: "{rule}\n> Plan mode: no\n{rule}\n" + drafted, Want: `idle draft "Plan mode: no"`},
	{Name: "draft before its footer", Sketch: "{rule}\n> a\n{rule}\n" + atRest, Want: `idle draft "a"`},
	{Name: "draft of spaces", Sketch: empty + drafted, Want: `idle draft ""`},
	{Name: "draft in a turn", Sketch: history + spinner + "{rule}\n> and\n{rule}\n" + drafted, Want: `working turn "and"`},
	{Name: "command menu", Sketch: "{rule}\n> /mo\n{rule}\n> /model  Pick one\n  ↑/↓ Navigate · enter Select\n" + inTurn, Want: `idle draft "/mo"`},
	{Name: "picker", Sketch: history + "Switch Model\n> Wren 2\n  Wren 1\nKeyboard: esc Go Back", Want: "unknown unknown"},
	{Name: "picker under a numbered message", Sketch: "> 1. a\n  2. b\n{rule}\nTheme\n> dark\n  ↑/↓ Navigate", Want: "unknown unknown"},
	{Name: "turn", Sketch: history + spinner + empty + inTurn, Want: "working turn"},
	{Name: "turn without a spinner", Sketch: history + empty + inTurn, Want: "working turn"},
	{Name: "spinner before its footer", Sketch: history + spinner + empty + atRest, Want: "working turn"},
	{Name: "queued", Sketch: "▸ Then li... (alt+m to send immediately)\n" + empty + "  Press up to edit queued messages", Want: "working turn"},
	{Name: "a task", Sketch: empty + "  ● [10:02:11] make watch running\n{rule}\n" + atRest, Want: "working ready"},
	{Name: "interrupted", Sketch: "> go\n  ⎿  Interrupted · What should Antigrav\n\n" + empty + atRest, Want: "idle ready interrupted"},
	{Name: "quotes", Sketch: "  ⣯  Working...\n  Run this command?\n  > 1. Yes\n    2. No\n    ↑/↓ Navigate\n  esc to cancel\n" + empty + atRest, Want: "idle ready"},
	{Name: "approval", Sketch: approval, Want: `waiting approval "Run this command?" "make docs" [>Yes, run command]once ` +
		`[Yes, and always allow in this conversation for commands that start with 'make']session [!No, cancel]`},
	{Name: "question", Sketch: question, Want: `waiting choice "Where should the cache live?" "" [(Recommended) On disk] [>In memory] [_Write-in...]`},
	{Name: "trust", Sketch: trust, Want: `waiting trust "Do you trust the contents of this project?" "/srv/shop" [>Yes, I trust this folder]always [!No, exit]`},
	{Name: "a subagent's card", Sketch: card, Want: `waiting approval "self needs approval for Bash" "" [Approve]`},
	{Name: "a blocked subagent", Sketch: empty + "  ● Agent(self)  Blocked · 3s\n{rule}\n" + atRest, Want: `waiting other "A subagent is blocked" ""`},
	{Name: "review", Sketch: "Action required (1 left)\n  plan.md", Want: `waiting plan "Action required" "" [Approve]once [!Reject]`},
	{Name: "survey", Sketch: survey, Want: `waiting other "How's the CLI experience so far? Help us improve:" "" [Good] [Fine] [Bad] [Skip]`},
}

func at(cols int) []sketch.Case {
	for i := range screens {
		screens[i].Cols = cols
	}
	return screens
}

func TestScreens(t *testing.T) {
	sketch.Check(t, New(), at(40))
	sketch.Check(t, New(), at(120))
}

func FuzzScreen(f *testing.F) { sketch.Fuzz(f, New(), at(40)) }

func TestModel(t *testing.T) {
	for text, want := range map[string]string{
		empty + atRest: "Wren 2 Mini",
		approval:       "Wren 2 Mini",
		empty + "? for shortcuts   accept-edits · Wren 2 · high · 1 task(s) · /tasks": "Wren 2",
		empty + "? for shortcuts   Wren 1 (Medium)":                                   "Wren 1 (Medium)",
		empty + "? for shortcuts   1 task(s) · /tasks":                                "",
	} {
		if got := read(sketch.Draw(80, text)).Model; got != want {
			t.Errorf("got %q, want %q in\n%s", got, want, text)
		}
	}
}

func TestAnswerSteps(t *testing.T) {
	for _, c := range []struct {
		sketch string
		option int
		want   aca.Step
	}{
		{approval, 2, aca.Step{Key: "3", Decides: true}},
		{question, 0, aca.Step{Key: "1", Decides: true}},
		{question, 2, aca.Step{}},
		{trust, 0, aca.Step{Key: aca.Enter, Decides: true}},
		{trust, 1, aca.Step{Key: aca.Down}},
		{card, 0, aca.Step{Key: ctrlK, Decides: true}},
		{survey, 3, aca.Step{Key: "0", Decides: true}},
	} {
		snapshot := sketch.Draw(40, c.sketch)
		got, err := answer(read(snapshot), snapshot, aca.Answer{Options: []int{c.option}})
		if got != c.want || (err != nil) != (c.want == aca.Step{}) {
			t.Errorf("option %d: got %+v, %v in\n%s", c.option+1, got, err, c.sketch)
		}
	}
}
