package claude_test

import (
	"path/filepath"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
)

func TestAMessageGoesInWithTheUsersOwnKey(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	s.WriteFile(filepath.Join(s.Home, ".claude", "keybindings.json"),
		`{"bindings": [{"context": "Chat", "bindings": {"enter": "chat:newline", "ctrl+s": "chat:submit"}}]}`)
	if got := s.StartCLI("claude", clis.Options{}).Send("hello").AwaitReply(); got.Reply != "Reply to: hello" {
		s.Fatalf("got %+v", got)
	}
}
