// Package observed_test checks sessions that were started outside agentd, from their files to the command line.
package observed_test

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/claudelog"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// expectList checks the directories of the agents that list prints.
func expectList(s *testrig.Sandbox, want string, flags ...string) {
	var agents []rpc.Agent
	s.RunJSON(&agents, append([]string{"list"}, flags...)...)
	var got []string
	for _, agent := range agents {
		got = append(got, filepath.Base(agent.Cwd))
	}
	if slices.Sort(got); strings.Join(got, " ") != want {
		s.Fatalf("list %v gave %q, want %q", flags, got, want)
	}
}

func TestWindowAndFilters(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	old := claudelog.New(t, s.Home, 1, "/old", 2*time.Hour)
	old.Write(old.Prompt("Hello.") + old.Finish("From long ago."))
	idle := claudelog.New(t, s.Home, 2, "/idle é", 10*time.Minute)
	idle.Write(idle.Prompt("Hello.") + "{corrupt\r\n" + idle.Finish("Hi."))
	reads := claudelog.New(t, s.Home, 3, "/reads", 0)
	reads.Write(reads.Prompt("Read.") + reads.Call("Read"))
	asks := claudelog.New(t, s.Home, 4, "/asks", 0)
	asks.Write(asks.Prompt("Ask.") + asks.Call("AskUserQuestion"))
	sub := claudelog.New(t, s.Home, 5, "/worktree", 0)
	sub.Path, sub.Sidechain = strings.TrimSuffix(old.Path, ".jsonl")+"/subagents/agent-1.jsonl", true
	sub.Write(sub.Prompt("Help."))

	expectList(s, "asks idle é reads")
	expectList(s, "asks reads", "--window", "5m")
	expectList(s, "asks idle é old reads", "--window", "3h")
	expectList(s, "asks idle é old old reads", "--all")
	for filter, want := range map[string]string{"active": "asks reads", "waiting": "asks", "reading": "reads", "idle": "idle é", "done": ""} {
		expectList(s, want, "--filter", filter)
	}
	if got := s.Run("reply", old.ID); strings.TrimSpace(got) != "From long ago." {
		t.Errorf("reply = %q", got)
	}
	for _, args := range [][]string{{"wait", idle.ID}, {"answer", asks.ID, "1"}} {
		if out := s.Try(args...); out.Code != 5 || !strings.Contains(out.Stderr, "outside agentd") {
			t.Errorf("%v gave %+v", args, out)
		}
	}
}

func TestConfigSetsTheWindowAndTheFilter(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	s.WriteFile(filepath.Join(s.AgentdHome, "config.toml"), "window_minutes = 5\ndefault_filter = \"idle\"\n")
	for i, age := range []time.Duration{time.Minute, 10 * time.Minute} {
		done := claudelog.New(t, s.Home, i, fmt.Sprint("/done", i), age)
		done.Write(done.Prompt("Hello.") + done.Finish("Hi."))
	}
	busy := claudelog.New(t, s.Home, 2, "/busy", 0)
	busy.Write(busy.Prompt("Hello."))
	expectList(s, "done0")
	expectList(s, "busy done0", "--filter", "all")
}

func TestSubscriberFollowsASessionToItsEnd(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	var latest atomic.Pointer[rpc.Agent]
	conn := s.Connect(func(_ context.Context, req *rpc.Request) (any, error) {
		var change struct{ Agent rpc.Agent }
		if req.Method == "agent/didChange" && req.Decode(&change) == nil {
			latest.Store(&change.Agent)
		}
		return nil, nil
	})
	if err := conn.Call(t.Context(), rpc.MethodAgentSubscribe, nil, nil); err != nil {
		t.Fatal(err)
	}
	await := func(what string, holds func(*rpc.Agent) bool) rpc.Agent {
		s.Eventually(what, func() bool { a := latest.Load(); return a != nil && holds(a) })
		return *latest.Load()
	}

	outside := claudelog.New(t, s.Home, 1, s.Work, 0)
	cli := exec.Command("sleep", "600")
	if err := cli.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cli.Process.Kill(), cli.Wait() }()
	pid := cli.Process.Pid
	s.WriteFile(fmt.Sprintf("%s/.claude/sessions/%d.json", s.Home, pid), fmt.Sprintf(`{"pid":%d,"sessionId":%q}`, pid, outside.ID))
	outside.Write(outside.Prompt("Test it.") + outside.Call("Bash"))
	agent := await("a running command", func(a *rpc.Agent) bool { return a.Doing == rpc.DoingRunning && a.PID == pid })
	if agent.Managed || agent.Ready || agent.Model != "claude-test" || agent.Project != s.Work || agent.Context.Used != 1000 {
		t.Errorf("agent = %+v", agent)
	}
	for _, args := range [][]string{{"send", agent.Name, "hello"}, {"resume", agent.Name}} {
		if out := s.Try(args...); out.Code != 5 {
			t.Errorf("%v: %+v, want a refusal", args, out)
		}
	}

	outside.Write(outside.Result("ok") + outside.Finish("All pass."))
	await("the turn's end", func(a *rpc.Agent) bool { return a.Unseen && a.Turn == rpc.TurnCompleted })
	expectList(s, filepath.Base(s.Work), "--filter", "done")
	s.Agent(agent.ID).Do(rpc.MethodAgentMarkSeen)
	await("it to be seen", func(a *rpc.Agent) bool { return !a.Unseen })
	if err := cli.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	await("the exit", func(a *rpc.Agent) bool { return a.Process == rpc.ProcessExited })
}

func TestManagedSessionIsNeverListedTwice(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent := s.StartFake(fake.Faults{})
	agent.Send("hello").AwaitReply()
	expectList(s, filepath.Base(s.Work), "--all")
	s.KillDaemon()
	expectList(s, filepath.Base(s.Work), "--all")
	s.Run("stop", agent.Name)
	expectList(s, filepath.Base(s.Work), "--all")
	s.Run("rm", agent.Name)
	expectList(s, "")
}

func TestAClientsOwnFoldersAreSearchedToo(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	session := claudelog.New(t, s.Work, 1, "/moved", 0)
	session.Write(session.Prompt("Hello.") + session.Finish("Hi."))
	expectList(s, "")
	s.Env["CLAUDE_CONFIG_DIR"] = s.Path(".claude")
	expectList(s, "moved")
}
