package qwen

import (
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/aca/internal/sketch"
	"agentd/rpc"
)

func TestRecordings(t *testing.T) { acatest.CheckRecordings(t, New()) }

func TestMutants(t *testing.T) { acatest.CheckMutants(t, New()) }

// boxed draws the input box, with what lies above and below it.
func boxed(above, box, footer string) string {
	return "{paste}" + above + "\n{rule}\n" + box + "\n{rule}\n" + footer
}

const (
	emptyBox = "> {cursor} {grey} Type your message or @path/to/file{/}"
	waiting  = "\n\n  ⠏ Waiting for user confirmation..."
)

func screens() []sketch.Case {
	at := func(name, want, drawn string) sketch.Case {
		return sketch.Case{Name: name, Cols: 60, Sketch: drawn, Want: want}
	}
	return []sketch.Case{
		at("a placeholder in any language", "idle ready", boxed("", "> {cursor} {grey} 输入您的消息{/}", "")),
		at("a suggestion that starts with a wide character", "idle ready", boxed("", "> {cursor}运{grey}行测试{/}", "")),
		at("no colours", "idle ready", boxed("", "> {cursor}  Type your message or @path/to/file", "")),
		at("a suggestion without colours", `idle draft "run the tests"`, boxed("", "> {cursor}run the tests", "")),
		at("a draft in a theme's colour", `idle draft "run it"`, boxed("", "> {green}{cursor}run it{/}", "")),
		at("a letter before a highlighted file", `idle draft "x@notes"`, boxed("", "> {cursor}x{green}@notes{/}", "")),
		at("a draft that starts with an empty line", `idle draft "\n@notes"`, boxed("", "> {cursor}\n  {green}@notes{/}", "")),
		at("a space", `idle draft ""`, boxed("", ">  {cursor}", "")),
		at("a hint after a command", `idle draft "/model"`, boxed("", "> {green}/model{/} {cursor}[{grey}--fast]{/}", "")),
		at("attachments", `idle draft ""`, boxed("\n  Attachments: [clipboard-1-0.png]", emptyBox, "")),
		at("a search of the history", "unknown unknown", boxed("", "(r:) {cursor}", "")),
		at("a box without the cursor", "unknown unknown", boxed("", strings.Replace(emptyBox, "{cursor}", "", 1), "")),
		at("a teammate's box", "unknown unknown", boxed("", "> {cursor} {grey} Send a message to this agent{/}", "")),
		at("the list of agents has the keys", "unknown unknown", boxed("", emptyBox, "\n  ▸ main")),
		at("the pill has the keys", "working unknown", boxed("", emptyBox, "  plan mode · {inverse}1 shell{/}")),
		at("a background agent", "working ready", boxed("", emptyBox, "  plan mode · 1 local agent")),
		at("a paused agent", "idle ready", boxed("", emptyBox, "  plan mode · 1 local agent paused")),
		at("loading", "unknown starting", boxed("", emptyBox, "  ⠦ Initializing...")),
		at("the spinner of tmux", "working turn", boxed("\n  .. 思考中", emptyBox, "")),
		at("a prompt in its own queue", "working turn", boxed("", emptyBox, "  plan mode ⏳ 1 queued")),
		at("the footer's hint alone", "working turn", boxed("", emptyBox, "  Enter 追加到当前任务 · Ctrl+Q 排到下一轮")),
		at("compression", "working turn", boxed("  ⠋ Compressing chat history\n", emptyBox, "")),
		at("an error", "idle ready error", boxed("  ✕ [API Error: 400 no] (Press Ctrl+Y to retry)\n", emptyBox, "")),
		at("the error of an earlier turn", "idle ready", boxed("  ✕ [API Error: 400 no]\n", emptyBox, "")),
		at("a quoted dialog in sight during a real one", "unknown unknown",
			"{paste}  ◆ It reads:\n     Go on?\n     › 1. Yes, allow once\n       2. No"+waiting),
		at("a call above others that wait", `waiting approval "Allow execution of: 'ls'?" "ls" [>Yes, allow once]once [!No]`,
			"{paste}  ? Shell ls ←\n\n     ls\n\n   Allow execution of: 'ls'?\n\n   › 1. Yes, allow once\n     2. No\n\n  ? Shell pwd"+waiting),
	}
}

