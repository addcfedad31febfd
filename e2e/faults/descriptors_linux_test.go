package faults

import (
	"testing"

	"golang.org/x/sys/unix"

	"agentd/internal/testrig/fake"
)

func TestADaemonOutOfDescriptorsIsNamedAndCanBeRestarted(t *testing.T) {
	s, agent := started(t, fake.Faults{})
	pid := s.Daemon().PID
	must(t, unix.Prlimit(pid, unix.RLIMIT_NOFILE, &unix.Rlimit{Cur: 3, Max: 3}, nil))
	wantNamedAndReplaced(t, s, pid)
	agent.Send("hello").AwaitReply()
}
