package landing_test

import (
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

// startReal starts a real CLI in a worktree. The CLI is set up for that folder, as if the person had trusted it.
func startReal(s repo.Repo, kind, branch string) *testrig.Agent {
	there := *s.Sandbox
	there.Work = s.Worktree(branch)
	s.Git(s.Work, "worktree", "add", "--quiet", "-b", branch, there.Work)
	params := s.Setup(kind, clis.Options{})
	if kind != "claude" && kind != "codex" {
		params = there.Setup(kind, clis.Options{})
	}
	params.Cwd, params.Worktree = s.Work, &rpc.Worktree{Branch: branch}
	agent := s.Start(params)
	agent.AwaitReady()
	return agent
}

// approveUntil says yes to all that an agent asks.
func approveUntil(s repo.Repo, agent *testrig.Agent, done func() bool) {
	s.Eventually("the end of what "+agent.Name+" does", func() bool {
		var now rpc.Agent
		if s.Call(rpc.MethodAgentGet, rpc.AgentParams{Agent: agent.ID}, &now) == nil && now.Question != nil && len(now.Question.Options) > 0 {
			_ = s.Call(rpc.MethodAgentAnswer, rpc.AnswerParams{Agent: agent.ID, Question: now.Question.ID, Options: []int{1}}, &rpc.AnswerResult{})
		}
		return done()
	})
}

func TestTwoRealAgentsThatChangedTheSameLineBothLand(t *testing.T) {
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			leaveToSoakUnless(t, kind == "claude")
			s := repo.New(t)
			s.Model.On("say one", model.ShellAsking("echo one >sub/readme"))
			s.Model.On("say two", model.Read(s.Worktree("two/sub/readme")), model.Edit(s.Worktree("two/sub/readme"), "hello", "two"))
			s.Model.On("there is a conflict", model.ShellAsking("grep -q ======= sub/readme && echo one two >sub/readme"))
			s.Model.On("This check failed", model.ShellAsking("echo three >>sub/readme"))
			one, two := startReal(s, kind, "one"), startReal(s, kind, "two")
			for _, agent := range []*testrig.Agent{one, two} {
				sent := agent.Send("say " + agent.Name)
				approveUntil(s, agent, func() bool { return sent.Get().Turn.Ended() })
				agent.AwaitReady()
			}
			land(s, "one", "-m", "one", "--check", "grep one sub/readme")
			s.Refuses(5, "sub/readme", "land", "two", "-m", "two")
			run := s.Background("land", "two", "--fix", "--check", `grep three sub/readme || { printf '\033[31mwant\033[m 3\n'; exit 1; }`)
			approveUntil(s, two, run.Ended)
			run.AwaitExit(0)
			repo.Equal(t, "the line", s.Read("sub/readme"), "one two\nthree\n")
			repo.Equal(t, "history", history(s, "main"), "first, one, two, Fix what kept two from landing")
			contains(t, strings.Join(s.Model.Texts()[2:], "\n"), "  sub/readme", "    want 3")
			repo.Equal(t, "left over", []any{len(s.Model.Texts()), s.AgentNames(), s.Exists(s.Worktree(""))}, []any{4, []string{}, false})
		})
	}
}

// conflicting makes the agent api, whose change of sub/readme conflicts with what a script then commits.
func conflicting(s repo.Repo, script string) (tree string) {
	tree = worked(s, "api", `echo mine >sub/readme; git commit -qam mine`)
	s.Sh(s.Work, script+"; git commit -qam theirs")
	return tree
}

func TestFixGivesUpAfterThreeTurnsAndLosesNothing(t *testing.T) {
	for name, script := range map[string]string{"markers": "echo theirs >sub/readme", "no markers": "git rm -q sub/readme"} {
		t.Run(name, func(t *testing.T) {
			leaveToSoakUnless(t, name == "no markers")
			s := repo.New(t)
			tree := conflicting(s, script)
			before := state(s, s.Work) + state(s, tree)
			out := s.Try("land", "api", "--fix")
			contains(t, out.Stderr, "(3 of 3)", "has had 3 turns", "kept in refs/agentd/removed/")
			repo.Equal(t, "exit code and prompts", []int{out.Code, len(s.Prompts())}, []int{5, 3})
			repo.Equal(t, "the checkouts", state(s, s.Work)+state(s, tree), before)
			s.Run("stop", "api")
			s.Refuses(5, "not running", "land", "api", "--fix")
		})
	}
}

// A draft holds the message, so the test can act as the agent would in that turn.
func TestFixTakesAnyWayOfResolving(t *testing.T) {
	const resolve = "echo both >sub/readme; "
	for name, c := range map[string]struct {
		script string
		code   int
		want   string
	}{
		"only an edit":      {resolve, 0, "both\n"},
		"a finished rebase": {resolve + "git add .; GIT_EDITOR=true git rebase --continue", 0, "both\n"},
		"a merge":           {"git rebase --abort; git merge main || true; " + resolve + "git commit -qam merged", 0, "both\n"},
		"the target's side": {"git checkout --ours sub/readme", 0, "theirs\n"},
		"committed markers": {"git add .; GIT_EDITOR=true git rebase --continue", 5, "theirs\n"},
		"a killed daemon":   {resolve, 0, "both\n"},
	} {
		t.Run(name, func(t *testing.T) {
			leaveToSoakUnless(t, name == "committed markers")
			s := repo.New(t)
			tree := conflicting(s, "echo theirs >sub/readme")
			agent := s.Agent("api")
			agent.Type("x")
			agent.AwaitHeld(rpc.HoldDraft)
			run := s.Background("land", "api", "--fix")
			agent.Await("asked", func(a rpc.Agent) bool { return a.Queued == 1 })
			if name == "a killed daemon" {
				s.KillDaemon()
				run.AwaitExit(1)
				run = s.Background("land", "api")
				run.AwaitOutput("cut short at its fix step")
			}
			s.Sh(tree, c.script)
			agent.Press("Backspace")
			run.AwaitExit(c.code)
			if c.code != 0 {
				s.Refuses(5, "conflict", "land", "api")
			}
			repo.Equal(t, "the file", s.Read("sub/readme"), c.want)
		})
	}
}
