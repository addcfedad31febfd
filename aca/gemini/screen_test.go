package gemini

import (
	"fmt"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/aca/internal/sketch"
	"agentd/holder"
	"agentd/internal/terminal/cast"
)

func TestRecordings(t *testing.T) { acatest.CheckRecordings(t, New()) }

const (
	blocked = "\x1b]0;✋  Action Required (demo)\a"
	hinted  = " > {inverse} {/} Type your message or @path/to/file"
	footer  = "\n workspace       /model\n ~/demo          Auto (Gemini 3)"
	hint    = "\n\nEnter to select · ↑/↓ to navigate ·\nEsc to cancel"
)

// composer draws the status row, the rule, the mode row, and a box between two edges.
func composer(status, top, box, bottom string) string {
	return "{paste}" + status + "\n{rule}\n Shift+Tab to accept edits\n" + top + "\n" + box + "\n" + bottom + footer
}

func framed(inside string) string {
	edge := strings.Repeat("─", 38)
	text := "{paste}╭" + edge + "╮\n"
	for line := range strings.SplitSeq(inside, "\n") {
		text += fmt.Sprintf("│ %s\x1b[40G│\n", line)
	}
	return text + "╰" + edge + "╯"
}

func asking(list string) string { return framed("Answer Questions\n\nWhich?\n\n" + list + hint) }

var (
	approval  = framed("? Shell  Clean up             1 of 2\n╭──────────╮\n│ rm -r a  │\n╰──────────╯\nAllow execution of [Shell]?\n\n● 1. Allow once\n  2. No, suggest changes (esc)")
	listStart = asking("▲\n● 1. [ ] Lint\n  2. [x] Tests\n▼")
	listEnd   = asking("▲\n  3. [ ] All of the above\n  4. [ ] Enter a custom value\n●  Done\n   Finish selection\n▼")
)

