// Package hosts tests other machines, each of which is a second sandbox.
package hosts

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// configure gives a sandbox its hosts, and takes them away before the sandboxes are
// cleaned up, since a connection would start a stopped daemon again.
func configure(t *testing.T, s *testrig.Sandbox, config string) {
	path := s.AgentdHome + "/config.toml"
	s.WriteFile(path, config)
	t.Cleanup(func() {
		check(t, os.Remove(path))
		s.Run("list")
	})
}

func prefixTo(far *testrig.Sandbox, name string) string {
	command, _ := json.Marshal(append([]string{"env", "-i", "-C", far.Work}, far.Env.Pairs()...))
	return fmt.Sprintf("[hosts.%s]\ncommand = %s\n", name, command)
}

func awaitNames(s *testrig.Sandbox, want ...string) {
	s.Eventually(fmt.Sprint("the list to be ", want), func() bool {
		var agents []rpc.Agent
		s.RunJSON(&agents, "list")
		return slices.EqualFunc(agents, want, func(a rpc.Agent, name string) bool { return a.Name == name })
	})
}

func TestOverSSH(t *testing.T) {
	t.Parallel()
	far, near := testrig.New(t), testrig.New(t)
	sshd := serveSSH(t, far, "lab")
	near.Env["NEAR_SECRET"] = "leaked"
	configure(t, near, sshd.config)
	there := far.StartFakeWith(rpc.StartParams{Name: "api"}, fake.Faults{})
	awaitNames(near, "lab/api")
	here := near.Agent("lab/api")

	t.Run("send and answer", func(t *testing.T) {
		near := near.For(t)
		if reply := near.Run("send", "lab/api", "it's $(here)", "--reply"); reply != "You said: it's $(here)\n" {
			t.Errorf("the reply is %q", reply)
		}
		if log := near.Run("log", "lab/api", "--unseen"); !strings.HasSuffix(log, "> it's $(here)\n\nYou said: it's $(here)\n") {
			t.Errorf("the log is %q", log)
		}
		near.Run("send", "lab/api", "approve")
		near.Run("wait", "lab/api", "--for", "waiting")
		near.Run("answer", "lab/api", "yes")
		here.For(t).AwaitReady()
		if got := there.Answers(); !slices.Equal(got, []string{"Yes"}) {
			t.Errorf("the answers are %q", got)
		}
	})

	t.Run("start without our environment", func(t *testing.T) {
		near := near.For(t)
		near.Run("start", "--host", "lab", "--name", "env", "--cwd", "~/demo", "sh", "-c", `echo "[$NEAR_SECRET] in $PWD"; exec cat`)
		near.Agent("lab/env").AwaitScreen("[] in " + far.Work)
		near.Run("rm", "lab/env")
		near.Try("peek", "lab/x;touch owned")
		if far.Exists(far.Home + "/owned") {
			t.Error("a name ran as a command")
		}
	})

	t.Run("attach", func(t *testing.T) {
		near := near.For(t)
		attach := near.Command("attach", "lab/api")
		terminal, err := pty.StartWithSize(attach, &pty.Winsize{Cols: 90, Rows: 30})
		check(t, err)
		defer func() { _ = terminal.Close() }()
		for seen, buffer := "", make([]byte, 4096); !strings.Contains(seen, "Practice agent"); {
			n, err := terminal.Read(buffer)
			check(t, err)
			seen += string(buffer[:n])
		}
		go func() { _, _ = io.Copy(io.Discard, terminal) }()
		_, _ = terminal.WriteString("typed from afar\r")
		near.Eventually("the prompt", func() bool { return slices.Contains(there.Prompts(), "typed from afar") })
		_, _ = terminal.WriteString("\x1c")
		check(t, attach.Wait())
	})

	t.Run("a cut in a send", func(t *testing.T) {
		near := near.For(t)
		conn, sent := near.Connect(nil), make(chan error)
		var message rpc.Message
		sshd.muted.Store(true)
		go func() {
			sent <- conn.Call(t.Context(), rpc.MethodAgentSend, rpc.SendParams{Agent: "lab/api", Text: "once"}, &message)
		}()
		near.Eventually("the message to arrive unacknowledged", func() bool { return slices.Contains(there.Prompts(), "once") })
		sshd.down.Store(true)
		sshd.cut()
		sshd.muted.Store(false)
		here.For(t).Await("unknown", func(a rpc.Agent) bool { return a.Activity == rpc.ActivityUnknown && !a.Ready })
		near.Eventually("list to say why", func() bool { return strings.Contains(near.Try("list").Stderr, "lab cannot be reached") })
		sshd.down.Store(false)
		check(t, <-sent)
		here.For(t).AwaitReady()
		if got := there.Prompts(); slices.Index(got, "once") != len(got)-1 || !strings.HasPrefix(message.ID, "lab/") {
			t.Errorf("the agent got %q, and the sender %+v", got, message)
		}
	})
}

func TestMachinesThatListEachOtherBesideOneThatHangs(t *testing.T) {
	t.Parallel()
	one, two := testrig.New(t), testrig.New(t)
	one.StartFakeWith(rpc.StartParams{Name: "a"}, fake.Faults{})
	two.StartFakeWith(rpc.StartParams{Name: "b"}, fake.Faults{})
	configure(t, one, "[hosts.hung]\ncommand = [\"sh\", \"-c\", \"exec sleep 600\"]\n"+prefixTo(two, "two"))
	configure(t, two, prefixTo(one, "one"))
	awaitNames(one, "a", "two/b")
	awaitNames(two, "b", "one/a")

	// On one connection, a request to the hung host holds up no other.
	conn := one.Connect(nil)
	go func() {
		_ = conn.Call(t.Context(), rpc.MethodAgentSend, rpc.SendParams{Agent: "hung/x", Text: "x"}, nil)
	}()
	check(t, conn.Call(t.Context(), rpc.MethodAgentSend, rpc.SendParams{Agent: "two/b", Text: "hold gate"}, nil))
	one.Run("send", "two/b", "queued")
	var open rpc.MessageList
	one.Eventually("the other machine's queue", func() bool {
		one.MustCall(rpc.MethodMessageList, rpc.MessageListParams{Open: true}, &open)
		return len(open.Messages) == 1 && open.Messages[0].Text == "queued"
	})
	one.Run("cancel", open.Messages[0].ID)

	commit := exec.Command("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "-m", "first")
	commit.Dir, commit.Env = two.Work, two.Env.Pairs()
	check(t, commit.Run())
	failed := one.Try("start", "--host", "two", "--worktree", "fix", "--setup", "echo set$((1+1))up; seq 100000; false", "cat")
	if failed.Code == 0 || !strings.Contains(failed.Stderr, "set2up") {
		t.Errorf("the set-up's output did not come: %.200s", failed.Stderr)
	}

	two.Run("rename", "one/a", "renamed")
	awaitNames(one, "renamed", "two/b")
	awaitNames(two, "b", "one/renamed")
	one.Run("stop", "two/b")
	if got := one.Try("send", "two/b", "late"); got.Code != 5 || !strings.Contains(got.Stderr, "on two: b has exited") ||
		!strings.Contains(got.Stderr, "agentd resume two/b") {
		t.Errorf("a host's refusal gave %+v", got)
	}
	for _, name := range []string{"two/one/renamed", "nowhere/a"} {
		if got := one.Try("get", name); got.Code != 4 {
			t.Errorf("get %s gave %+v", name, got)
		}
	}
}
