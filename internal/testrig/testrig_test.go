package testrig

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestMain(m *testing.M) { Main(m) }

func TestOnlyLoopbackIsUp(t *testing.T) {
	if os.Getenv("AGENTD_TEST_ISOLATED") == "" {
		t.Skip("no network namespace can be made here")
	}
	interfaces, err := net.Interfaces()
	up := slices.DeleteFunc(interfaces, func(i net.Interface) bool { return i.Flags&net.FlagUp == 0 })
	if err != nil || len(up) != 1 || up[0].Flags&net.FlagLoopback == 0 {
		t.Errorf("these are up: %v (%v)", up, err)
	}
}

// recorder keeps the errors that would fail a test.
type recorder struct {
	*testing.T
	errors []string
}

func (r *recorder) Errorf(format string, args ...any) {
	r.errors = append(r.errors, fmt.Sprintf(format, args...))
}

func TestALeftoverProcessFailsTheTestAndIsEnded(t *testing.T) {
	t.Parallel()
	var r recorder
	stray := exec.Command("sleep", "600")
	t.Run("leaky", func(t *testing.T) {
		r.T = t
		s := New(&r)
		s.grace = 0
		stray.Dir = s.Work
		s.must(stray.Start())
	})
	if !slices.ContainsFunc(r.errors, func(text string) bool { return strings.Contains(text, `["sleep" "600"]`) }) {
		_ = stray.Process.Kill()
		t.Errorf("the errors are %q", r.errors)
	}
	_ = stray.Wait()
}

func TestOnlyAProcessOfTheTestIsSignalled(t *testing.T) {
	t.Parallel()
	s := New(t)
	// Signal 0 only asks whether the process exists, so this is harmless even if the guard fails.
	for _, pid := range []int{-1, 0, 1, os.Getpid(), os.Getppid()} {
		if err := s.TrySignal(pid, 0); err == nil {
			t.Errorf("pid %d was not refused", pid)
		}
	}
	s.Signal(s.Daemon().PID, 0)
}

// These faults would make the tests that rely on them pass for nothing if they did not work.
func TestTheFakeAgentsFaults(t *testing.T) {
	t.Parallel()
	const pasteAndEnter = "\x1b[200~hello\x1b[201~\r"
	s := New(t)
	start := func(faults fake.Faults) *Fake {
		agent := s.StartFake(faults)
		agent.AwaitReady()
		return agent
	}

	slow := start(fake.Faults{NewlineWithin: time.Hour})
	slow.Type(pasteAndEnter + "more")
	slow.AwaitScreen("❯ hello\n  more")

	ambushed := start(fake.Faults{Ambushes: 1})
	ambushed.Type(pasteAndEnter)
	s.Eventually("the Enter to approve", func() bool { return slices.Equal(ambushed.Answers(), []string{"Yes"}) })
	ambushed.AwaitScreen("❯ hello")
	if got := ambushed.Input(); got != pasteAndEnter {
		t.Errorf("the log has the input %q", got)
	}

	late := start(fake.Faults{BusyAfter: time.Hour, AllModes: true})
	late.Type(pasteAndEnter + "more")
	late.AwaitScreen("❯ more")
	if got := late.Prompts(); len(got) > 0 || strings.Contains(late.Peek(), "Working") {
		s.Fatalf("a turn shows too early: %q", got)
	}

	covered := start(fake.Faults{})
	for _, key := range []string{fake.UnknownScreenKey, fake.MenuKey} {
		covered.Press(key)
		covered.AwaitHeld(rpc.HoldUnknown)
		covered.Press("Escape")
		covered.AwaitReady()
	}
}