var screens = []sketch.Case{
	{Name: "true colour", Cols: 40, Sketch: composer("", strings.Repeat("▄", 40), hinted, strings.Repeat("▀", 40)), Want: "idle ready"},
	{Name: "no colour", Cols: 40, Sketch: composer("", "\n{rule}", " >   Type your message or @path/to/file", "{rule}"), Want: "idle ready"},
	{Name: "no colour, in a turn", Cols: 40, Sketch: composer(" ⠙ Thinking...", "\n{rule}", " > a\n   b", "{rule}"), Want: `working turn "a\nb"`},
	{Name: "a turn with the spinner off", Cols: 40, Sketch: composer("  Hmm (esc to cancel, 1s)", "", hinted, ""), Want: "working turn"},
	{Name: "a reply that quotes the spinner", Cols: 40, Sketch: composer("✦ So:\n  ⠙ Thinking... (esc to cancel, 1s)\n\n", "", hinted, ""), Want: "idle ready"},
	{Name: "an interrupt", Cols: 40, Sketch: composer("ℹ Request cancelled.\n\n", "", hinted, ""), Want: "idle ready interrupted"},
	{Name: "yolo mode", Cols: 40, Sketch: composer("", "", strings.Replace(hinted, ">", "*", 1), ""), Want: "idle ready"},
	{Name: "vim's normal mode", Cols: 40, Sketch: composer("", "", " >   Press 'i' for INSERT mode.", ""), Want: "idle ready"},
	{
		Name: "the placeholder, typed", Cols: 50, Sketch: composer("", "", " >   Type your message or @path/to/file{inverse} {/}", ""),
		Want: `idle draft "  Type your message or @path/to/file"`,
	},
	{
		Name: "a label like a checkbox", Cols: 40, Sketch: asking("● 1. a\n  2. [x] b\n  3. Enter a custom value"),
		Want: `waiting choice "Which?" "" [>a] [[x] b] [_Enter a custom value]`,
	},
	{
		Name: "the placeholder, typed and wrapped", Cols: 40, Sketch: composer("", "", " >   Type your message or\n   @path/to/file{inverse} {/}", ""),
		Want: `idle draft "  Type your message or\n@path/to/file"`,
	},
	{
		Name: "the placeholder, typed, with the cursor at its start", Cols: 50, Sketch: composer("", "", strings.Replace(hinted, "@", "{green}@", 1), ""),
		Want: `idle draft "  Type your message or @path/to/file"`,
	},
	{
		Name: "a label that starts under its number", Cols: 40, Sketch: asking("● 1.\n     a/path/that/is/too/wide/here.go\n     only\n      Go\n  2.  Enter a custom value"),
		Want: `waiting choice "Which?" "" [>a/path/that/is/too/wide/here.go only] [_Enter a custom value]`,
	},
	{Name: "a spinner of another kind", Cols: 40, Sketch: composer(" ✶ Pondering", "", hinted, ""), Want: "working turn"},
	{Name: "a notice under the spinner", Cols: 40, Sketch: composer(" ⠙ Hmm\n\nA notice\n", "", hinted, ""), Want: "working turn"},
	{Name: "a spinner left above a reply", Cols: 40, Sketch: composer(" ⠙ Hmm\n✦ Done\n", "", hinted, ""), Want: "idle ready"},
	{Name: "a box with no rule", Cols: 40, Sketch: "{paste}✦ Done\n\n" + hinted + footer, Want: "idle ready"},
	{Name: "a framed box", Cols: 40, Sketch: framed("> {inverse} {/} Type your shell command") + footer, Want: "idle ready"},
	{Name: "a framed draft in a turn", Cols: 40, Sketch: "⠙ Hmm\n\n" + framed("> a\n  b{inverse} {/}") + footer, Want: `working turn "a\nb"`},
	{Name: "a framed box in shell mode", Cols: 40, Sketch: framed("! {inverse} {/} Type your shell command") + footer, Want: `idle draft ""`},
	{Name: "only a past prompt", Cols: 40, Sketch: "{paste} > hello\n\n✦ Hi\n", Want: "unknown unknown"},
	{Name: "the first frame", Cols: 40, Sketch: strings.TrimPrefix(composer("", "", hinted, ""), "{paste}"), Want: "unknown unknown"},
	{Name: "output that quotes a dialog", Cols: 40, Sketch: framed("✓  Shell cat\n● 1. Allow once\n  2. No"), Want: "unknown unknown"},
	{
		Name: "an approval before its diff is drawn", Cols: 40, Want: "waiting question",
		Sketch: blocked + framed("? Edit  a.txt\n╭──╮\n╰──╯\nApply this change?\n\n● 1. Allow once"),
	},
	{Name: "an approval", Cols: 40, Sketch: approval, Want: `waiting approval "Allow execution of [Shell]?" "rm -r a" [>Allow once]once [!No, suggest changes (esc)]`},
	{
		Name: "an approval over the box", Cols: 40, Sketch: blocked + approval + "\n" + composer("", "", hinted, ""),
		Want: `waiting approval "Allow execution of [Shell]?" "rm -r a" [>Allow once]once [!No, suggest changes (esc)]`,
	},
	{
		Name: "a dialog that no rule knows", Cols: 40, Sketch: blocked + framed("A loop was found\n\n● 1. Stop\n  2. Go on"),
		Want: `waiting other "A loop was found" "" [>Stop] [Go on]`,
	},
	{
		Name: "a wrapped label", Cols: 40, Sketch: asking("● 1.  A rather long label that has\n     to wrap\n      About it\n  2.  Enter a custom value"),
		Want: `waiting choice "Which?" "" [>A rather long label that has to wrap] [_Enter a custom value]`,
	},
	{
		Name: "the top out of sight", Cols: 40, Want: `waiting choice "Which?" "" [>Red] [_Enter a custom value]`,
		Sketch: framed("Answer Questions\n\n← □ A │ ≡ Review →\n\nWhich?\n\n● 1.  Red\n  2.  Enter a custom value"+hint) + strings.Repeat("\n", 13),
	},
	{Name: "a scrolled list", Cols: 40, Sketch: listEnd, Want: `waiting multi "Which?" "" [] [] [All of the above] [_Enter a custom value]`},
	{
		Name: "a plan", Cols: 40, Sketch: framed("Ready to start implementation?\n\n 1. First this\n\n● 1.  Yes\n  2.  Type your feedback..." + hint),
		Want: `waiting plan "Ready to start implementation?" "1. First this" [>Yes] [!_Type your feedback...]`,
	},
	{
		Name: "a review", Cols: 40, Sketch: framed("Answer Questions\n\n← ✓ A │ ≡ Review →\n\nReview your answers:\n\nA → Red\n\nEnter to submit"),
		Want: `waiting review "Review your answers" "A → Red" [>Submit]`,
	},
}

