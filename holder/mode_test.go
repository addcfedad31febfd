package holder

import (
	"testing"

	"agentd/aca"
	"agentd/internal/state"
)

func TestASignOutOfSightIsNotTakenForAPrompt(t *testing.T) {
	tail := aca.Reading{Screen: state.Screen{Box: state.BoxDraft}, Text: "the end", Clipped: true, MayRun: "!"}
	for text, want := range map[string]aca.Mode{" !ls\nthe end": aca.ModeShell, "ls!\nthe end": aca.ModePrompt} {
		d := delivery{holder: &holder{watch: &watch{reading: tail}}, text: pasted{squeezed: aca.Squeeze(text)}}
		if got := d.takenAs(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
