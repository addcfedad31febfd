package pi

import (
	"fmt"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/aca/internal/sketch"
	"agentd/internal/terminal/screen"
)

func TestRecordings(t *testing.T) { acatest.CheckRecordings(t, New()) }

func TestMutants(t *testing.T) {
	// Mutants have no title, and without one no screen of Pi's would be ready, whatever the parser made of it.
	cli := New()
	cli.Read = func(s *screen.Snapshot) aca.Reading {
		s.Title = titleSign
		return read(s)
	}
	acatest.CheckMutants(t, cli)
}

const (
	started = "\x1b[?1049h{paste}\x1b]0;π - demo\a"
	blocked = "\x1b]7501;state=blocked:kind=question:msg=U3VyZT8=\x1b\\"
	footer  = "\n{rule}\n~/demo\n1.0%/128k (auto)   (acme) big • high"
	empty   = "{rule}\n{cursor}{inverse} {/}" + footer
	hint    = "\n\n ↑↓ navigate  enter select\n escape/ctrl+c cancel\n" + footer
)

func dialog(body string) string { return started + "{rule}\n\n" + body + hint }

// clipped is a dialog that fills the screen down to the footer's first row.
func clipped(end string) string {
	return started + strings.Repeat("\n", 24) + "{rule}\n\n Go on?\n\n → Yes\n" + end + "~/demo"
}

func field(text string) string {
	return started + "{rule}\n\n Name?\n\n> " + text + "{cursor}\n\n enter submit  {dim}escape/ctrl+c cancel{/}\n" + footer
}

var scrolled = dialog(" Which?\n\n   c\n → d\n   e\n  (4/9)")

var screens = []sketch.Case{
	{Name: "before the title", Cols: 40, Sketch: "{paste}" + empty, Want: "unknown starting"},
	{Name: "after exit", Cols: 40, Sketch: "\x1b]0;π - demo\a" + empty, Want: "unknown unknown"},
	{Name: "an overlay has the cursor", Cols: 40, Sketch: started + " find: {cursor}\n" + strings.Replace(empty, "{cursor}", "", 1), Want: "unknown unknown"},
	{Name: "a draft of spaces", Cols: 40, Sketch: started + "{rule}\n     {cursor}{inverse} {/}" + footer, Want: `idle draft ""`},
	{Name: "an interrupt", Cols: 40, Sketch: started + " {green}Operation aborted{/}\n\n" + empty, Want: "idle ready interrupted"},
	{Name: "a reply that quotes an interrupt", Cols: 40, Sketch: started + " Operation aborted\n\n" + empty, Want: "idle ready"},
	{Name: "a reply that quotes a command's spinner", Cols: 40, Sketch: started + " ⠹ Running... (escape to cancel)\n" + empty, Want: "idle ready"},
	{Name: "an extension's own spinner", Cols: 40, Sketch: started + "── * Hmm " + strings.Repeat("─", 31) + empty[len("{rule}"):], Want: "working turn"},
	{Name: "a spinner above the box", Cols: 40, Sketch: started + " {green}⠹ {grey}Hmm{/}\n\n a widget\n" + empty, Want: "working turn"},
	{Name: "an extension's spinner above the box", Cols: 40, Sketch: started + " 🌑 {grey}Hmm{/}\n\n a widget\n" + empty, Want: "working turn"},
	{Name: "words with no spinner", Cols: 40, Sketch: started + " {grey}Pondering...{/}\n\n" + empty, Want: "working turn"},
	{Name: "a spinner in a tool's output", Cols: 40, Sketch: started + " {grey}⠹ Working...{/}\n\n" + empty, Want: "idle ready"},
	{Name: "a widget with a glyph", Cols: 40, Sketch: started + "\n {green}● {grey}3 tasks{/}\n" + empty, Want: "idle ready"},
	{Name: "a spinner in an extension's rule", Cols: 40, Sketch: started + "─ ⠹ " + strings.Repeat("─", 36) + empty[len("{rule}"):], Want: "working turn"},
	{Name: "an interrupt with no padding, above a widget", Cols: 40, Sketch: started + "{green}Operation aborted{/}\n\n a widget\n" + empty, Want: "idle ready interrupted"},
	{Name: "a footer with rules", Cols: 40, Sketch: started + empty + "\n{rule}\nmain\n{rule}", Want: "idle ready"},
	{Name: "a dialog above a footer with rules", Cols: 40, Sketch: dialog(" Go on?\n\n → a\n   b") + "\n{rule}", Want: `waiting choice "Go on?" "" [>a] [b]`},
	{Name: "a modal editor", Cols: 40, Sketch: started + "{rule}\n{cursor}{inverse} {/}\n" + strings.Repeat("─", 32) + " NORMAL", Want: "idle ready"},
	{Name: "two rules with no cursor drawn", Cols: 40, Sketch: started + "{rule}\n{cursor}\x1b[?25l" + footer, Want: "unknown unknown"},
	{
		Name: "a wrapped command and label", Cols: 40,
		Sketch: dialog(" Run this? \n tar -czf backup.tar.gz src docs tests\n scripts (5s)\n\n → Only for this one folder and nothing\n else\n   No"),
		Want:   `waiting choice "Run this?" "tar -czf backup.tar.gz src docs tests scripts" [>Only for this one folder and nothing else] [No]`,
	},
	{Name: "a confirmation", Cols: 40, Sketch: dialog(" Go on?\n\n   Yes\n → No"), Want: `waiting approval "Go on?" "" [Yes]once [>!No]`},
	{Name: "a choice of yes or no", Cols: 40, Sketch: blocked + dialog(" Tests?\n\n → Yes\n   No"), Want: `waiting choice "Tests?" "" [>Yes] [No]`},
	{Name: "a scrolled list", Cols: 40, Sketch: scrolled, Want: `waiting choice "Which?" "" [] [] [c] [>d] [e]`},
	{Name: "a text field", Cols: 40, Sketch: field(""), Want: `waiting other "Name?" "" [>_Type an answer]`},
	{Name: "the hint pushed off the screen", Cols: 40, Sketch: clipped("   No\n\n"), Want: `waiting approval "Go on?" "" [>Yes]once [!No]`},
	{Name: "half the hint pushed off", Cols: 40, Sketch: clipped("   No\n\n ↑↓ navigate\n"), Want: `waiting approval "Go on?" "" [>Yes]once [!No]`},
	{Name: "options pushed off the screen", Cols: 40, Sketch: started + blocked + "{rule}\n\n Sure?\n one\n~/demo", Want: `waiting other "Sure?" ""`},
}

