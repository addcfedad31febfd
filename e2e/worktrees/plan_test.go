package worktrees_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// task returns a [[task]] table for the fake agent, with further lines.
func task(name, prompt string, more ...string) string {
	return fmt.Sprintf("[[task]]\nname = %q\nagent = 'fake'\nprompt = %q\n%s\n", name, prompt, strings.Join(more, "\n"))
}

func states(plan rpc.Plan) string {
	var words []string
	for _, task := range plan.Tasks {
		words = append(words, string(task.State))
	}
	return strings.Join(words, " ")
}

// awaitStates waits until the plan's tasks have those states, in the file's order.
func (s team) awaitStates(want string) (plan rpc.Plan) {
	s.t.Helper()
	s.Eventually("the tasks to be "+want, func() bool {
		plan = rpc.Plan{}
		return s.Call(rpc.MethodPlanGet, nil, &plan) == nil && states(plan) == want
	})
	return plan
}

func (s team) awaitPrompts(want ...string) {
	s.t.Helper()
	s.Eventually(fmt.Sprintf("the prompts %q", want), func() bool { return slices.Equal(s.prompts(), want) })
}

func TestPlanOnRealCLIsWithAQuestion(t *testing.T) {
	s := newTeam(t)
	for _, kind := range []string{"claude", "codex", "pi"} {
		s.Setup(kind, clis.Options{})
	}
	s.Model.On("make the file", model.ShellAsking("touch made"), model.Say("made it"))
	s.WriteFile("plan.toml", `
[[task]]
name = "make"
agent = "claude"
prompt = "make the file"
check = "test -e made"

[[task]]
name = "aside"
agent = "pi"
prompt = "work aside"
worktree = "aside"

[[task]]
name = "review"
agent = "codex"
prompt = "review both"
after = ["make", "aside"]
`)
	run := s.background("plan", "run", "plan.toml")
	s.awaitStates("waiting done pending")
	run.awaitOutput("(agentd answer make)")
	s.Run("answer", "make", "1")
	run.awaitExit(0)
	texts := s.Model.Texts()
	slices.Sort(texts)
	equal(t, "prompts", texts, []string{"make the file", "review both", "work aside"})
	equal(t, "branch", s.Agent("aside").Get().Branch, "aside")
}

func TestFailureBlocksOnlyDependantsAndARerunRetries(t *testing.T) {
	s := newTeam(t)
	text := "parallel = 1\n" + task("a", "first", `check = "echo the cause; test -e fixed"`) + task("b", "second", `after = "a"`) +
		task("c", "third", `after = ["b"]`) + task("d", "aside", `worktree = "d"`, `setup = "touch ready"`, `check = "test -e ready"`)
	s.WriteFile("plan.toml", text)
	if out := s.Try("plan", "run", "plan.toml"); out.Code != 1 || !strings.Contains(out.Stdout, "│ the cause") {
		s.Fatalf("the run gave %+v", out)
	}
	equal(t, "state", s.awaitStates("failed blocked blocked done").State, rpc.PlanFailed)
	if status := s.Run("plan", "status"); !strings.Contains(status, "1 of 4 tasks done") || !strings.Contains(status, "│ the cause") {
		t.Errorf("the status is:\n%s", status)
	}

	s.refuses(1, "a (failed)", "plan", "run", "plan.toml")
	equal(t, "prompts after a retry", s.prompts(), []string{"first", "aside", "first"})
	s.WriteFile("fixed", "")
	s.Run("plan", "run", "plan.toml")
	s.refuses(0, "--again", "plan", "run", "./sub/../plan.toml")
	equal(t, "prompts after a repair", s.prompts()[3:], []string{"second", "third"})

	s.WriteFile("plan.toml", strings.Replace(text, "second", "edited", 1))
	var plan rpc.Plan
	s.RunJSON(&plan, "plan", "run", "plan.toml")
	equal(t, "states", states(plan), "done done done done")
	equal(t, "prompts after an edit", s.prompts()[5:], []string{"edited", "third"})
	equal(t, "agents", s.agentNames(), []string{"a", "d", "b", "c"})

	s.Run("plan", "run", "plan.toml", "--again")
	equal(t, "prompts of a fresh run", s.prompts()[7:], []string{"first", "edited", "third", "aside"})
}

