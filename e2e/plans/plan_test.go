package plans_test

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
	"agentd/internal/testrig/repo"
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
func awaitStates(s repo.Repo, want string) (plan rpc.Plan) {
	s.Eventually("the tasks to be "+want, func() bool {
		plan = rpc.Plan{}
		return s.Call(rpc.MethodPlanGet, nil, &plan) == nil && states(plan) == want
	})
	return plan
}

func awaitPrompts(s repo.Repo, want ...string) {
	s.Eventually(fmt.Sprintf("the prompts %q", want), func() bool { return slices.Equal(s.Prompts(), want) })
}

func TestPlanOnRealCLIsWithAQuestion(t *testing.T) {
	s := repo.New(t)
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
	run := s.Background("plan", "run", "plan.toml")
	awaitStates(s, "waiting done pending")
	run.AwaitOutput("(agentd answer make)")
	s.Run("answer", "make", "1")
	run.AwaitExit(0)
	texts := s.Model.Texts()
	slices.Sort(texts)
	repo.Equal(t, "prompts", texts, []string{"make the file", "review both", "work aside"})
	repo.Equal(t, "branch", s.Agent("aside").Get().Branch, "aside")
}

func TestFailureBlocksOnlyDependantsAndARerunRetries(t *testing.T) {
	s := repo.New(t)
	text := "parallel = 1\n" + task("a", "first", `check = "echo the cause; test -e fixed"`) + task("b", "second", `after = "a"`) +
		task("c", "third", `after = ["b"]`) + task("d", "aside", `worktree = "d"`, `setup = "touch ready"`, `check = "test -e ready"`)
	s.WriteFile("plan.toml", text)
	if out := s.Try("plan", "run", "plan.toml"); out.Code != 1 || !strings.Contains(out.Stdout, "│ the cause") {
		s.Fatalf("the run gave %+v", out)
	}
	repo.Equal(t, "state", awaitStates(s, "failed blocked blocked done").State, rpc.PlanFailed)
	if status := s.Run("plan", "status"); !strings.Contains(status, "1 of 4 tasks done") || !strings.Contains(status, "│ the cause") {
		t.Errorf("the status is:\n%s", status)
	}

	s.Refuses(1, "a (failed)", "plan", "run", "plan.toml")
	repo.Equal(t, "prompts after a retry", s.Prompts(), []string{"first", "aside", "first"})
	s.WriteFile("fixed", "")
	s.Run("plan", "run", "plan.toml")
	s.Refuses(0, "--again", "plan", "run", "./sub/../plan.toml")
	repo.Equal(t, "prompts after a repair", s.Prompts()[3:], []string{"second", "third"})

	s.WriteFile("plan.toml", strings.Replace(text, "second", "edited", 1))
	var plan rpc.Plan
	s.RunJSON(&plan, "plan", "run", "plan.toml")
	repo.Equal(t, "states", states(plan), "done done done done")
	repo.Equal(t, "prompts after an edit", s.Prompts()[5:], []string{"edited", "third"})
	repo.Equal(t, "agents", s.AgentNames(), []string{"a", "d", "b", "c"})

	s.Run("plan", "run", "plan.toml", "--again")
	repo.Equal(t, "prompts of a fresh run", s.Prompts()[7:], []string{"first", "edited", "third", "aside"})
}

func TestTaskFailsWithItsTurnOrAgent(t *testing.T) {
	s := repo.New(t)
	s.WriteFile("plan.toml", task("error", "fail")+task("removed", "hold never")+task("unmade", "hi", `worktree = "w"`, `setup = "exit 3"`))
	run := s.Background("plan", "run", "plan.toml")
	s.Eventually("the held turn", func() bool { return slices.Contains(s.Prompts(), "hold never") })
	s.Run("rm", "removed")
	run.AwaitExit(1)
	plan := awaitStates(s, "failed failed failed")
	for i, words := range []string{"ended in an error", "interrupted", "exit status 3"} {
		if !strings.Contains(plan.Tasks[i].Reason, words) {
			t.Errorf("%s failed with %q", plan.Tasks[i].Name, plan.Tasks[i].Reason)
		}
	}
}

func TestParallelIsACapAndSubscribersSeeIt(t *testing.T) {
	s := repo.New(t)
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
	awaitStates(s, "running done done done")
	repo.Equal(t, "a wait", rpc.AsError(s.Call(rpc.MethodPlanWait, rpc.PlanWaitParams{TimeoutMs: 1}, &rpc.Plan{})).Code, rpc.CodeTimeout)
	s.Release("gate")
	s.Eventually("word of the plan's end", func() bool {
		mu.Lock()
		defer mu.Unlock()
		return last.State == rpc.PlanDone
	})
	repo.Equal(t, "tasks at once", most, 2)
}

