package claude

import (
	"os"
	"strconv"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func awaitLimit(agent *testrig.Agent, want int) {
	agent.Await("with a context limit of "+strconv.Itoa(want), func(a rpc.Agent) bool {
		return a.Context == nil && want == 0 || a.Context != nil && a.Context.Limit == want
	})
}

func TestALaterRunKnowsItsLimitWithoutAStopHook(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	options := clis.Options{Args: []string{"--model", "claude-sonnet-4-5[1m]"}}
	first := s.StartCLI("claude", options)
	first.Send("hello").AwaitReply()
	awaitLimit(first, 1_000_000)

	later := s.StartCLI("claude", options)
	awaitLimit(later, 1_000_000)
	if command, err := os.ReadFile("/proc/" + strconv.Itoa(later.Get().PID) + "/cmdline"); err == nil && strings.Contains(string(command), `"Stop"`) {
		t.Errorf("the later run has a Stop hook: %q", command)
	}

	// The transcript gives both models the same name, but no hook has told this one's limit.
	s.Run("send", later.Name, "--command", "/model claude-sonnet-4-5")
	awaitLimit(later, 0)
	later.Send("[[shell true]]").AwaitReply()
	awaitLimit(later, 200_000)
	later.AwaitScreen("? for shortcuts")
}
