package mcp_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

const forAPerson = "is for a person"

func TestOnlyAPersonAnswersOrPressesKeys(t *testing.T) {
	w := newWorld(t)
	lead := w.start("lead", "--delegate")
	w.may("lead", "start", "--name", "helper", "puppet")
	asking := w.start("asking")
	asking.Send("approve")
	question := asking.AwaitQuestion()
	w.WriteFile("plan.toml", "[[task]]\nname = 'a'\nkind = 'puppet'\nprompt = 'hello'\n")

	for _, agent := range []string{"lead", "helper"} {
		for _, command := range []string{"answer asking 1", "keys asking Enter", "attach asking", "attach --stdio asking", "send --command asking /exit"} {
			w.mayNot(agent, forAPerson, strings.Fields(command)...)
		}
	}
	for _, command := range []string{
		"insert asking yes", "peek asking", "plan run plan.toml", "undo helper", "redo helper", "land helper", "prune", "rm helper",
		"rename helper other", "resume helper", "continue asking", "trust --revoke", "review asking --accept", "daemon stop",
		"daemon restart", "serve --replace", "retry helper", "record helper a.cast", "comment helper sub/readme:1 why",
		"handoff helper --to fake",
	} {
		w.mayNot("lead", forAPerson, strings.Fields(command)...)
	}

	// Neither an empty environment nor a parent that has left changes who asks.
	orphan := fmt.Sprintf(`(env -i AGENTD_HOME=%s sh -c 'read -r go <"$0"; exec %s answer asking 1 2>&1' "$0.gate" &)`, w.AgentdHome, w.Binary)
	w.want(result{text: w.shell("lead", `mkfifo "$0.gate"; { `+orphan+`; echo >"$0.gate"; } | cat`).Stdout}, false, forAPerson)

	// Nor does a new daemon, or a new run.
	w.RestartDaemon()
	w.mayNot("helper", forAPerson, "answer", "asking", "1")
	lead.Do(rpc.MethodAgentStop)
	lead.Resume()
	w.mayNot("lead", forAPerson, "answer", "asking", "1")

	repo.Equal(t, "the open question", asking.Get().Question.ID, question.ID)
	// An agent that does not delegate is as free as it was, whatever it claims.
	w.start("plain")
	out := w.shell("plain", "AGENTD_AGENT="+lead.ID+" agentd answer asking 1")
	w.want(result{out.Stderr, out.Code != 0}, false)
}

func TestAnAgentCannotHaveAnotherGiveAnApproval(t *testing.T) {
	w := newWorld(t)
	w.start("lead", "--delegate")
	peer, asking := w.start("peer"), w.start("asking")
	asking.Send("approve")
	asking.AwaitQuestion()
	w.may("lead", "send", "--wait", "peer", "hold")
	w.mayNot("peer", forAPerson, "answer", "asking", "1")
	w.RestartDaemon()
	w.mayNot("peer", forAPerson, "answer", "asking", "1")
	w.Release("release")
	w.MustCall(rpc.MethodMessageWait, rpc.MessageWaitParams{ID: w.messages(peer.ID)[0].ID, For: "reply"}, &rpc.Message{})
	w.may("peer", "answer", "asking", "1")
}

func TestTheGuardsHoldWhenAnAgentsRequestIsTakenUpAgain(t *testing.T) {
	w := newWorld(t)
	w.onLimit("continue")
	lead, peer := w.start("lead", "--delegate"), w.start("peer")
	w.may("lead", "send", "peer", "limit 1s")
	w.Eventually("the word to go on", func() bool { return len(w.messages("peer")) == 2 })
	repo.Equal(t, "whose word it is", w.messages("peer")[1].From, lead.ID)

	w.shell("lead", "agentd send --reply peer fail")
	var retry rpc.Message
	w.MustCall(rpc.MethodMessageRetry, rpc.MessageEditParams{ID: w.messages("peer")[2].ID, Text: "hold"}, &retry)
	peer.Await("at work on the retry", func(a rpc.Agent) bool { return a.TurnNumber == 4 })
	w.mayNot("peer", forAPerson, "keys", "lead", "Left")
}

