package mcp_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestAHelperInAWorktreeAsksThePersonWhileItsStarterWaits(t *testing.T) {
	w := newWorld(t)
	lead := w.start("lead", "--delegate")
	m := w.modelOf("lead")
	m.call("list_agents", nil, "You are lead", "puppet", "no other agent")

	task := args{"kind": "puppet", "prompt": "edit nötes.txt", "name": "writer", "worktree": "fix/notes"}
	asked := m.call("start_agent", task, "writer asks the person: Make this edit?", "wait_for_agent")
	helper := w.Agent("writer")
	if got := helper.Get(); got.HelperOf != lead.ID || got.StartedBy != lead.ID || got.Branch != "fix/notes" || !got.NeedsYou {
		t.Fatalf("the helper is %+v", got)
	}
	sent := w.messages("writer")[0]
	if sent.From != lead.ID || !strings.Contains(sent.Text, "from the agent lead, not from a person") || !strings.Contains(asked, sent.ID) {
		t.Fatalf("its prompt is %+v, and the starter was told %q", sent, asked)
	}
	w.want(result{text: w.Run("list")}, false, "delegates", "helper of lead")

	waiting := m.begin("wait_for_agent", args{"handle": sent.ID})
	helper.Answer(helper.AwaitQuestion(), 1)
	w.want(<-waiting, false, "writer has ended turn 1", "+1 -0 in 1 file", "Its reply")
	repo.Equal(t, "whether the helper still needs the person", helper.Get().NeedsYou, false)
	m.call("read_diff", args{"agent": "writer"}, "+A line from the practice agent.", "tes.txt")
	m.call("read_diff", args{"agent": "writer", "path": "sub"}, "No changes")
	m.call("read_log", args{"agent": "writer"}, "Turn 1", "[user] edit nötes.txt", "[agent]")
	m.call("list_agents", nil, "writer: practice; idle; started by you")
	m.call("start_agent", task, "repeats an earlier one", "writer has ended turn 1")

	m.refused("send_message", args{"agent": "writer", "text": "fail"}, "the turn of writer failed", "it failed, as you asked")
	failed := w.messages("writer")[1]
	helper.Send("hello").AwaitReply()
	m.refused("wait_for_agent", args{"handle": failed.ID}, "it failed, as you asked")
	w.Refuses(4, "it failed, as you asked", "reply", "writer", "--turn", "2")
	m.call("stop_agent", args{"agent": "writer"}, "writer has stopped")
	m.refused("send_message", args{"agent": "writer", "text": "more"}, "writer has exited; start another")
	repo.Equal(t, "the agents", w.AgentNames(), []string{"lead", "writer"})
}

func TestARepeatedCallSendsNothingTwice(t *testing.T) {
	w := newWorld(t)
	w.start("lead", "--delegate")
	hasty, patient := w.modelOf("lead", "--wait", "1s"), w.modelOf("lead")
	// On a loaded machine, a second may not be enough to get as far as a handle.
	untilHandle := func(tool string, arguments args) {
		w.Eventually("a handle", func() bool { return strings.Contains(hasty.try(tool, arguments).text, `"handle"`) })
	}
	task := args{"kind": "puppet", "prompt": "hold one"}
	untilHandle("start_agent", task)
	untilHandle("start_agent", task)
	repo.Equal(t, "the agents", w.AgentNames(), []string{"lead", "puppet"})

	message := args{"agent": "puppet", "text": "hold two"}
	untilHandle("send_message", message)
	// Another server stands for one that the CLI has started again. The wait also outlasts the daemon.
	again := patient.begin("send_message", message)
	patient.awaitProgress("puppet  working")
	w.RestartDaemon()
	w.Release("one")
	w.Release("two")
	w.want(<-again, false, "nothing was sent again", "ended turn 2")
	repo.Equal(t, "the number of messages", len(w.messages("puppet")), 2)

	// Once the reply has been given, the same words are a new message.
	patient.call("send_message", message, "ended turn 3")
	// The new daemon has the person's environment for a helper from the holder.
	patient.call("start_agent", args{"kind": "puppet", "prompt": "hello", "name": "second"}, "second has ended turn 1")
}

func TestASetUpThatOutlastsTheCallGoesOn(t *testing.T) {
	w := newWorld(t)
	gate := filepath.Join(w.Root, "gate")
	w.WriteFile(".agentd.toml", fmt.Sprintf("setup = ['echo run >> %s.runs; until [ -e %[1]s ]; do sleep 0.05; done']\n", gate))
	w.start("lead", "--delegate")
	task := args{"kind": "puppet", "prompt": "hello", "worktree": "slow"}
	w.modelOf("lead").refused("start_agent", task, "agentd trust", "is for a person")
	w.Run("trust", "--yes")
	m := w.modelOf("lead", "--wait", "1s")
	m.call("start_agent", task, "Make this same call again")
	w.WriteFile(gate, "")
	w.Eventually("the reply", func() bool { return strings.Contains(m.call("start_agent", task), "slow has ended turn 1") })
	repo.Equal(t, "the runs of the set-up", w.Read(gate+".runs"), "run\n")
}

func TestALongDiffComesInPages(t *testing.T) {
	w := newWorld(t)
	w.start("lead", "--delegate")
	m := w.modelOf("lead")
	done := m.begin("start_agent", args{"kind": "puppet", "prompt": "hold " + filepath.Join(w.Root, "gate"), "name": "writer"})
	w.awaitWorking("writer").AwaitScreen("hold ")
	const lines = 3000
	w.WriteFile("long.txt", strings.Repeat("日本語 and more\n", lines))
	w.Release(filepath.Join(w.Root, "gate"))
	w.want(<-done, false, "+3000 -0")
	var whole string
	for arguments := (args{"agent": "writer"}); ; {
		page := m.call("read_diff", arguments)
		if whole += page; len(page) > 21_000 {
			t.Fatalf("a page has %d bytes", len(page))
		}
		next := regexp.MustCompile(`offset (\d+)\.\]$`).FindStringSubmatch(page)
		if next == nil {
			break
		}
		arguments["offset"], _ = strconv.Atoi(next[1])
	}
	repo.Equal(t, "the lines", strings.Count(whole, "+日本語 and more\n"), lines)
	m.refused("read_diff", args{"agent": "writer", "offset": -1}, "no page starts")
}

func TestStopOffersToTakeTheHelpersToo(t *testing.T) {
	w := newWorld(t)
	w.configure("delegate = true\n")
	w.start("lead")
	w.start("bystander")
	w.may("lead", "start", "--name", "child", "puppet")
	w.may("child", "start", "--name", "grandchild", "puppet")
	out := w.Try("stop", "lead")
	w.want(result{out.Stderr, out.Code != 0}, false, "lead leaves 2 running helpers (child, grandchild)", "stop --helpers lead")
	exited := func(name string) bool { return w.Agent(name).Get().Process == rpc.ProcessExited }
	repo.Equal(t, "whether the child has exited", exited("child"), false)

	// The question on a terminal, which an agent of the kind generic provides.
	w.Run("start", "--name", "person", "--", "sh", "-c", "agentd stop lead; echo over; exec cat")
	person := w.Agent("person")
	person.AwaitScreen("Stop them too? [y/N]")
	person.Type("y", "Enter")
	person.AwaitScreen("over")
	repo.Equal(t, "who has exited", []bool{exited("child"), exited("grandchild"), exited("bystander")}, []bool{true, true, false})
}