func TestPlanRunOutlivesDaemons(t *testing.T) {
	s := repo.New(t)
	s.WriteFile("plan.toml", task("a", "hold one")+
		task("b", "choose", `after = "a"`, `check = "test -e pid || { echo $$ > pid; exec sleep 600; }"`)+task("c", "last", `after = "b"`))
	run := s.Background("plan", "run", "plan.toml")
	awaitPrompts(s, "hold one")
	s.KillDaemon()
	s.Release("one")
	awaitStates(s, "done waiting pending")
	s.RestartDaemon()
	s.Run("answer", "b", "1")
	check := s.AwaitPID("pid")
	s.KillDaemon()
	run.AwaitExit(0)
	s.Eventually("the first check to end", func() bool { return !testrig.Alive(check) })
	repo.Equal(t, "prompts", s.Prompts(), []string{"hold one", "choose", "last"})
	repo.Equal(t, "agents", s.AgentNames(), []string{"a", "b", "c"})
}

func TestDaemonKilledAtEachChangeRepeatsNothing(t *testing.T) {
	s := repo.New(t)
	s.WriteFile("plan.toml", task("a", "one")+task("b", "two", `after = "a"`, `check = "true"`)+task("c", "three", `after = "b"`))
	var plan rpc.Plan
	s.RunJSON(&plan, "plan", "run", "--detach", "plan.toml")
	for plan.State == rpc.PlanRunning {
		s.KillDaemon()
		s.MustCall(rpc.MethodPlanResume, rpc.PlanResumeParams{Env: s.Env}, &plan)
		s.MustCall(rpc.MethodPlanWait, rpc.PlanWaitParams{After: plan.Revision}, &plan)
	}
	repo.Equal(t, "states", states(awaitStates(s, states(plan))), "done done done")
	repo.Equal(t, "prompts", s.Prompts(), []string{"one", "two", "three"})
	repo.Equal(t, "agents", s.AgentNames(), []string{"a", "b", "c"})
}

func TestTasksWaitForTheEnvironmentWhichIsNotStored(t *testing.T) {
	s := repo.New(t)
	s.Daemon()
	s.Env["TOKEN"] = "not-for-the-disk"
	s.WriteFile("plan.toml", "parallel = 2\n"+task("a", "hold gate", `check = 'test "$TOKEN" = new'`)+task("b", "hold gate;b")+task("c", "third"))
	s.Run("plan", "run", "--detach", "plan.toml")
	s.Eventually("two turns", func() bool { return len(s.Prompts()) == 2 })
	delete(s.Env, "TOKEN")
	s.KillDaemon()
	s.Release("gate")
	plan := awaitStates(s, "checking done pending")
	repo.Equal(t, "what they wait for", []any{plan.NeedsEnv, plan.Tasks[2].Reason}, []any{true, "waits for agentd plan run to reconnect"})
	if err := filepath.WalkDir(s.AgentdHome, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.Contains(s.Read(path), "not-for-the-disk") {
			t.Errorf("%s holds the environment", path)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	s.Env["TOKEN"] = "new"
	s.Run("plan", "run", "plan.toml")
	repo.Equal(t, "prompts", len(s.Prompts()), 3)
}

func TestStopEndsUnfinishedTasks(t *testing.T) {
	s := repo.New(t)
	text := task("a", "one") + task("b", "hold gate", `after = "a"`) + task("c", "three", `after = "b"`)
	s.WriteFile("plan.toml", text)
	s.Refuses(4, "no plan", "plan", "stop")
	run := s.Background("plan", "run", "plan.toml")
	awaitPrompts(s, "one", "hold gate")
	s.WriteFile("plan.toml", text+task("d", "four", `after = "c"`))
	s.Refuses(5, "agentd plan stop", "plan", "run", "plan.toml")

	var plan rpc.Plan
	s.RunJSON(&plan, "plan", "stop", "plan.toml")
	repo.Equal(t, "states", string(plan.State)+": "+states(plan), "stopped: done stopped stopped")
	run.AwaitExit(1)
	repo.Equal(t, "processes", []rpc.Process{s.Agent("a").Get().Process, s.Agent("b").Get().Process}, []rpc.Process{"running", "exited"})
	s.RestartDaemon()
	s.MustCall(rpc.MethodPlanResume, rpc.PlanResumeParams{Plan: "plan", Env: s.Env}, &plan)
	repo.Equal(t, "states after a restart", states(plan), "done stopped stopped")

	s.Release("gate")
	s.Run("plan", "run", "plan.toml")
	repo.Equal(t, "prompts", s.Prompts(), []string{"one", "hold gate", "hold gate", "three", "four"})
}

func TestBadPlanStartsNothing(t *testing.T) {
	s := repo.New(t)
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
		`plan.toml:10: timeout must be`:    good + task("b", "x", `timeout = "soon"`),
		`plan.toml:10: land needs a`:       good + task("b", "x", `land = true`),
		`plan.toml:10: retries needs a`:    good + task("b", "x", `retries = 1`),
		`no tasks`:                         "",
	} {
		s.WriteFile("plan.toml", text)
		s.Refuses(2, words, "plan", "run", "plan.toml")
	}
	s.Refuses(4, "no plan file", "plan", "run", "absent.toml")
	repo.Equal(t, "plans", s.Run("--json", "plan", "status"), "[]\n")
	repo.Equal(t, "agents", s.AgentNames(), nil)
}