// Each method is asked about another project's agent, with every parameter that could name it.
func TestNoMethodLeadsOutOfTheProject(t *testing.T) {
	w := newWorld(t)
	w.start("lead", "--delegate")
	stranger := w.start("stranger", "--cwd", w.Home)
	secret := stranger.Send("a secret").AwaitReply()
	params := args{"agent": stranger.ID, "id": secret.ID, "text": "hello", "query": "secret", "project": w.Home, "cwd": w.Home, "kind": "claude", "all": true}
	conn := rpc.NewClient(w.pipeTo("lead", "serve", "--stdio"), nil)
	defer conn.Close()

	got := map[string][]string{}
	for _, method := range rpc.Requests() {
		var answer json.RawMessage
		var reason string
		if err := conn.Call(t.Context(), method.Name, params, &answer); err != nil {
			reason = rpc.AsError(err).Reason
		}
		got[reason] = append(got[reason], method.Name)
		if text := string(answer); strings.Contains(text, stranger.ID) || strings.Contains(text, "secret") {
			t.Errorf("%s gives %s", method.Name, text)
		}
	}
	delete(got, "personOnly")
	repo.Equal(t, "the methods that an agent has", got, map[string][]string{
		"": strings.Fields("initialize daemon/status daemon/asAgent kind/list agent/list agent/subscribe session/search"),
		"otherProject": strings.Fields(`agent/get agent/wait agent/explain agent/trace agent/reply agent/turns agent/log agent/diff agent/file
			agent/compare agent/markSeen agent/start agent/interrupt agent/stop agent/send message/list message/get message/wait message/cancel session/usage review/get`),
	})
}

func TestAHandoffIsNoDelegationAndEndsNone(t *testing.T) {
	w := newWorld(t)
	lead := w.start("lead", "--delegate")
	w.may("lead", "start", "--name", "helper", "fake")
	w.Run("start", "--name", "plain", "fake")
	for _, name := range []string{"helper", "plain"} {
		w.Agent(name).Send("hello").AwaitReply()
		w.Run("handoff", name, "--to", "puppet", "--name", name+"-next")
	}
	repo.Equal(t, "whose helpers they are", []string{w.Agent("helper-next").Get().HelperOf, w.Agent("plain-next").Get().HelperOf}, []string{lead.ID, ""})
	w.may("plain-next", "keys", "lead", "Left")
	w.mayNot("helper-next", forAPerson, "keys", "lead", "Left")
	// It is still one deep, so it may start a helper.
	w.may("helper-next", "start", "puppet")
	w.may("lead", "stop", "--helpers", "helper-next")
}

func TestTheGuardsHoldFromAProgramsFirstMoment(t *testing.T) {
	w := newWorld(t)
	w.start("other")
	for range 3 {
		path := w.scratch()
		out := w.Try("start", "--delegate", "--", "sh", "-c", `agentd keys other x >"$0.out" 2>"$0.err"; echo $? >"$0.code"`, path)
		w.want(result{out.Stderr, out.Code != 0}, false, "has no tools to ask other agents: it takes no MCP server")
		w.want(result{text: w.outputOf(path).Stderr}, false, forAPerson)
	}
}

