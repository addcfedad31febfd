// Package faults tests the real binary while things go wrong around it. The tests are seeded
// and short; `make soak` runs them at full size. See docs/development.md.
package faults

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"

	"agentd/internal/system/home"
	"agentd/internal/system/proc"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// sized picks a test's size.
func sized(short, soak int) int {
	if os.Getenv("AGENTD_TEST_SOAK") != "" {
		return soak
	}
	return short
}

// seeded returns the source of a test's choices. The scheduler's are not in it.
func seeded(t *testing.T) *rand.Rand {
	t.Helper()
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("AGENTD_TEST_SEED"), "1"), 10, 64)
	must(t, err)
	t.Log("AGENTD_TEST_SEED is", seed)
	return rand.New(rand.NewPCG(seed, 0))
}

// fork gives another goroutine choices of its own.
func fork(random *rand.Rand) *rand.Rand { return rand.New(rand.NewPCG(random.Uint64(), 0)) }

// sandbox returns a sandbox that fails its test if a binary built with -race reports a race.
func sandbox(t *testing.T) *testrig.Sandbox {
	t.Helper()
	reports := t.TempDir()
	t.Cleanup(func() {
		paths, _ := filepath.Glob(filepath.Join(reports, "*"))
		for _, path := range paths {
			report, _ := os.ReadFile(path)
			t.Errorf("%s", report)
		}
	})
	s := testrig.New(t)
	s.Env["GORACE"] = "atexit_sleep_ms=0 log_path=" + filepath.Join(reports, "race")
	return s
}

func started(t *testing.T, faults fake.Faults) (*testrig.Sandbox, *testrig.Fake) {
	t.Helper()
	t.Parallel()
	s := sandbox(t)
	return s, startFakes(s, 1, faults)[0]
}

// startFakes returns agents that are ready.
func startFakes(s *testrig.Sandbox, count int, faults fake.Faults) (agents []*testrig.Fake) {
	for range count {
		agents = append(agents, s.StartFake(faults))
	}
	for _, agent := range agents {
		agent.AwaitReady()
	}
	return agents
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func pathsOf(s *testrig.Sandbox) home.Paths { return home.In(s.AgentdHome) }

func holderOf(t *testing.T, agent *testrig.Fake) int {
	t.Helper()
	info, err := proc.Stat(agent.Get().PID)
	must(t, err)
	return info.Parent
}

func kill(t *testing.T, s *testrig.Sandbox, pid int) {
	t.Helper()
	s.Signal(pid, syscall.SIGKILL)
	s.Eventually("a killed process to end", func() bool { return !testrig.Alive(pid) })
}

func wantStatus(t *testing.T, s *testrig.Sandbox, m *testrig.Message, want rpc.Status) (settled rpc.Message) {
	t.Helper()
	if s.MustCall(rpc.MethodMessageWait, rpc.MessageWaitParams{ID: m.ID}, &settled); settled.Status != want {
		s.Fatalf("the message is %s (%s), want %s", settled.Status, settled.Reason, want)
	}
	return settled
}

// skipAloud is for a test that needs rights which this user lacks.
func skipAloud(t *testing.T, why string) {
	t.Helper()
	fmt.Fprintln(os.Stderr, "SKIPPED:", t.Name()+":", why)
	t.Skip(why)
}

// shell runs a script in the folder of the sandbox, and returns what it printed.
func shell(s *testrig.Sandbox, script string) string {
	command := exec.Command("sh", "-ec", script)
	command.Dir, command.Env = s.Work, s.Env.Pairs()
	out, err := command.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", script, err, out)
	}
	return string(out)
}
