package opencode

import (
	"fmt"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/aca/internal/sketch"
	"agentd/rpc"
)

func TestRecordings(t *testing.T) { acatest.CheckRecordings(t, New()) }

const (
	started = "\x1b[?1049h{paste}"
	caption = "{green}Build{/} {grey}·{/} \x1b[37mBig Model 2{/} {grey}Acme{/}"
)

// barred draws a panel that leaves so many rows below it.
func barred(inside string, below int) string {
	lines := strings.Split("\n"+inside, "\n")
	return started + fmt.Sprintf("\x1b[%dH", 25-below-len(lines)) + "  ┃  " + strings.Join(lines, "\n  ┃  ")
}

func box(text, caption, status string) string {
	return barred(text+"\n\n"+caption, 3) + "\n  ╹" + strings.Repeat("▀", 45) + "\n   " + status
}

// transparent draws a box that has no edge.
func transparent(text, status string) string {
	return barred(text+"\n\n"+caption, 3) + "\n\n   " + status
}

func lit(text string) string { return "{shade}" + text + "\x1b[49m" }

func page(body string) string {
	return barred(lit(" One ")+"  Confirm\n\n"+body+"\n\n⇆ tab  ↑↓ select  esc dismiss\n", 1)
}

var (
	approval = barred("△ Permission required\n  # Shell command\n\n$ rm -r a\n\n Allow once  "+lit(" Allow always ")+"  Reject\n\n⇆ select\n", 1)
	ticks    = page("Which? (select all that apply)\n\n" + lit("1.") + " [✓] Lint\n2. [ ] Tests\n3. [ ] Type your own answer")
)

// permissionV2 has the button with that label selected.
func permissionV2(body, label string) string {
	buttons := strings.Replace(" Allow once   Always allow   Reject ", " "+label+" ", lit(" "+label+" "), 1)
	return barred("△ Permission required\n\n"+body+"\n\n\n"+buttons+"\n", 1)
}

func typing(text string) string {
	return page("Which?\n\n1. Red\n" + lit("2.") + " Type your own answer\n   " + text)
}

var screens = []sketch.Case{
	{
		Name: "a question taller than the screen", Cols: 50, Sketch: barred("Which?\n\n"+lit("1.")+" Red\n2. Blue", 0),
		Want: `waiting choice "Which?" "" [>Red] [Blue]`,
	},
	{Name: "a list with no selection", Cols: 50, Sketch: barred("Which?\n\n1. Red\n2. Blue", 0), Want: "unknown unknown"},
	{Name: "the placeholder", Cols: 50, Sketch: box(`{cursor}{grey}Ask anything… "Fix it"{/}`, caption, ""), Want: "idle ready"},
	{
		Name: "the placeholder, typed", Cols: 50, Sketch: box("{cursor}\x1b[37mAsk anything… \"Fix it\"{/}", caption, ""),
		Want: `idle draft "Ask anything… \"Fix it\""`,
	},
	{Name: "the cursor on a paste", Cols: 50, Sketch: box("{cursor}"+lit("[Pasted ~3 lines]"), caption, ""), Want: `idle draft "[Pasted ~3 lines]"`},
	{Name: "a picker in the box's middle", Cols: 50, Sketch: box("  "+lit("{cursor}Search\x1b[B\x1b[6D      ")+"\x1b[A", caption, ""), Want: "unknown unknown"},
	{Name: "a draft of spaces", Cols: 50, Sketch: box("  {cursor}", caption, ""), Want: `idle draft ""`},
	{Name: "before the agents are loaded", Cols: 50, Sketch: box("{cursor}", "", ""), Want: "unknown starting"},
	{Name: "a turn without animations", Cols: 50, Sketch: box("{cursor}", caption, "[⋯] esc interrupt"), Want: "working turn"},
	{Name: "a picker without a text field", Cols: 50, Sketch: box("", caption, ""), Want: "unknown unknown"},
	{Name: "after exit", Cols: 50, Sketch: box("{cursor}", caption, "") + "\x1b[?2004l", Want: "unknown unknown"},
	{Name: "a picker over an approval", Cols: 50, Sketch: approval + "\x1b[3;9HSearch {cursor}", Want: "unknown unknown"},
	{
		Name: "an approval", Cols: 50, Sketch: approval,
		Want: `waiting approval "Permission required: Shell command" "rm -r a" [Allow once]once [>Allow always]session [!Reject]`,
	},
	{
		Name: "an approval before its command is drawn", Cols: 50, Sketch: strings.Replace(approval, "$ rm -r a", "", 1),
		Want: "working turn",
	},
	{Name: "a transparent box", Cols: 50, Sketch: transparent("{cursor}", "~/demo"), Want: "idle ready"},
	{Name: "a turn under a transparent box", Cols: 50, Sketch: transparent("{cursor}", "■⬝⬝⬝"), Want: "working turn"},
	{Name: "a past prompt at the foot", Cols: 50, Sketch: barred("{cursor}\n\nhello\n", 3), Want: "unknown unknown"},
	{Name: "another progress bar", Cols: 50, Sketch: box("{cursor}", caption, "▰▰▱▱ esc stop"), Want: "working turn"},
	{Name: "another placeholder", Cols: 50, Sketch: box("{cursor}{grey}What next?{/}", caption, ""), Want: "idle ready"},
	{
		Name: "a narrow box of OpenCode 2", Cols: 50, Sketch: strings.ReplaceAll(box("{cursor}", "big", "~/demo"), "┃  ", "┃ "),
		Want: "idle ready",
	},
	{
		Name: "buttons that no rule knows", Cols: 50, Sketch: barred("Share this?\n\nThe whole session\n\n"+lit(" Yes ")+"  Not now\n", 1),
		Want: `waiting other "Share this?" "The whole session" [>Yes] [Not now]`,
	},
	{
		Name: "an approval of OpenCode 2", Cols: 50, Sketch: permissionV2("$ rm a", "Reject"),
		Want: `waiting approval "Permission required: Shell command" "rm a" [Allow once]once [Always allow]always [>!Reject]`,
	},
	{
		Name: "what it would always allow", Cols: 50, Sketch: permissionV2("- rm *", "Always allow"),
		Want: `waiting approval "Always allow" "- rm *" [>Always allow]always [!Cancel]`,
	},
	{Name: "a checkbox list", Cols: 50, Sketch: ticks, Want: `waiting multi "Which?" "" [>+Lint] [Tests] [_Type your own answer]`},
	{
		Name: "a wrapped label", Cols: 40, Sketch: page("Which?\n\n" + lit("1.") + " A rather long label that\n   has to wrap\n   {grey}About it{/}"),
		Want: `waiting choice "Which?" "" [>A rather long label that has to wrap]`,
	},
	{
		Name: "a subagent's refusal", Cols: 50, Sketch: barred("△ Reject permission\n\nSay why\n\n{cursor}\n\nenter confirm  esc cancel\n", 1),
		Want: `waiting other "Say why" "" [>!Reject]`,
	},
}