func TestAnAgentStartsOnlyKindsAndProfilesInItsProject(t *testing.T) {
	w := newWorld(t)
	w.Env["FROM_PERSON"] = "yes"
	w.start("lead", "--delegate")
	const onlyKinds = "starts only a kind or a profile"
	w.mayNot("lead", onlyKinds, "start", "sh")
	w.mayNot("lead", onlyKinds, "start", "puppet", "--yolo")
	w.mayNot("lead", onlyKinds, "start", "--kind", "puppet", "sh")
	w.mayNot("lead", "set-up commands", "start", "--worktree", "b", "--setup", "true", "puppet")
	w.mayNot("lead", "not in your project", "start", "--cwd", w.Home, "puppet")
	w.mayNot("lead", "its own machine", "start", "--host", "elsewhere", "puppet")
	m := w.modelOf("lead")
	m.refused("start_agent", args{"kind": "puppet --yolo", "prompt": "hello"}, onlyKinds, "puppet")
	m.refused("start_agent", args{"kind": "puppet", "prompt": "hello", "env": args{"A": "b"}}, "env")
	m.refused("start_agent", args{"kind": "puppet", "prompt": " "}, "prompt is empty")
	repo.Equal(t, "the agents", w.AgentNames(), []string{"lead"})

	w.shell("lead", "FROM_PERSON=no FROM_AGENT=yes agentd start --name helper --cwd sub puppet")
	repo.Equal(t, "the helper's environment and folder", w.shell("helper", `echo "$FROM_PERSON,$FROM_AGENT,$PWD"`).Stdout, "yes,,"+w.Path("sub")+"\n")
}

func TestAnAgentReachesOnlyItsProjectAndStopsOnlyItsHelpers(t *testing.T) {
	w := newWorld(t)
	elsewhere := filepath.Join(w.Home, "elsewhere")
	w.must(os.Mkdir(elsewhere, 0o700))
	w.start("lead", "--delegate")
	peer, stranger := w.start("peer", "--worktree", "peer"), w.start("stranger", "--cwd", elsewhere)
	secret := stranger.Send("a secret").AwaitReply()
	persons := peer.Send("hold " + w.scratch()).AwaitDelivered()
	watched := w.scratch()
	w.launch("lead", watched, `exec agentd watch --json >"$0.out"`)
	w.Eventually("the watch to begin", func() bool { return strings.Contains(w.Read(watched+".out"), peer.ID) })

	m := w.modelOf("lead")
	for tool, arguments := range map[string]args{
		"send_message": {"agent": "stranger", "text": "hello"}, "wait_for_agent": {"handle": secret.ID},
		"read_log": {"agent": "stranger"}, "read_diff": {"agent": "stranger"}, "stop_agent": {"agent": "stranger"},
	} {
		m.refused(tool, arguments, "not in your project")
	}
	w.mayNot("lead", "not in your project", "send", "stranger", "hello")
	w.mayNot("lead", "not in your project", "messages", "stranger")
	const notYours = "you did not start peer"
	m.refused("stop_agent", args{"agent": "peer"}, notYours)
	w.mayNot("lead", notYours, "interrupt", "peer")
	w.mayNot("lead", notYours, "send", "--when", "interrupt", "peer", "hello")
	w.mayNot("lead", notYours, "log", "--unseen", "peer")
	w.mayNot("lead", "you did not send", "cancel", persons.ID)

	stranger.Send("another secret").AwaitReply()
	w.Run("rename", "peer", "renamed")
	w.Eventually("the watch to go on", func() bool { return strings.Contains(w.Read(watched+".out"), "renamed") })
	seen := m.call("list_agents", nil, "renamed") + w.may("lead", "list", "--all") + w.may("lead", "search", "--json", "secret") + w.Read(watched+".out")
	if strings.Contains(seen, "stranger") || strings.Contains(seen, "secret") {
		t.Fatalf("the agent saw another project's:\n%s", seen)
	}
}

func TestNoAgentWaitsForItselfOrClosesARing(t *testing.T) {
	w := newWorld(t)
	models := map[string]*model{}
	for _, name := range []string{"a", "b", "c"} {
		w.start(name, "--delegate")
		models[name] = w.modelOf(name)
	}
	models["a"].refused("send_message", args{"agent": "a", "text": "hello"}, "you are a")
	models["a"].refused("wait_for_agent", args{"agent": "a"}, "you are a")

	first, second := models["a"].begin("send_message", args{"agent": "b", "text": "hold"}), models["b"].begin("send_message", args{"agent": "c", "text": "hold"})
	w.Eventually("both to wait", func() bool { return w.shell("c", "agentd wait a --for idle").Code == 5 })
	models["c"].refused("send_message", args{"agent": "a", "text": "hello"}, "a is waiting for b, which is waiting for you", "end your turn")
	models["b"].refused("wait_for_agent", args{"agent": "a"}, "a is waiting for you")
	repo.Equal(t, "the messages to a", len(w.messages("a")), 0)

	w.Release("release")
	w.want(<-first, false, "b has ended")
	w.want(<-second, false, "c has ended")
	models["c"].call("send_message", args{"agent": "a", "text": "hello"}, "a has ended")
}

