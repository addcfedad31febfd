package programs

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/system/script"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func awaitKind(agent *testrig.Agent, kind string) rpc.Agent {
	return agent.Await("a ready "+kind, func(now rpc.Agent) bool { return now.Kind == kind && now.Ready })
}

func TestAShellAndTheCLIsInsideIt(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	claude, codex := s.Setup("claude", clis.Options{}), s.Setup("codex", clis.Options{})
	agent := s.Start(rpc.StartParams{Command: []string{"bash", "--norc"}})
	refusesSends := func() {
		t.Helper()
		if now := agent.AwaitHeld(rpc.HoldShell); now.Process != rpc.ProcessShell || now.Ready || now.Context != nil {
			s.Fatalf("at the prompt: %+v", now)
		}
		if out := s.Try("send", agent.Name, "touch refused"); out.Code != 5 || !strings.Contains(out.Stderr, "shell") {
			s.Fatalf("a send to a shell gave %+v", out)
		}
	}
	refusesSends()

	agent.Type(script.Quote(claude.Command), "Enter")
	awaitKind(agent, "claude")
	if reply := agent.Send("hello").AwaitReply(); reply.Reply != "Reply to: hello" {
		s.Fatalf("got %+v", reply)
	}
	agent.Type("/exit")
	agent.AwaitHeld(rpc.HoldDraft)
	left := agent.Send("touch leaked")
	left.AwaitHeld(rpc.HoldDraft)
	agent.Press("Enter")
	refusesSends()

	agent.Type(script.Quote(codex.Command), "Enter")
	running := awaitKind(agent, "codex")
	agent.Send("again").AwaitReply()
	if got := left.Get(); got.Status != rpc.StatusFailed {
		s.Fatalf("the first CLI's message is %+v", got)
	}

	// A CLI that is killed leaves its box on the screen.
	s.Signal(running.PID, syscall.SIGTERM)
	refusesSends()
	if texts := s.Model.Texts(); !slices.Equal(texts, []string{"hello", "again"}) || s.Exists("leaked") || s.Exists("refused") {
		s.Fatalf("the model got %q, or the shell ran a message", texts)
	}
}

func TestACLIBehindNpx(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	params := s.Setup("codex", clis.Options{})
	node, _ := filepath.EvalSymlinks(testrig.Tool(t, "node"))
	s.WriteFile("package.json", "{}")
	s.WriteFile("node_modules/.bin/.keep", "")
	if err := os.Symlink(testrig.Tool(t, "codex"), s.Path("node_modules/.bin/codex")); err != nil {
		t.Fatal(err)
	}
	params.Command = append([]string{filepath.Join(filepath.Dir(node), "npx"), "--offline"}, params.Command...)
	agent := s.Start(params)
	awaitKind(agent, "codex")
	if reply := agent.Send("hello").AwaitReply(); reply.Reply != "Reply to: hello" {
		s.Fatalf("got %+v", reply)
	}
}
