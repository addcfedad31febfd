package sessions

import (
	"slices"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
)

// Pi draws its padding and a few typed spaces alike, so both must leave a message as it was sent.
func TestPiTakesAMessageBehindPaddingOrSpaces(t *testing.T) {
	for name, box := range map[string]struct {
		padding int
		typed   string
	}{"padding": {padding: 3}, "spaces": {typed: "   "}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := testrig.New(t)
			agent := s.StartCLI("pi", clis.Options{Settings: map[string]any{"editorPaddingX": box.padding}})
			agent.AwaitReady()
			agent.Type(box.typed + "x")
			agent.AwaitScreen("\n   x")
			agent.Press("Backspace")
			agent.Send("hello").AwaitReply()
			if got := s.Model.Texts(); !slices.Equal(got, []string{"hello"}) {
				t.Errorf("the model got %q", got)
			}
		})
	}
}
