package codex_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestACodexThatRejectsOurSettingStartsAndResumes(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	params := s.Setup("codex", clis.Options{})
	params.Command, params.Prompt = []string{filepath.Join(t.TempDir(), "codex")}, "first"
	s.WriteFile(params.Command[0], `#!/bin/sh
for arg; do [ "$arg" != -c ] || { echo "error: unexpected argument '-c' found"; exit 2; }; done
exec '`+testrig.Tool(t, "codex")+`' "$@"`)
	if err := os.Chmod(params.Command[0], 0o700); err != nil {
		t.Fatal(err)
	}
	agent := s.Start(params)
	s.AwaitPrompt("first")
	before := agent.Await("the turn's end", func(a rpc.Agent) bool { return a.Ready && a.Turn == rpc.TurnCompleted && a.Transcript != nil })
	agent.Do(rpc.MethodAgentStop)
	agent.AwaitHeld(rpc.HoldExited)
	agent.Resume()
	agent.Send("second").AwaitReply()
	if got := agent.Get().Transcript; got.SessionID != before.Transcript.SessionID || !slices.Equal(s.Model.Texts(), []string{"first", "second"}) {
		t.Errorf("%+v became %+v, and the model got %q", before.Transcript, got, s.Model.Texts())
	}
	if says := s.Run("explain", agent.Name); !strings.Contains(says, "started without -c") {
		t.Errorf("explain says:\n%s", says)
	}
}

// This version runs a ! even behind a space, and its footer cannot say so of a sign that is out of sight.
func TestAnOldCodexRunsNoHiddenShellLine(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	s.UseVersion("codex", "0.142.3")
	agent := s.StartCLI("codex", clis.Options{})
	for _, rest := range []string{"", " #" + strings.Repeat("long ", 300), strings.Repeat("\n# tall", 70)} {
		message := agent.Send("!touch ran" + rest)
		s.Eventually("the message's end", func() bool { return !message.Get().Status.Pending() })
		if got := message.Get(); got.Status != rpc.StatusFailed || !strings.Contains(got.Reason, "shell") {
			t.Fatalf("the message is %s: %s", got.Status, got.Reason)
		}
		agent.Do(rpc.MethodAgentContinue)
	}
	if got := agent.Send("plain").AwaitReply(); got.Reply != model.ReplyTo("plain") || s.Exists("ran") {
		t.Errorf("the reply is %q, and a command ran: %v", got.Reply, s.Exists("ran"))
	}
}

// This version writes its greeting over a box that fills the window, so no text may go in before that.
func TestATallFirstMessageToAnOldCodexInASmallWindow(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	s.UseVersion("codex", "0.142.3")
	params := s.Setup("codex", clis.Options{})
	params.Cols, params.Rows = 40, 24
	text := "first" + strings.Repeat("\ntall", 70)
	if got := s.Start(params).Send(text).AwaitReply(); got.Reply != model.ReplyTo(text) {
		t.Errorf("the reply is %q", got.Reply)
	}
}
