package plans_test

import (
	"strings"
	"testing"

	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestAFailedCheckGoesBackToTheAgent(t *testing.T) {
	s := repo.New(t)
	s.WriteFile("plan.toml", task("mends", "one", `check = "echo try >>tries; seq 3000; test $(wc -l <tries) = 3"`, "retries = 5")+
		task("never", "two", `check = "echo cause; false"`, "retries = 1", `after = "mends"`))
	s.Refuses(1, "never (failed)", "plan", "run", "plan.toml")
	plan, prompts := awaitStates(s, "done failed"), s.Prompts()
	repo.Equal(t, "retries and prompts", []int{plan.Tasks[0].Retried, plan.Tasks[1].Retried, len(prompts)}, []int{2, 1, 5})
	repo.Equal(t, "lines kept", strings.Count(s.Read(plan.Tasks[0].CheckLog), "\n"), 3000)
	if !strings.Contains(prompts[1], "\n    3000\n") || !strings.Contains(s.Run("plan", "status"), plan.Tasks[1].CheckLog) {
		t.Errorf("the agent was told %q, and the status is:\n%s", prompts[1], s.Run("plan", "status"))
	}
}

func TestATaskFailsWhenItsTimeIsUp(t *testing.T) {
	s := repo.New(t)
	s.WriteFile("plan.toml", task("turn", "hold never", `timeout = "2s"`)+task("check", "hi", `check = "sleep 600"`, "timeout = 2")+task("quick", "hi", `timeout = "1h"`))
	s.Refuses(1, "not done", "plan", "run", "plan.toml")
	tasks := awaitStates(s, "failed failed done").Tasks
	for _, timed := range tasks[:2] {
		if !strings.HasPrefix(timed.Reason, "timed out after 2s") {
			t.Errorf("%s failed with %q", timed.Name, timed.Reason)
		}
	}
	// On a loaded machine the time may be up before there is an agent.
	if tasks[0].Agent != "" {
		repo.Equal(t, "the agent that was at work", s.Agent("turn").Get().Process, rpc.ProcessExited)
	}
}

func TestTasksLandOneAfterAnotherThroughKills(t *testing.T) {
	s := repo.New(t)
	s.WriteFile(s.Home+"/plan.toml", task("a", "one", `worktree = "a"`, `setup = "echo a >a"`, "land = true", "retries = 1", `check = "test -e ~/told"`)+
		task("b", "two", `worktree = "b"`, `setup = "cp a b"`, "land = true", "squash = true", `after = "a"`)+
		task("idle", "three", `worktree = "idle"`, "land = true", `after = "b"`))
	s.Refuses(1, "a (failed)", "plan", "run", s.Home+"/plan.toml")
	failed := awaitStates(s, "failed blocked blocked").Tasks[0]
	repo.Equal(t, "after a failed check", []any{failed.Retried, len(s.Prompts()), s.Exists("a"), s.Agent("a").Get().Status}, []any{1, 2, false, rpc.AgentFailed})

	s.WriteFile(s.Home+"/told", "")
	var plan rpc.Plan
	s.RunJSON(&plan, "plan", "run", "--detach", s.Home+"/plan.toml")
	for killedAt := map[string]bool{}; plan.State == rpc.PlanRunning; {
		if at := states(plan) + plan.Tasks[0].Landed + plan.Tasks[1].Landed; strings.Contains(at, "landing") && !killedAt[at] {
			killedAt[at] = true
			s.KillDaemon()
			s.MustCall(rpc.MethodPlanResume, rpc.PlanResumeParams{Env: s.Env}, &plan)
		}
		s.MustCall(rpc.MethodPlanWait, rpc.PlanWaitParams{After: plan.Revision}, &plan)
	}
	repo.Equal(t, "states of "+s.Run("plan", "status"), states(plan), "done done done")
	repo.Equal(t, "landed", []string{s.Read("b"), plan.Tasks[1].Landed, plan.Tasks[2].Reason}, []string{"a\n", s.Git(s.Work, "rev-parse", "main"), "there was nothing to land"})
	repo.Equal(t, "agents and prompts", []any{s.AgentNames(), s.Prompts()[2:]}, []any{[]string{"idle"}, []string{"two", "three"}})
}