func TestDelegationIsTwoDeepWithEightHelpersEach(t *testing.T) {
	w := newWorld(t)
	w.start("lead", "--delegate")
	w.may("lead", "start", "--name", "child", "puppet")
	w.may("child", "start", "--name", "grandchild", "puppet")
	w.modelOf("grandchild").refused("start_agent", args{"kind": "puppet", "prompt": "hello"}, "at most 2 deep", "yourself")

	out := w.shell("lead", "for i in 1 2 3 4 5 6 7 8 9; do agentd start puppet & done; wait")
	repo.Equal(t, "the starts that went through", strings.Count(out.Stdout, "started in"), rpc.MaxHelpers-1)
	repo.Equal(t, "the refusals", strings.Count(out.Stderr, "limit of 8 running agents"), 2)
	w.modelOf("lead").call("stop_agent", args{"agent": "child"})
	repo.Equal(t, "the child's helper", w.Agent("grandchild").Get().Process, rpc.ProcessExited)
	w.may("lead", "start", "puppet")
}

func TestTwentyMessagesNeedAPersonsWord(t *testing.T) {
	w := newWorld(t)
	a, b := w.start("a", "--delegate"), w.start("b", "--delegate")
	exchange := func(each int) {
		t.Helper()
		for _, pair := range [][2]string{{"a", "b"}, {"b", "a"}} {
			out := w.shell(pair[0], fmt.Sprintf("for i in $(seq %d); do agentd send %s hold || exit; done", each, pair[1]))
			w.want(result{out.Stderr, out.Code != 0}, false)
		}
	}
	const limit = "limit of 20 messages"
	exchange(rpc.MaxExchange / 2)
	w.modelOf("a").refused("send_message", args{"agent": "b", "text": "one more"}, limit, "tell the person")
	w.RestartDaemon()
	w.mayNot("b", limit, "send", "a", "one more")

	b.Send("go on")
	exchange(rpc.MaxExchange / 2)
	w.mayNot("a", limit, "send", "b", "one more")

	// A prompt that is typed in the terminal is a person's word too.
	for _, m := range w.messages("a") {
		_ = w.Call(rpc.MethodMessageCancel, rpc.MessageParams{ID: m.ID}, &rpc.Message{})
	}
	w.Release("release")
	before := a.AwaitReady().TurnNumber
	w.mayNot("a", limit, "send", "b", "one more")
	a.Type("go on", "Enter")
	a.Await("past the typed turn", func(got rpc.Agent) bool { return got.TurnNumber > before })
	w.Eventually("a message to pass", func() bool { return w.shell("a", "agentd send b hello").Code == 0 })
}

func TestTheGuardsAlsoHoldForACLIOutsideAgentd(t *testing.T) {
	w := newWorld(t)
	w.start("peer")
	w.start("stranger", "--cwd", w.Home)
	m := w.outsideModel()
	m.call("start_agent", args{"kind": "puppet", "prompt": "hello", "name": "helper"}, "helper has ended turn 1")
	m.call("send_message", args{"agent": "peer", "text": "hello"}, "peer has ended turn 1")
	w.want(result{text: w.messages("peer")[0].Text}, false, "from the agent a CLI in demo")
	m.refused("send_message", args{"agent": "stranger", "text": "hello"}, "not in your project")
	m.refused("stop_agent", args{"agent": "peer"}, "you did not start")
	w.mayNot("helper", forAPerson, "keys", "peer", "x")
	w.outsideModel().call("stop_agent", args{"agent": "helper"}, "has stopped")
}
