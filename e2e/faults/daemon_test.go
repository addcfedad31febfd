package faults

import (
	"bufio"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestAgentsStartAfterTheBinaryIsDeleted(t *testing.T) {
	s, _ := started(t, fake.Faults{})
	aside := filepath.Join(s.Root, "aside")
	must(t, os.Rename(s.Binary, aside))
	defer func() { must(t, os.Rename(aside, s.Binary)) }()
	s.StartFake(fake.Faults{}).Send("hello").AwaitReply()
}

func TestNoMessageIsAcceptedIntoAStoreThatHasGone(t *testing.T) {
	for name, harm := range map[string]func(path string) error{
		"deleted":         os.Remove,
		"without its log": func(path string) error { return os.Remove(path + "-wal") },
		"emptied":         func(path string) error { return os.Truncate(path, 0) },
		"overwritten":     func(path string) error { return os.WriteFile(path, []byte(strings.Repeat("junk", 4096)), 0o600) },
	} {
		t.Run(name, func(t *testing.T) {
			s, agent := started(t, fake.Faults{})
			must(t, harm(pathsOf(s).Store))
			if out := s.Try("send", agent.Name, "refused"); out.Code != 1 || !strings.Contains(out.Stderr, "agentd daemon restart") {
				t.Errorf("send: %+v", out)
			}
			if problems := s.Daemon().Problems; len(problems) != 1 || !strings.Contains(problems[0], pathsOf(s).Store) {
				t.Errorf("the problems are %q", problems)
			}
			s.RestartDaemon()
			agent.Send("accepted")
			agent.WantPrompts("accepted")
		})
	}
}

func TestAFrozenDaemonIsNamedAndCanBeRestarted(t *testing.T) {
	s, agent := started(t, fake.Faults{})
	frozen := s.Daemon().PID
	s.Freeze(frozen)
	wantNamedAndReplaced(t, s, frozen)
	agent.Send("hello").AwaitReply()
}

// wantNamedAndReplaced checks what a person can learn and do when the daemon does not answer.
func wantNamedAndReplaced(t *testing.T, s *testrig.Sandbox, pid int) {
	t.Helper()
	list := s.Command("list")
	stderr, err := list.StderrPipe()
	must(t, err)
	must(t, list.Start())
	defer func() { _, _ = list.Process.Kill(), list.Wait() }()
	if said, _ := bufio.NewReader(stderr).ReadString('\n'); !strings.Contains(said, "waiting for the daemon (pid ") {
		t.Errorf("list said %q", said)
	}
	if s.RestartDaemon(); testrig.Alive(pid) {
		t.Error("the old daemon is still there")
	}
}

func TestStopEndsAProgramThatOutlivedItsHolder(t *testing.T) {
	for _, command := range []string{"stop", "rm"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			s := sandbox(t)
			agent := s.Start(rpc.StartParams{Command: []string{"sh", "-c", `trap '' HUP; echo deaf; while :; do sleep 1; done`}})
			agent.AwaitScreen("deaf")
			pid := agent.Get().PID
			s.Signal(holderOf(t, &testrig.Fake{Agent: agent}), syscall.SIGKILL)
			agent.AwaitHeld(rpc.HoldExited)
			if s.Run(command, agent.Name); testrig.Alive(pid) {
				t.Error("the program still runs")
			}
		})
	}
}