func TestScreens(t *testing.T) { sketch.Check(t, New(), screens) }

func FuzzScreen(f *testing.F) { sketch.Fuzz(f, New(), screens) }

func TestTheTurnGoesOnUnderADialog(t *testing.T) {
	for _, dialog := range []string{approval, ticks} {
		if r := read(sketch.Draw(50, dialog)); r.Question == nil || !r.Turn {
			t.Errorf("got %+v", r)
		}
	}
}

func TestModelLeavesTheProviderOut(t *testing.T) {
	if got := read(sketch.Draw(50, box("{cursor}", caption, ""))).Model; got != "Big Model 2" {
		t.Errorf("got %q", got)
	}
}

func TestAnswer(t *testing.T) {
	check := func(screen, text, want string, options ...int) {
		t.Helper()
		acatest.CheckStep(t, New(), sketch.Draw(50, screen), aca.Answer{Options: options, Text: text}, want)
	}
	check(approval, "", "Left", 0)
	check(approval, "", "Enter!", 1)
	check(approval, "", "Right", 2)
	check(permissionV2("$ rm a", "Allow once"), "", "Left", 2)
	check(permissionV2("$ rm a", "Reject"), "", "Right", 0)
	check(permissionV2("$ rm a", "Allow once"), "", "Right!", 1)
	check(permissionV2("- rm *", "Always allow"), "", "Enter!", 0)
	check(permissionV2("- rm *", "Always allow"), "", "Left!", 1)
	check(ticks, "", "Tab!", 0)
	check(ticks, "", "Enter", 1)
	check(ticks, "", "Down", 0, 1)
	check(typing("{cursor}Type your own answer"), "green", "green", 1)
	check(typing("green{cursor}"), "green", "Enter!", 1)
	check(typing("theirs{cursor}"), "", "refused", 0)
}

func TestCompose(t *testing.T) {
	acatest.CheckCompose(t, New(), false, map[string][]string{
		"!do not run this": {"!do not run this"}, "shot.png": {"s", "hot.png"}, "tell me about this @x": {"tell me about this @x  "},
		"/init": {" /", "init"}, "exit": nil, " :q\n": nil,
	})
	acatest.CheckCompose(t, New(), true, map[string][]string{"/new": {"/new"}, "!ls": nil})
}

func TestLaunch(t *testing.T) {
	first := strings.Fields("-c project --prompt hello -m big")
	acatest.CheckLaunch(t, New(), aca.Launch{Args: first}, strings.Join(first, " "))
	acatest.CheckLaunch(t, New(), aca.Launch{Args: []string{"-s", "ses_1"}}, "-s ID")
	acatest.CheckLaunch(t, New(), aca.Launch{Args: first, Resume: &rpc.Transcript{SessionID: "ses_1"}}, "project -m big --session ID")
}
