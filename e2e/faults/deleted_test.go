package faults

import (
	"os"
	"path/filepath"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestOneDaemonGoesOnWhateverIsDeletedFromTheRunFolder(t *testing.T) {
	for _, pattern := range []string{"run", "run/*", "run/daemon.*", "run/daemon.sock", "run/a-*"} {
		t.Run(pattern, func(t *testing.T) {
			s, agent := started(t, fake.Faults{})
			agent.Send("hold gate").AwaitDelivered()
			agent.Send("queued")
			first := s.Daemon().PID
			paths, _ := filepath.Glob(filepath.Join(pathsOf(s).State, pattern))
			for _, path := range paths {
				must(t, os.RemoveAll(path))
			}
			if next := s.Daemon().PID; next != first {
				t.Fatalf("daemon %d has started beside daemon %d", next, first)
			}
			s.Eventually("the terminal's socket", func() bool { return s.Try("peek", agent.Name).Code == 0 })
			s.Release("gate")
			agent.WantPrompts("hold gate", "queued")
		})
	}
}

func TestAnAgentIsFoundAgainAfterItsSocketsWereDeletedWithNoDaemon(t *testing.T) {
	s, agent := started(t, fake.Faults{})
	agent.Send("hold gate").AwaitDelivered()
	agent.Send("queued")
	s.KillDaemon()
	must(t, os.RemoveAll(pathsOf(s).Run))
	if got := agent.Get(); got.Process == rpc.ProcessExited {
		t.Fatalf("an agent that still runs is listed as %+v", got)
	}
	s.Release("gate")
	agent.WantPrompts("hold gate", "queued")
}

func TestADaemonWhoseFolderIsDeletedEnds(t *testing.T) {
	t.Parallel()
	s := sandbox(t)
	first := s.Daemon().PID
	must(t, os.RemoveAll(pathsOf(s).State))
	s.Eventually("the daemon to end", func() bool { return !testrig.Alive(first) })
}