func TestScreens(t *testing.T) { sketch.Check(t, New(), screens) }

func FuzzScreen(f *testing.F) { sketch.Fuzz(f, New(), screens) }

func TestFooter(t *testing.T) {
	for row, want := range map[string]string{
		"1.0%/128k (auto)   (acme) big • high":     "big 128000",
		"↑1.0k ↓40 ?/1.0M (auto)            small": "small 1000000",
		"↑1.0k ↓40 R200 1.0%/128k (auto)  mock-la": " 128000",
		"↑1.0k ↓400 R200k W200k CH16.7% 1.0%/1...": " 0",
	} {
		reading := read(sketch.Draw(40, started+"{rule}\n{cursor}\n{rule}\n~/demo\n"+row))
		if got := fmt.Sprintf("%s %d", reading.Model, reading.ContextLimit); got != want {
			t.Errorf("%q: got %q, want %q", row, got, want)
		}
	}
}

func TestAnswer(t *testing.T) {
	check := func(drawn string, option int, text, want string) {
		t.Helper()
		acatest.CheckStep(t, New(), sketch.Draw(40, drawn), aca.Answer{Options: []int{option}, Text: text}, want)
	}
	check(scrolled, 0, "", "Up")
	check(scrolled, 3, "", "Enter!")
	check(scrolled, 7, "", "Down")
	check(dialog(" Which?\n\n   c\n → d\n  (4/4)"), 7, "", "refused")
	check(field(""), 0, "main", "main")
	check(field("main"), 0, "main", "Enter!")
	check(field("theirs"), 0, "main", "refused")
	check(field(""), 0, "two\nlines", "refused")
}

func TestCompose(t *testing.T) {
	acatest.CheckCompose(t, New(), false, map[string][]string{
		"hello": {"hello"}, "/usr/bin is full": {"/usr/bin is full"}, `ends in \`: {`ends in \  `}, "see @x": {"see @x  "},
		"!ls": nil, " \n!ls": nil, "/quit": nil, " /model a/b": nil,
	})
	acatest.CheckCompose(t, New(), true, map[string][]string{"/new": {"/new"}, "!ls": {"!ls"}})
}