func TestScreens(t *testing.T) { sketch.Check(t, New(), screens) }

func FuzzScreen(f *testing.F) { sketch.Fuzz(f, New(), screens) }

func TestModelIsUnderItsLabel(t *testing.T) {
	if got := read(sketch.Draw(40, composer("", "", hinted, ""))).Model; got != "Auto (Gemini 3)" {
		t.Errorf("got %q", got)
	}
}

func TestOnlyKnownPickersAreMenus(t *testing.T) {
	const options = "\n\n● 1. This\n  2. That"
	for screen, want := range map[string]bool{
		framed("Select Model" + options + "\n\n(Press Esc to close)"): true, " > /about\n" + framed("A panel"): true,
		framed("Do you trust it?"+options) + "\n" + restarting: true,
		framed("Something new" + options):                      false, " > /new\n" + framed("Go on?"+options): false,
	} {
		if got := read(sketch.Draw(40, screen)).Menu; got != want {
			t.Errorf("menu is %v in\n%s", got, screen)
		}
	}
}

func TestCutQuestions(t *testing.T) {
	for screen, want := range map[string]bool{
		approval: false, listStart: true, listEnd: true, strings.Replace(approval, "rm -r a", "... 9 hidden ...", 1): true,
	} {
		if got := read(sketch.Draw(40, screen)).Question.Cut; got != want {
			t.Errorf("cut is %v in\n%s", got, screen)
		}
	}
}

func TestAnswer(t *testing.T) {
	check := func(screen, text, want string, options ...int) {
		t.Helper()
		acatest.CheckStep(t, New(), sketch.Draw(40, screen), aca.Answer{Options: options, Text: text}, want)
	}
	check(approval, "", "Enter!", 0)
	check(approval, "", "2!", 1)
	check(listStart, "", "Enter", 0, 1)
	check(listStart, "", "Down", 1)
	check(listStart, "", "Down")
	check(listEnd, "", "Up", 0)
	check(listEnd, "", "Up", 2)
	check(asking("  1.  Red\n● 2.  {cursor}Say which"), "", "Up", 0)
	check(listEnd, "", "refused", 6)
	check(asking("▲\n●  Done\n   Finish selection\n▼"), "", "Up", 6)
	check(listEnd, "", "refused", 3)
	check(asking("  1. [x] Lint\n  2. [ ] Enter a custom value\n●  Done"), "", "Enter!", 0)
	check(asking("  1.  Red\n● 2.  {cursor}Say which"), "green", "green", 1)
	check(asking("  1.  Red\n● 2.  green{cursor}"), "green", "Enter!", 1)
	check(asking("  1.  Red\n● 2.  theirs{cursor}"), "green", "refused", 1)
}

func TestCompose(t *testing.T) {
	acatest.CheckCompose(t, New(), false, map[string][]string{
		"!do not run this": {"!do not run this"}, "README.md": {"R", "EADME.md"}, "tell me about this @x": {"tell me about this @x  "},
		"/* a comment in C */": {"/* a comment in C */"}, "/quit": nil, " /clear now": nil,
	})
	acatest.CheckCompose(t, New(), true, map[string][]string{"/clear": {"/clear"}, "!ls": nil})
}

// Older versions redraw outside a synchronized frame, and a busy machine cuts that in two.
func TestAQuestionOutlastsAPausedRedraw(t *testing.T) {
	drawn := "\x1b[H\x1b[2J" + strings.NewReplacer("{paste}", "\x1b[?2004h", "\n", "\r\n").Replace(approval)
	for _, before := range []string{"? Shell", "2. No", "─╯"} {
		cut := strings.LastIndex(drawn, before)
		moments := holder.Replay(&cast.Recording{Cols: 40, Rows: 24, Events: []cast.Event{
			{At: 1, Code: "o", Data: drawn}, {At: 2, Code: "o", Data: drawn[:cut]}, {At: 2.3, Code: "o", Data: drawn[cut:]},
		}}, New())
		if last := moments[len(moments)-1]; last.Question == nil || last.Question.ID != "q1" {
			t.Errorf("with a pause before %q, got %+v", before, moments)
		}
	}
}
