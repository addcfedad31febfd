package codex

import (
	"testing"

	"agentd/aca"
)

func TestALeadingSpaceIsNotTrustedToStopAShellLine(t *testing.T) {
	const draft = "\n<b>›</>  !touch x <c>\n\n"
	for footer, want := range map[string]aca.Mode{
		statusRow: aca.ModePrompt,
		// As 0.164.0 draws it.
		statusRow + "      Shell mode    ⚠ 2 warnings": aca.ModeShell,
		"": aca.ModeShell,
	} {
		if got := drawn(draft + footer).Mode; got != want {
			t.Errorf("over %q: got %q, want %q", footer, got, want)
		}
	}
}
