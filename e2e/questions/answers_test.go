package questions

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/creack/pty"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestABadAnswerPressesNoKey(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	agent.Send("approve; approve")
	first := agent.AwaitQuestion()
	agent.Answer(first, 1)
	second := agent.AwaitQuestion()
	if second.ID == first.ID || second.Text != first.Text {
		t.Fatalf("first %+v, second %+v", first, second)
	}
	before := agent.Input()
	for reason, params := range map[string]rpc.AnswerParams{
		"staleQuestion":    {Question: first.ID, Options: []int{1}},
		"noQuestionGiven":  {Options: []int{1}},
		"noOption":         {Question: second.ID},
		"optionOutOfRange": {Question: second.ID, Options: []int{9}},
		"tooManyOptions":   {Question: second.ID, Options: []int{1, 2}},
		"textNotTaken":     {Question: second.ID, Options: []int{1}, Text: "why not"},
	} {
		params.Agent = agent.ID
		testrig.WantReason(t, s.Call(rpc.MethodAgentAnswer, params, nil), reason)
	}
	testrig.WantReason(t, s.Call(rpc.MethodAgentInterrupt, rpc.AgentParams{Agent: agent.ID}, nil), "question")
	if after := agent.Input(); after != before {
		t.Errorf("the agent got %q", after[len(before):])
	}
}

func TestTicksTextAndASeries(t *testing.T) {
	_, agent := testrig.WithFake(t, fake.Faults{})
	agent.Send("tick; choose; several")
	question := agent.AwaitQuestion()
	want := []string{question.Options[0].Label + ", " + question.Options[2].Label}
	agent.Answer(question, 3, 1)
	agent.AnswerWith(agent.AwaitQuestion(), "my own")
	question = agent.AwaitQuestion()
	for question.Kind != rpc.QuestionReview {
		next := agent.Answer(question, 1).Next
		if next == nil {
			t.Fatalf("no question followed %+v", question)
		}
		question = *next
	}
	agent.Answer(question, 1)
	agent.AwaitReady()
	if got := agent.Answers(); got[0] != want[0] || !strings.HasSuffix(got[1], "my own") {
		t.Errorf("the answers were %q", got)
	}
}

// Each racer picks another option, so the agent's log shows who won and that the others pressed nothing.
func TestTwoClientsAndAKeyboardRace(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	attach := s.Command("attach", agent.Name)
	keyboard, err := pty.StartWithSize(attach, &pty.Winsize{Cols: 100, Rows: 30})
	if err != nil {
		t.Fatal(err)
	}
	attached := make(chan struct{})
	go func() {
		signal, buffer := sync.OnceFunc(func() { close(attached) }), make([]byte, 1<<16)
		for n, err := 0, error(nil); err == nil; n, err = keyboard.Read(buffer) {
			if strings.Contains(string(buffer[:n]), "Practice") {
				signal()
			}
		}
	}()
	defer func() { _, _, _ = attach.Process.Kill(), attach.Wait(), keyboard.Close() }()
	<-attached
	clients := []*rpc.Conn{s.Connect(nil), s.Connect(nil)}

	wins := map[string]int{}
	for round := range 100 {
		agent.Send(fmt.Sprintf("choose; hold gate%d", round))
		question := agent.AwaitQuestion()
		errs := make([]error, len(clients))
		var racers sync.WaitGroup
		for i, client := range clients {
			racers.Go(func() {
				params := rpc.AnswerParams{Agent: agent.ID, Question: question.ID, Options: []int{i + 1}}
				errs[i] = client.Call(t.Context(), rpc.MethodAgentAnswer, params, nil)
			})
		}
		racers.Go(func() { _, _ = keyboard.WriteString("3") })
		racers.Wait()
		agent.Await("the turn to go on", func(a rpc.Agent) bool { return a.Question == nil })

		winner := 2
		for i, err := range errs {
			if err != nil {
				testrig.WantReason(t, err, "staleQuestion")
			} else if winner == 2 {
				winner = i
			} else {
				t.Fatalf("round %d: both clients were told that they won", round)
			}
		}
		if answers := agent.Answers(); len(answers) != round+1 || answers[round] != question.Options[winner].Label {
			t.Fatalf("round %d: racer %d won, but the agent has %q", round, winner, answers[round:])
		}
		wins[question.Options[winner].Label]++
		// The person's key may have come after the dialog closed, and be a draft now.
		_, _ = keyboard.WriteString("\x15")
		s.Eventually("the keyboard's last key", func() bool { return strings.HasSuffix(agent.Input(), "\x15") })
		s.Release(fmt.Sprint("gate", round))
	}
	t.Log(wins)
}

func TestNotifyCommandGetsEventsAndMayHang(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	config := `notify_command = "cat >> ` + s.Path("events") + `; exec sleep 600"`
	if err := os.WriteFile(s.AgentdHome+"/config.toml", []byte(config), 0o600); err != nil {
		t.Fatal(err)
	}
	agent.Send("approve")
	agent.Answer(agent.AwaitQuestion(), 1)
	agent.Send("fail").AwaitReply()
	var events []string
	s.Eventually("three events", func() bool {
		data, _ := os.ReadFile(s.Path("events"))
		events = nil
		for line := range strings.Lines(string(data)) {
			var event struct {
				Event string
				Agent rpc.Agent
			}
			if json.Unmarshal([]byte(line), &event) == nil && event.Agent.ID == agent.ID {
				events = append(events, event.Event)
			}
		}
		return len(events) >= 3
	})
	if slices.Sort(events); !slices.Equal(events, []string{"failed", "finished", "waiting"}) {
		t.Errorf("got %q", events)
	}
}

func TestWaitingLastsUntilASignalledQuestionIsDrawnOrGivenUp(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	s.WriteFile(s.AgentdHome+"/config.toml", `notify_command = ["touch", "`+s.Path("notified")+`"]`)
	agent := s.Start(rpc.StartParams{Kind: "practice", Command: []string{"sh", "-c", `printf '\033]7501;state=blocked\033\\'; exec cat`}})
	agent.AwaitHeld(rpc.HoldQuestion)
	if got := s.Try("wait", agent.Name, "--for", "waiting", "--timeout", "0.01"); got.Code != 3 && !s.Exists("notified") {
		t.Errorf("the wait ended with no question to answer: %+v", got)
	}
	s.Run("wait", agent.Name, "--for", "waiting")
	s.Eventually("the notification", func() bool { return s.Exists("notified") })
}
