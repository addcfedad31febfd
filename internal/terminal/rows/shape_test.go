package rows_test

import (
	"strings"
	"testing"

	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

func TestADialogIsKnownByItsShape(t *testing.T) {
	const blue, plain = "\x1b[34m", "\x1b[m"
	for name, c := range map[string]struct{ screen, want string }{
		"numbered": {"old reply\n────────\n $ make deploy\n\n Go ahead?\n ➤ 1. Sure\n   2. Sure, and keep\n      doing so\n   3. Nope\n\n return accepts",
			"Go ahead?|$ make deploy|*Sure|Sure, and keep doing so|Nope"},
		"framed, with radio buttons": {"╭─────────────╮\n│ Which?      │\n│ ○ 1) Tea    │\n│ ● 2) Coffee │\n╰─────────────╯", "Which?||Tea|*Coffee"},
		"without numbers":            {"Update now?\n\n  Later\n" + blue + "→ Now" + plain + "\n\nenter picks", "Update now?||Later|*Now"},
		"a reply's list":             {"Steps:\n  1. Build\n  2. Test", ""},
		"completions":                {blue + "❯ /exit" + plain + "\n  /context", ""},
		"a quoted list":              {"> 1. Build\n> 2. Test", ""},
		"a list with a gap":          {"❯ 1. Build\n  3. Test", ""},
		"a prompt of two rows":       {blue + "❯ fix the tests\n  and the docs" + plain, ""},
		"a dialog far up":            {"❯ 1. Yes\n  2. No\n" + strings.Repeat("later output\n", 15), ""},
		"nothing":                    {"", ""},
	} {
		term := screen.New(40, 24)
		term.Write([]byte(strings.ReplaceAll(c.screen, "\n", "\r\n")))
		var parts []string
		if question, ok := rows.ReadShape(term.Snapshot()); ok {
			parts = []string{question.Text, question.Detail}
			for _, option := range question.Options {
				if option.Selected {
					option.Label = "*" + option.Label
				}
				parts = append(parts, option.Label)
			}
		}
		if got := strings.Join(parts, "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