func TestScreens(t *testing.T) { sketch.Check(t, New(), screens()) }

func FuzzRead(f *testing.F) { sketch.Fuzz(f, New(), screens()) }

func TestACountdownGivesTheRefusalsWords(t *testing.T) {
	above := "  > go\n  ✕ [API Error: 429 Rate limit\n    reached] (Retrying in 59s… (attempt 1/10))\n\n  ⠹ Working... (4s · esc to cancel)"
	if r := read(sketch.Draw(60, boxed(above, emptyBox, ""))); r.Doing != rpc.DoingRetrying || r.Failure != "[API Error: 429 Rate limit reached]" {
		t.Errorf("it is %s, with the failure %q", r.Doing, r.Failure)
	}
}

func TestOnlyASpinnerWithoutAClockIsCompression(t *testing.T) {
	for spinner, want := range map[string]rpc.Doing{"⠋ Compressing chat history": rpc.DoingCompacting, "⠙A phrase that fills its row (0s · esc to cancel)": ""} {
		if r := read(sketch.Draw(60, boxed("  "+spinner+"\n", emptyBox, ""))); !r.Turn || r.Doing != want {
			t.Errorf("below %q the turn is %t, doing %q", spinner, r.Turn, r.Doing)
		}
	}
}

func TestVimsNormalModeIsLeftBeforeAnythingIsErasedOrSent(t *testing.T) {
	r := read(sketch.Draw(60, boxed("", "> [Pasted Content 1200 chars]{cursor}", "  -- NORMAL --")))
	if r.Mode == aca.ModePrompt || clearKeys(r) != appendKey {
		t.Errorf("its mode is %q, and it is cleared with %q", r.Mode, clearKeys(r))
	}
}

func TestCompose(t *testing.T) {
	acatest.CheckCompose(t, New(), false, map[string][]string{
		"/new is a word": nil, " /model": nil, "exit": nil, " :wq\n": nil, "?btw why": nil,
		"exit the loop and go home":       {"exit the loop and go home"},
		"!ls is what you should run":      {"!ls is what you should run"},
		"/* a comment that is text */":    {"/* a comment that is text */"},
		"cat.png":                         {"c", "at.", "png"},
		"what do you make of this /mod":   {"what do you make of this /mod "},
		"what do you make of this @notes": {"what do you make of this @notes  "},
	})
	acatest.CheckCompose(t, New(), true, map[string][]string{" /compress": {"/compress"}, "!ls": nil})
}

func TestAnswers(t *testing.T) {
	page := func(options string) string {
		return "{paste}  ? AskUserQuestion ←\n\n   Topic\n\n   Which?\n\n" + options + "\n\n   ↑/↓: Navigate | Esc: Cancel" + waiting
	}
	long := strings.Repeat("word ", 11) + "end"
	for _, c := range []struct {
		options string
		answer  aca.Answer
		want    string
	}{
		{"   ❯ [ ] 1. A\n     [✓] 2. B\n     [ ] 3. Type something...", aca.Answer{Options: []int{0}}, " "},
		{"   ❯ [✓] 1. A\n     [✓] 2. B\n     [ ] 3. Type something...", aca.Answer{Options: []int{0}}, "Down"},
		{"     [✓] 1. A\n   ❯ [ ] 2. > Type something...", aca.Answer{Options: []int{0}}, "Up"},
		{"   ❯ [✓] 1. A\n     [✓] 2. theirs", aca.Answer{Options: []int{0}}, "refused"},
		{"     1. A\n   ❯ 2. > 输{grey}入内容...{/}", aca.Answer{Options: []int{1}, Text: "mine"}, "mine"},
		{"     1. A\n   ❯ 2. > theirs", aca.Answer{Options: []int{1}, Text: "mine"}, "refused"},
		{"     1. A\n   ❯ 2.> word end", aca.Answer{Options: []int{1}, Text: long}, "Enter!"},
	} {
		acatest.CheckStep(t, New(), sketch.Draw(60, page(c.options)), c.answer, c.want)
	}
}
