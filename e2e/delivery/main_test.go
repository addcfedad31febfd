// Package delivery tests the guards between a message and its Enter, on the real CLIs where they
// can show the fault.
package delivery

import (
	"os"
	"slices"
	"strings"
	"testing"

	"agentd/internal/system/proc"
	"agentd/internal/testrig"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

var soaks = os.Getenv("AGENTD_TEST_SOAK") != ""

// freeze stops an agent's processes. A launcher may leave the terminal to its child.
func freeze(s *testrig.Sandbox, agent *testrig.Agent) (thaw func()) {
	var thaws []func()
	group := agent.Get().PID
	for _, info := range proc.All() {
		if info.Group == group && !info.Zombie {
			thaws = append(thaws, s.Freeze(info.PID))
			s.Eventually("a process to stop", func() bool {
				now, err := proc.Stat(info.PID)
				return err != nil || now.Stopped
			})
		}
	}
	return func() {
		for _, thaw := range thaws {
			thaw()
		}
	}
}

func wantFailure(s *testrig.Sandbox, m *testrig.Message, reason string) {
	var settled rpc.Message
	s.MustCall(rpc.MethodMessageWait, rpc.MessageWaitParams{ID: m.ID}, &settled)
	if settled.Status != rpc.StatusFailed || !strings.Contains(settled.Reason, reason) {
		s.Fatalf("the message is %s (%s), want failed with %q", settled.Status, settled.Reason, reason)
	}
}

func wantPrompts(s *testrig.Sandbox, got []string, want ...string) {
	if !slices.EqualFunc(got, want, func(got, want string) bool { return strings.TrimSpace(got) == want }) {
		s.Fatalf("the prompts are %.200q, want %.200q", got, want)
	}
}