func TestTaskFailsWithItsTurnOrAgent(t *testing.T) {
	s := newTeam(t)
	s.WriteFile("plan.toml", task("error", "fail")+task("removed", "hold never")+task("unmade", "hi", `worktree = "w"`, `setup = "exit 3"`))
	run := s.background("plan", "run", "plan.toml")
	s.Eventually("the held turn", func() bool { return slices.Contains(s.prompts(), "hold never") })
	s.Run("rm", "removed")
	run.awaitExit(1)
	plan := s.awaitStates("failed failed failed")
	for i, words := range []string{"ended in an error", "interrupted", "exit status 3"} {
		if !strings.Contains(plan.Tasks[i].Reason, words) {
			t.Errorf("%s failed with %q", plan.Tasks[i].Name, plan.Tasks[i].Reason)
		}
	}
}

func TestParallelIsACapAndSubscribersSeeIt(t *testing.T) {
	s := newTeam(t)
	var mu sync.Mutex
	var most int
	var last rpc.Plan
	conn := s.Connect(func(_ context.Context, req *rpc.Request) (any, error) {
		var change rpc.PlanChange
		if req.Method == rpc.MethodPlanDidChange && req.Decode(&change) == nil {
			mu.Lock()
			defer mu.Unlock()
			last = change.Plan
			most = max(most, len(slices.DeleteFunc(slices.Clone(last.Tasks), func(t rpc.Task) bool { return !t.State.Active() })))
		}
		return nil, nil
	})
	if err := conn.Call(t.Context(), rpc.MethodAgentSubscribe, nil, &rpc.Subscription{}); err != nil {
		t.Fatal(err)
	}
	text := "\ufeffparallel = 2\n" + task("a", "hold gate") + task("b", "two") + task("c", "three") +
		strings.Replace(task("d", "four"), "agent = 'fake'", "Agent = 'Fake'", 1)
	s.WriteFile("plan.toml", strings.ReplaceAll(text, "\n", "\r\n"))
	s.MustCall(rpc.MethodPlanRun, rpc.PlanRunParams{File: "plan.toml", Cwd: s.Work, Env: s.Env}, &rpc.Plan{})
	s.awaitStates("running done done done")
	equal(t, "a wait", rpc.AsError(s.Call(rpc.MethodPlanWait, rpc.PlanWaitParams{TimeoutMs: 1}, &rpc.Plan{})).Code, rpc.CodeTimeout)
	s.Release("gate")
	s.Eventually("word of the plan's end", func() bool {
		mu.Lock()
		defer mu.Unlock()
		return last.State == rpc.PlanDone
	})
	equal(t, "tasks at once", most, 2)
}

func TestPlanRunOutlivesDaemons(t *testing.T) {
	s := newTeam(t)
	s.WriteFile("plan.toml", task("a", "hold one")+
		task("b", "choose", `after = "a"`, `check = "test -e pid || { echo $$ > pid; exec sleep 600; }"`)+task("c", "last", `after = "b"`))
	run := s.background("plan", "run", "plan.toml")
	s.awaitPrompts("hold one")
	s.KillDaemon()
	s.Release("one")
	s.awaitStates("done waiting pending")
	s.RestartDaemon()
	s.Run("answer", "b", "1")
	check := s.awaitPID("pid")
	s.KillDaemon()
	run.awaitExit(0)
	s.Eventually("the first check to end", func() bool { return !testrig.Alive(check) })
	equal(t, "prompts", s.prompts(), []string{"hold one", "choose", "last"})
	equal(t, "agents", s.agentNames(), []string{"a", "b", "c"})
}

func TestDaemonKilledAtEachChangeRepeatsNothing(t *testing.T) {
	s := newTeam(t)
	s.WriteFile("plan.toml", task("a", "one")+task("b", "two", `after = "a"`, `check = "true"`)+task("c", "three", `after = "b"`))
	var plan rpc.Plan
	s.RunJSON(&plan, "plan", "run", "--detach", "plan.toml")
	for plan.State == rpc.PlanRunning {
		s.KillDaemon()
		s.MustCall(rpc.MethodPlanResume, rpc.PlanResumeParams{Env: s.Env}, &plan)
		s.MustCall(rpc.MethodPlanWait, rpc.PlanWaitParams{After: plan.Revision}, &plan)
	}
	equal(t, "states", states(s.awaitStates(states(plan))), "done done done")
	equal(t, "prompts", s.prompts(), []string{"one", "two", "three"})
	equal(t, "agents", s.agentNames(), []string{"a", "b", "c"})
}

