package plans_test

import (
	"testing"

	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestATaskIsNotDoneUntilItsCheckHasPassed(t *testing.T) {
	s := repo.New(t)
	events := s.Events()
	s.WriteFile("plan.toml", task("api", "hello", `check = "sh check"`))
	s.WriteFile("check", "until [ -e go ]; do sleep 0.02; done; test -e mended")
	s.Run("plan", "run", "--detach", "plan.toml")
	awaitStates(s, "checking")
	agent := s.Agent("api")
	got := agent.Get()
	repo.Equal(t, "while it is checked", []any{got.Status, got.Doing, got.NeedsYou}, []any{rpc.AgentWorking, rpc.DoingChecking, false})

	s.WriteFile("go", "")
	failed := `failed: api failed: the check "sh check" failed (exit status 1)`
	events.Await(failed)
	awaitStates(s, "failed")
	repo.Equal(t, "after the check", agent.Get().Status, rpc.AgentFailed)

	s.WriteFile("mended", "")
	s.Run("plan", "run", "plan.toml")
	events.Await(failed, "finished: api has finished")
	repo.Equal(t, "after the second check", agent.Get().Status, rpc.AgentDone)
}
