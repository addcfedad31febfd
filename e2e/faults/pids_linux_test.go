package faults

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"testing"

	"agentd/internal/system/proc"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestAStrangerWithAReusedPidIsLeftAlone(t *testing.T) {
	if !namespaced(t) {
		return
	}
	s := sandbox(t)
	agents := startFakes(s, 2, fake.Faults{})
	crashed, quit := agents[0], agents[1]
	pids := []int{s.Daemon().PID, holderOf(t, crashed), crashed.Get().PID, quit.Get().PID}

	// One holder lingers after its agent's end, as the other is killed with the daemon.
	lingering := holderOf(t, quit)
	quit.Press("C-d")
	quit.AwaitHeld(rpc.HoldExited)
	thaw := s.Freeze(lingering)
	s.KillDaemon()
	kill(t, s, pids[1])
	for _, pid := range pids {
		startStranger(t, s, pid)
	}
	thaw()

	for _, agent := range agents {
		agent.AwaitHeld(rpc.HoldExited)
		agent.Do(rpc.MethodAgentStop)
		agent.Resume()
		agent.Send("hello").AwaitReply()
		agent.Do(rpc.MethodAgentRemove)
	}
	s.Run("daemon", "stop")
	for _, pid := range pids {
		if !testrig.Alive(pid) {
			t.Errorf("the stranger with pid %d was ended", pid)
		}
	}
}

// startStranger starts a session leader with that pid, once the pid is free.
func startStranger(t *testing.T, s *testrig.Sandbox, pid int) {
	t.Helper()
	s.Eventually("a process to get an old pid", func() bool {
		if _, err := proc.Stat(pid); err == nil {
			return false
		}
		must(t, os.WriteFile("/proc/sys/kernel/ns_last_pid", []byte(strconv.Itoa(pid-1)), 0))
		stranger := exec.Command("sleep", "1000")
		stranger.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		must(t, stranger.Start())
		t.Cleanup(func() { _, _ = stranger.Process.Kill(), stranger.Wait() })
		return stranger.Process.Pid == pid
	})
}