func TestTasksWaitForTheEnvironmentWhichIsNotStored(t *testing.T) {
	s := newTeam(t)
	s.Daemon()
	s.Env["TOKEN"] = "not-for-the-disk"
	s.WriteFile("plan.toml", "parallel = 2\n"+task("a", "hold gate", `check = 'test "$TOKEN" = new'`)+task("b", "hold gate;b")+task("c", "third"))
	s.Run("plan", "run", "--detach", "plan.toml")
	s.Eventually("two turns", func() bool { return len(s.prompts()) == 2 })
	delete(s.Env, "TOKEN")
	s.KillDaemon()
	s.Release("gate")
	plan := s.awaitStates("checking done pending")
	equal(t, "what they wait for", []any{plan.NeedsEnv, plan.Tasks[2].Reason}, []any{true, "waits for agentd plan run to reconnect"})
	if err := filepath.WalkDir(s.AgentdHome, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(s.read(path), "not-for-the-disk") {
			t.Errorf("%s holds the environment", path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	s.Env["TOKEN"] = "new"
	s.Run("plan", "run", "plan.toml")
	equal(t, "prompts", len(s.prompts()), 3)
}

func TestStopEndsUnfinishedTasks(t *testing.T) {
	s := newTeam(t)
	text := task("a", "one") + task("b", "hold gate", `after = "a"`) + task("c", "three", `after = "b"`)
	s.WriteFile("plan.toml", text)
	s.refuses(4, "no plan", "plan", "stop")
	run := s.background("plan", "run", "plan.toml")
	s.awaitPrompts("one", "hold gate")
	s.WriteFile("plan.toml", text+task("d", "four", `after = "c"`))
	s.refuses(5, "agentd plan stop", "plan", "run", "plan.toml")

	var plan rpc.Plan
	s.RunJSON(&plan, "plan", "stop", "plan.toml")
	equal(t, "states", string(plan.State)+": "+states(plan), "stopped: done stopped stopped")
	run.awaitExit(1)
	equal(t, "processes", []rpc.Process{s.Agent("a").Get().Process, s.Agent("b").Get().Process}, []rpc.Process{"running", "exited"})
	s.RestartDaemon()
	s.MustCall(rpc.MethodPlanResume, rpc.PlanResumeParams{Plan: "plan", Env: s.Env}, &plan)
	equal(t, "states after a restart", states(plan), "done stopped stopped")

	s.Release("gate")
	s.Run("plan", "run", "plan.toml")
	equal(t, "prompts", s.prompts(), []string{"one", "hold gate", "hold gate", "three", "four"})
}

func TestBadPlanStartsNothing(t *testing.T) {
	s := newTeam(t)
	good := task("a", "hello")
	for words, text := range map[string]string{
		`plan.toml:10: unknown key "afer"`: good + task("b", "x", `afer = ["a"]`),
		`plan.toml:7: "-b" is an invalid`:  good + task("-b", "x"),
		`plan.toml:8: there is no kind`:    good + strings.Replace(task("b", "x"), "fake", "clod", 1),
		`cursor, fake, gemini`:             good + strings.Replace(task("b", "x"), "fake", "generic", 1),
		`plan.toml:8: the program "codex"`: good + strings.Replace(task("b", "x"), "fake", "codex", 1),
		`plan.toml:10: "--force" is an`:    good + task("b", "x", `worktree = "--force"`),
		`plan.toml:6: the text is not UTF`: good + "# caf\xe9\n",
		`limit of 1 MiB`:                   good + strings.Repeat("#\n", 1<<19),
		`no tasks`:                         "",
	} {
		s.WriteFile("plan.toml", text)
		s.refuses(2, words, "plan", "run", "plan.toml")
	}
	s.refuses(4, "no plan file", "plan", "run", "absent.toml")
	equal(t, "plans", s.Run("--json", "plan", "status"), "[]\n")
	equal(t, "agents", s.agentNames(), nil)
}
