package shipping

import (
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

// startService runs the command of a service file, and waits until that process is the daemon.
func startService(t *testing.T, s *testrig.Sandbox, file string) *exec.Cmd {
	t.Helper()
	words := regexp.MustCompile(`/bin/agentd"? ([^<\n]+)`).FindStringSubmatch(read(t, repository, "packaging", file))[1]
	service := s.Command(strings.Fields(words)...)
	if err := service.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = service.Process.Kill(), service.Wait() })
	s.Eventually("the service to be the daemon", func() bool {
		// As an editor does, this starts a daemon whenever it finds none.
		var status rpc.DaemonStatus
		return s.Call(rpc.MethodDaemonStatus, nil, &status) == nil && status.PID == service.Process.Pid
	})
	return service
}

func TestServiceTakesOverAndAgentsOutliveIt(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent := s.StartFake(fake.Faults{})
	agent.Send("hold gate").AwaitDelivered()
	held, pid := agent.Send("held"), agent.Get().PID

	first := startService(t, s, "agentd.service")
	later := s.StartFake(fake.Faults{})
	if err := first.Process.Signal(syscall.SIGTERM); err != nil || first.Wait() != nil {
		t.Fatalf("stopping the service: %v, %v", err, first.ProcessState)
	}
	second := startService(t, s, "agentd.service")
	startService(t, s, "local.agentd.plist")
	if err := second.Wait(); err != nil {
		t.Errorf("the replaced service ended with %v", err)
	}

	s.Release("gate")
	held.AwaitReply()
	later.Send("hello").AwaitReply()
	if got := agent.Prompts(); len(got) != 2 || agent.Get().PID != pid {
		t.Errorf("the agent got %q, and its pid went from %d to %d", got, pid, agent.Get().PID)
	}
}
