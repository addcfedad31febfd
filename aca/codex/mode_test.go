package codex

import (
	"testing"

	"agentd/aca"
)

func TestALeadingSpaceIsNotTrustedToStopAShellLine(t *testing.T) {
	const idle, draft = "\x1b]7501;state=idle\x1b\\", "history\n\n<b>›</>  !touch x <c>\n\n"
	for _, c := range []struct {
		name, screen string
		prompt       bool
	}{
		{"a whole footer that does not object", idle + draft + statusRow, true},
		{"a footer that does", idle + draft + statusRow + "      Shell mode    ⚠ 2 warnings", false},
		{"no footer", idle + draft, false},
		{"a footer that may be cut", idle + "\n<b>›</> 44\n  45<c>\n\n" + statusRow, false},
		{"a version whose footer never objects", draft + "  <f>100% context left", false},
	} {
		if r := drawn(c.screen); (r.Mode == aca.ModePrompt && r.MayRun == "") != c.prompt {
			t.Errorf("%s: the mode is %q, and %q may run", c.name, r.Mode, r.MayRun)
		}
	}
}
