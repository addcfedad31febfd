package codex_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestTurns(t *testing.T) {
	t.Parallel()
	c := start(t, 120, 40, clis.Options{})
	c.step("completed, with its context", completedTurn)
	c.step("interrupted", interruptedTurn)
	c.step("error", failedTurn)
	c.step("five replies", fiveReplies)
	c.step("doing", doingValues)
	c.step("a subagent", subagent)
}

func completedTurn(c scene) {
	c.begin("count", model.Tokens(model.Usage{Input: 30000, Cached: 2000, Output: 100}), model.Say("counted"))
	c.agent.Await("done, with its context", func(a rpc.Agent) bool {
		return a.Turn == rpc.TurnCompleted && a.Unseen && a.Context != nil && *a.Context == rpc.Context{Used: 32100, Limit: 258400}
	})
	c.s.Eventually("the reply", func() bool { return c.s.Try("reply", c.agent.ID).Stdout == "counted\n" })
}

func interruptedTurn(c scene) {
	c.begin("take long", model.Stall("never")).AwaitDelivered()
	c.s.Run("interrupt", c.agent.ID)
	c.awaitTurn(rpc.TurnInterrupted)
}

func failedTurn(c scene) {
	c.s.Model.On("go wrong", model.Fail(400))
	if out := c.s.Try("send", c.agent.ID, "go wrong", "--reply"); out.Code != 1 || !strings.Contains(out.Stdout, "scripted failure") {
		c.Errorf("--reply gave %+v", out)
	}
	c.awaitTurn(rpc.TurnError)
}

func fiveReplies(c scene) {
	c.begin("hold the queue", model.Stall("queue")).AwaitDelivered()
	prompts := []string{"hold the queue"}
	outputs := make([]chan testrig.Output, 5)
	for i := range outputs {
		prompt := fmt.Sprint("number ", i)
		prompts, outputs[i] = append(prompts, prompt), make(chan testrig.Output, 1)
		go func() { outputs[i] <- c.s.Try("send", c.agent.ID, prompt, "--reply") }()
		c.agent.Await("holding one more", func(a rpc.Agent) bool { return a.Queued == i+1 })
	}
	c.s.Release("queue")
	for i, output := range outputs {
		if out := <-output; out.Code != 0 || out.Stdout != model.ReplyTo(prompts[i+1])+"\n" {
			c.Errorf("%s: got %+v", prompts[i+1], out)
		}
	}
	c.wantPrompts(prompts...)
}

func doingValues(c scene) {
	// A quick tool is followed by a command that waits, so that its call stays open.
	hold := func(gate string, yieldMs int) string {
		return fmt.Sprintf("await tools.exec_command({cmd: %q, yield_time_ms: %d})", untilReleased(gate), yieldMs)
	}
	see := func(doing rpc.Doing) {
		c.Helper()
		c.agent.Await(string(doing), func(a rpc.Agent) bool { return a.Activity == rpc.ActivityWorking && a.Doing == doing })
	}
	finish := func(doing rpc.Doing) {
		c.Helper()
		see(doing)
		c.s.Release(string(doing))
		c.agent.AwaitReady()
	}
	for doing, step := range map[rpc.Doing]model.Step{
		rpc.DoingThinking:  model.Stall("thinking"),
		rpc.DoingRunning:   script(hold("running", 30000)),
		rpc.DoingWriting:   script(`await tools.apply_patch("*** Begin Patch\n*** Add File: new\n+a\n*** End Patch");` + hold("writing", 30000)),
		rpc.DoingReading:   script(`try { await tools.view_image({path: "none.png"}) } catch {};` + hold("reading", 30000)),
		rpc.DoingSearching: script(`await tools.list_mcp_resources({});` + hold("searching", 30000)),
	} {
		c.begin("be "+string(doing), step)
		finish(doing)
	}

	c.s.Model.On(string(model.Compaction), model.Stall("compacting"))
	c.command("/compact")
	finish(rpc.DoingCompacting)

	c.begin("leave it running", script(hold("background", 250))).AwaitReply()
	see(rpc.DoingBackground)
	c.agent.Send("meanwhile").AwaitReply()
	finish(rpc.DoingBackground)
	c.agent.Await("idle", func(a rpc.Agent) bool { return a.Activity == rpc.ActivityIdle })
}

func subagent(c scene) {
	session := c.agent.Get().Transcript.SessionID
	c.begin("delegate",
		model.Tool("collaboration.spawn_agent", map[string]any{"task_name": "helper", "message": "[[stall helper]]", "fork_turns": "none"}),
		model.Tool("collaboration.wait_agent", map[string]any{"timeout_ms": 60000}))
	c.agent.Await("spawning", func(a rpc.Agent) bool { return a.Doing == rpc.DoingSpawning })
	c.s.Eventually("the subagent's session", func() bool {
		return slices.ContainsFunc(list(c.s, "--all"), func(a rpc.Agent) bool { return a.Sidechain && a.Cwd == c.s.Work })
	})
	if agents := list(c.s); len(agents) != 1 || agents[0].Transcript.SessionID != session {
		c.Errorf("beside a subagent, the list is %+v", agents)
	}
}

