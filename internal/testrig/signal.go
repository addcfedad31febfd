package testrig

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"syscall"

	"agentd/internal/system/proc"
)

// Signal sends a signal to a process that the test started, and fails the test for any other.
// A pid that was looked up may be 0, -1 or 1 when the lookup went wrong, and kill(2) gives
// those to whole groups of processes, or to init.
func (s *Sandbox) Signal(pid int, signal syscall.Signal) {
	s.t.Helper()
	s.must(s.TrySignal(pid, signal))
}

// TrySignal is Signal for a process that may have ended already.
func (s *Sandbox) TrySignal(pid int, signal syscall.Signal) error {
	if pid <= 1 || (!isDescendant(pid) && !slices.Contains(s.Processes(), pid)) {
		return fmt.Errorf("refusing to signal pid %d: it is no live process of this test", pid)
	}
	return syscall.Kill(pid, signal)
}

// Freeze stops a process until thaw is called or the test ends.
func (s *Sandbox) Freeze(pid int) (thaw func()) {
	s.t.Helper()
	s.Signal(pid, syscall.SIGSTOP)
	thaw = sync.OnceFunc(func() { _ = s.TrySignal(pid, syscall.SIGCONT) })
	s.t.Cleanup(thaw)
	return thaw
}

func isDescendant(pid int) bool {
	for pid > 1 {
		info, err := proc.Stat(pid)
		if err != nil {
			return false
		}
		if pid = info.Parent; pid == os.Getpid() {
			return true
		}
	}
	return false
}
