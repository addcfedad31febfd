package display

import (
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"agentd/rpc"
)

func TestMarkdown(t *testing.T) {
	style := Style{Colors: true, Width: 24}
	for text, want := range map[string]string{
		"## A *new* `x`": "A new x",
		"- one two three four five six\n  1. seven": "• one two three four\n  five six\n  1. seven",
		"> **a** ~~b~~ [c](d)":                      "│ a b c (d)",
		"```go\n# **a**\n```\nb":                    "  go\n  # **a**\nb",
		"````\n```\nopen":                           "  ```\n  open",
		"| a | 語語 |\n|---|--:|\n| `b\\|c` | d |":    "a   │ 語語\nb|c │ d",
		"| a very long heading | and more |\n|-|-|": "| a very long heading | and more |\n|-|-|",
		"2*3*4 a_b_c <T> f[i](x)":                   "2*3*4 a_b_c <T> f[i](x)",
		"*.go, **/x/** * a *":                       "*.go, **/x/** * a *",
		"\x1b]0;title\a":                            "␛]0;title␇",
	} {
		if got := ansi.Strip(style.Markdown(text)); got != want+"\n" {
			t.Errorf("%q is drawn as %q, want %q", text, got, want)
		}
	}
	if got := style.Markdown("**a `b`**"); got != "\x1b[1ma\x1b[0m \x1b[1;36mb\x1b[0m\n" {
		t.Errorf("bold code is drawn as %q", got)
	}
	if got := (Style{}).Markdown("# **a**"); got != "# **a**\n" {
		t.Errorf("a pipe gets %q", got)
	}
}

// FuzzMarkdown checks that no letter is lost, and that only colours reach the terminal.
func FuzzMarkdown(f *testing.F) {
	f.Add("# a\n- **b** `c` [d](e)\n```f\ng\n```\n|h|i|\n|-|-|\n|j|\n|\n\x1b[2J", uint8(20))
	f.Fuzz(func(t *testing.T, text string, width uint8) {
		drawn := Style{Colors: true, Width: int(width)}.Markdown(text)
		plain := ansi.Strip(drawn)
		letters := func(s string) string {
			return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) }), "")
		}
		if letters(plain) != letters(Text(text)) || plain != Text(plain) || strings.Count(drawn, "\x1b") != 2*strings.Count(drawn, "\x1b[0m") {
			t.Fatalf("%q is drawn as %q", text, drawn)
		}
	})
}

func TestEntriesThatComeAgainAreDrawnOnce(t *testing.T) {
	c := Conversation{Live: true}
	var got string
	for _, e := range []rpc.LogEntry{
		{ID: "0", Turn: 2, Opens: true, Role: rpc.RoleUser, Text: "a\nb"},
		{ID: "1", Role: rpc.RoleAgent, Text: "c", Pending: true},
		{ID: "1", Role: rpc.RoleAgent, Text: "c d"},
		{ID: "2", Role: rpc.RoleTool, Tool: "sh", Text: "one", Pending: true},
		{ID: "3", Role: rpc.RoleTool, Tool: "sh", Text: "two", Pending: true},
		{ID: "3", Role: rpc.RoleTool, Tool: "sh", Text: "two", Result: "2"},
		{ID: "2", Role: rpc.RoleTool, Tool: "sh", Text: "one", Failed: true},
		{ID: "4", Role: rpc.RoleNote, Text: "Failed", Pending: true},
		{ID: "4", Role: rpc.RoleNote, Text: "Failed"},
	} {
		got += c.Add(e)
	}
	if want := "── Turn 2 ──\n> a\n> b\n\nc d\n\n● sh one\n● sh two\n  │ 2\n● sh one\n  ✗ failed\n\n[Failed]\n"; got != want {
		t.Errorf("the conversation is drawn as\n%s", got)
	}
}