func list(s *testrig.Sandbox, flags ...string) (agents []rpc.Agent) {
	s.RunJSON(&agents, append([]string{"list"}, flags...)...)
	return agents
}

func TestBinding(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	params := s.Setup("codex", clis.Options{})
	old := runOutside(t, s)

	c := scene{T: t, s: s, agent: s.Start(params)}
	neighbour := s.Start(params)
	c.step("two agents beside an old transcript", func(c scene) {
		mine, theirs := c.agent.Send("remember apples"), neighbour.For(c).Send("remember pears")
		if a, b := mine.AwaitReply().Reply, theirs.AwaitReply().Reply; a != model.ReplyTo("remember apples") || b != model.ReplyTo("remember pears") {
			c.Errorf("the replies are %q and %q", a, b)
		}
		sessions := map[string]bool{}
		agents := list(c.s)
		for _, agent := range agents {
			sessions[agent.Transcript.SessionID] = agent.Managed && agent.Transcript.BoundBy == "title"
		}
		if len(agents) != 3 || len(sessions) != 3 || sessions[old.Transcript.SessionID] || !sessions[c.agent.Get().Transcript.SessionID] {
			c.Errorf("got %+v", sessions)
		}
		neighbour.For(c).Do(rpc.MethodAgentStop)
	})
	c.step("/new is followed, and resume goes on there", newAndResume)
	c.step("an observed session is resumed", func(c scene) {
		c.s.Run("resume", old.ID)
		c.agent = c.s.Agent(old.Name)
		for _, earlier := range []string{old.ID, old.Transcript.SessionID} {
			if got := c.s.Agent(earlier).ID; got != c.agent.ID {
				c.Errorf("%s names %s, want %s", earlier, got, c.agent.ID)
			}
		}
		c.agent.Send("and now?").AwaitReply()
		wantHistory(c, "started elsewhere", "remember plums")
	})
}

// Started by hand, Codex has no id in its title.
func TestBindingInAShell(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	params := s.Setup("codex", clis.Options{})
	params.Command, params.Kind = []string{"sh"}, ""
	agent := s.Start(params)
	agent.AwaitHeld(rpc.HoldShell)
	agent.Type("codex", "Enter")
	agent.Await("a ready Codex", func(a rpc.Agent) bool { return a.Kind == "codex" && a.Ready })
	if reply := agent.Send("hello").AwaitReply().Reply; reply != model.ReplyTo("hello") {
		t.Errorf("the reply is %q", reply)
	}
	if binding := agent.Get().Transcript; binding.BoundBy != "openFile" {
		t.Errorf("got %+v", binding)
	}
}

// runOutside runs a turn of Codex without agentd, and watches it come and go in the list.
func runOutside(t *testing.T, s *testrig.Sandbox) (observed rpc.Agent) {
	s.Daemon()
	s.Model.On("started elsewhere", model.Stall("elsewhere"))
	outside := exec.CommandContext(t.Context(), s.Bin+"/codex", "exec", "started elsewhere")
	outside.Dir, outside.Env = s.Work, s.Env.Pairs()
	if err := outside.Start(); err != nil {
		t.Fatal(err)
	}
	listedAs := func(turn rpc.Turn) func() bool {
		return func() bool {
			agents := list(s)
			if len(agents) == 1 {
				observed = agents[0]
			}
			return observed.Turn == turn
		}
	}
	s.Eventually("a running turn", listedAs(rpc.TurnRunning))
	s.Release("elsewhere")
	if err := outside.Wait(); err != nil {
		t.Fatal(err)
	}
	s.Eventually("a completed turn", listedAs(rpc.TurnCompleted))
	if observed.Managed || observed.Kind != "codex" || observed.Cwd != s.Work || observed.Model != "gpt-6.3-astra" {
		t.Errorf("got %+v", observed)
	}
	return observed
}

func newAndResume(c scene) {
	first := c.agent.Get().Transcript.SessionID
	c.command("/new")
	c.agent.AwaitScreen("Use current Git worktree")
	c.agent.Press("Enter")
	second := c.agent.Await("in a new session", func(a rpc.Agent) bool {
		return a.Transcript != nil && a.Transcript.SessionID != first
	}).Transcript.SessionID
	c.agent.Send("remember plums").AwaitReply()

	c.agent.Do(rpc.MethodAgentStop)
	c.agent.Resume()
	if reply := c.agent.Send("which fruit?").AwaitReply().Reply; reply != model.ReplyTo("which fruit?") {
		c.Errorf("the reply is %q", reply)
	}
	wantHistory(c, "remember plums", "remember apples")
	if now := c.agent.Get().Transcript.SessionID; now != second {
		c.Errorf("resumed in %s, want %s", now, second)
	}
}

// wantHistory checks the conversation that went to the model with the latest prompt.
func wantHistory(c scene, has, lacks string) {
	c.Helper()
	requests := slices.DeleteFunc(c.s.Model.Requests(), func(r model.Request) bool { return r.Side != "" })
	if body := requests[len(requests)-1].Body; !strings.Contains(body, has) || strings.Contains(body, lacks) {
		c.Errorf("the conversation should have %q and not %q", has, lacks)
	}
}
