package programs

import (
	"fmt"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/rpc"
)

// lineProgram logs each line that it reads at its prompt. After "ask" it asks, and after
// "wait" it is silent until the file "gate" exists.
const lineProgram = `#!/bin/sh
while printf '%s' "$PROMPT" && read -r line; do
	echo "$line" >> heard
	case $line in
	ask) printf '%s' "$1"; read -r answer; echo "answer $answer" >> heard;;
	wait) echo busy; until [ -e gate ]; do sleep 0.05; done;;
	esac
	echo noted
done
`

func TestAProgramThatNoRuleKnows(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	write(t, s.Bin+"/chatter", lineProgram)
	s.Env["PROMPT"] = "> "
	agent := s.Start(rpc.StartParams{Command: []string{"chatter", "Overwrite? [y/N] "}})
	awaitKind(agent, "generic")

	agent.Type("half")
	agent.AwaitHeld(rpc.HoldDraft)
	first := agent.Send("ask")
	first.AwaitHeld(rpc.HoldDraft)
	agent.Press("C-u")
	first.AwaitDelivered()
	question := agent.AwaitQuestion()
	second := agent.Send("yes, the second")
	second.AwaitHeld(rpc.HoldQuestion)
	agent.Answer(question, 1)
	second.AwaitDelivered()
	agent.AwaitReady()

	for _, text := range []string{"two\nlines", "!ls"} {
		if out := s.Try("send", "--wait", agent.Name, text); out.Code == 0 {
			s.Fatalf("%q was sent", text)
		}
	}
	if heard := contents(s.Path("heard")); heard != "ask\nanswer y\nyes, the second\n" {
		s.Fatalf("the program heard %q", heard)
	}
	if out := s.Try("send", "--reply", agent.Name, "last"); out.Code != 0 || out.Stdout != "" || !strings.Contains(out.Stderr, "agentd peek") {
		s.Fatalf("with no transcript, --reply gave %+v", out)
	}
}

func TestAPromptLikeAShellsTakesNothing(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	write(t, s.Bin+"/chatter", lineProgram)
	s.Env["PROMPT"] = "me@far:~$ "
	agent := s.Start(rpc.StartParams{Command: []string{"chatter"}})
	agent.AwaitScreen("me@far:~$")
	if out := s.Try("send", "--wait", "--timeout", "2", agent.Name, "ls"); out.Code != 3 || s.Exists("heard") {
		s.Fatalf("got %+v", out)
	}
}

func TestAProfileWithPatterns(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	write(t, s.Bin+"/chatter", lineProgram)
	write(t, s.AgentdHome+"/config.toml", `[agents.bot]
command = "chatter"
args = ["Allow what? "]
env = { PROMPT = "bot % " }
input = '^bot % $'
working = '^busy'
question = '^Allow .*\?$'
`)
	s.Run("start", "--name", "b", "bot")
	agent := s.Agent("b")
	awaitKind(agent, "bot")
	// These turns are over before the working pattern could match.
	agent.Send("quick")
	if got := agent.Send("quick").AwaitReply(); got.Status != rpc.StatusDelivered || got.Turn != rpc.TurnCompleted {
		s.Fatalf("got %+v", got)
	}
	agent.Send("wait").AwaitDelivered()
	next := agent.Send("ask")
	next.AwaitHeld(rpc.HoldTurn)
	s.Eventually("explain to name the pattern", func() bool { return strings.Contains(s.Run("explain", "b"), "working matches row 6") })
	s.WriteFile("gate", "")
	agent.AnswerWith(*agent.AwaitHeld(rpc.HoldQuestion).Question, "all")
	agent.AwaitReady()
	if heard := contents(s.Path("heard")); heard != "quick\nquick\nwait\nask\nanswer all\n" {
		s.Fatalf("the program heard %q", heard)
	}

	s.WriteFile("bot.cast", fmt.Sprintln(`{"version":2,"width":40,"height":9}`)+fmt.Sprintln(`[0.1,"o","bot $ "]`))
	if out := s.Run("replay", "bot.cast", "--kind", "bot"); !strings.Contains(out, "input does not match row 1") {
		s.Fatalf("replay says %s", out)
	}
}

func TestAnExitAndAResumeAreNewStates(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent := s.Start(rpc.StartParams{Command: []string{"cat"}})
	started := agent.Get().StateSince
	stopped := agent.Do(rpc.MethodAgentStop).StateSince
	if resumed := agent.Resume().StateSince; !stopped.After(started) || !resumed.After(stopped) {
		t.Errorf("stateSince went from %v to %v and %v", started, stopped, resumed)
	}
}
