package queue

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestNoByteReachesAnOpenApproval(t *testing.T) {
	_, agent := testrig.WithFake(t, fake.Faults{})
	agent.Send("approve")
	question := agent.AwaitQuestion()
	before := agent.Input()
	for _, when := range []rpc.When{rpc.WhenNow, rpc.WhenReady} {
		agent.SendWith(rpc.SendParams{Text: string(when), When: when}).AwaitHeld(rpc.HoldQuestion)
	}
	if after := agent.Input(); after != before {
		t.Errorf("the agent got %q", after[len(before):])
	}
	agent.Answer(question, 1)
	agent.WantPrompts("approve", "now", "ready")
}

func TestAnEnterTakenAsANewlineIsPressedAgain(t *testing.T) {
	_, agent := testrig.WithFake(t, fake.Faults{NewlineWithin: 300 * time.Millisecond})
	var want []string
	for i := range 20 {
		want = append(want, fmt.Sprint("message ", i))
		agent.Send(want[i])
	}
	agent.WantPrompts(want...)
}

func TestAnEnterThatIsNeverTakenFailsAndLeavesNoText(t *testing.T) {
	_, agent := testrig.WithFake(t, fake.Faults{NewlineWithin: time.Hour})
	if got := agent.Send("stuck").Fate(); got.Status != rpc.StatusFailed || got.Text != "stuck" {
		t.Errorf("got %+v", got)
	}
	agent.WantPrompts()
}

func TestAnAgentThatLooksBusyLateGetsOneCopy(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{BusyAfter: 5 * time.Second})
	agent.Send("hold gate")
	second := agent.Send("second")
	agent.Await("the turn", func(a rpc.Agent) bool { return a.Activity == rpc.ActivityWorking })
	second.AwaitHeld(rpc.HoldTurn)
	if input := agent.Input(); strings.Count(input, "\r") != 1 || strings.Contains(input, "second") {
		t.Errorf("the agent got %q", input)
	}
	s.Release("gate")
	agent.WantPrompts("hold gate", "second")
}

func TestNowGoesIntoTheAgentsOwnQueue(t *testing.T) {
	s, agent := testrig.WithBusyFake(t)
	agent.Send("later")
	now := agent.SendWith(rpc.SendParams{Text: "now", When: rpc.WhenNow})
	now.AwaitDelivered()
	s.Release("gate")
	if reply := now.AwaitReply().Reply; reply != "You said: now" {
		t.Errorf("the reply is %q", reply)
	}
	agent.WantPrompts("hold gate", "now", "later")
}

func TestAnInterruptingMessagePausesNothing(t *testing.T) {
	_, agent := testrig.WithBusyFake(t)
	agent.Send("later")
	agent.SendWith(rpc.SendParams{Text: "urgent", When: rpc.WhenInterrupt})
	agent.WantPrompts("hold gate", "urgent", "later")
}

func TestADraftHoldsAMessageAndIsLeftAlone(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	agent.Type("half a sent")
	for _, when := range []rpc.When{rpc.WhenInterrupt, rpc.WhenNow, rpc.WhenReady} {
		agent.SendWith(rpc.SendParams{Text: string(when), When: when}).AwaitHeld(rpc.HoldDraft)
	}
	s.Run("insert", agent.Name, "ence")
	agent.AwaitScreen("half a sentence")
	agent.Press("C-u")
	agent.WantPrompts("interrupt", "now", "ready")
}

func TestFiveSendersGetFiveTurnsInTheOrderAccepted(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	var senders sync.WaitGroup
	for i := range 5 {
		senders.Go(func() { s.Try("send", agent.Name, fmt.Sprint("from ", i)) })
	}
	senders.Wait()
	var accepted []rpc.Message
	s.RunJSON(&accepted, "messages", agent.Name)
	if len(accepted) != 5 {
		t.Fatalf("%d were accepted", len(accepted))
	}
	agent.WantPrompts(accepted[0].Text, accepted[1].Text, accepted[2].Text, accepted[3].Text, accepted[4].Text)
}

func TestCancelEditRetryAndKeys(t *testing.T) {
	s, agent := testrig.WithBusyFake(t)
	first, second := agent.Send("first"), agent.Send("second")
	third := agent.SendWith(rpc.SendParams{Text: "third", Key: "k"})
	if again := agent.SendWith(rpc.SendParams{Text: "third", Key: "k"}); again.ID != third.ID {
		t.Error("the same key made a second message")
	}
	s.Run("cancel", second.ID)
	s.MustCall(rpc.MethodMessageEdit, rpc.MessageEditParams{ID: first.ID, Text: "edited"}, nil)
	s.Release("gate")
	agent.WantPrompts("hold gate", "edited", "third")
	testrig.WantReason(t, s.Call(rpc.MethodMessageCancel, rpc.MessageParams{ID: first.ID}, nil), "tooLate")
	for range 2 {
		s.MustCall(rpc.MethodMessageRetry, rpc.MessageEditParams{ID: second.ID}, nil)
	}
	agent.WantPrompts("hold gate", "edited", "third", "second")
}

func TestAWaitingMessageSurvivesItsSenderAndTheDaemon(t *testing.T) {
	s, agent := testrig.WithBusyFake(t)
	pid := agent.Get().PID
	sender := s.Command("send", agent.Name, "queued", "--wait")
	if err := sender.Start(); err != nil {
		t.Fatal(err)
	}
	agent.Await("the message", func(a rpc.Agent) bool { return a.Queued == 1 })
	_ = sender.Process.Kill()
	_ = sender.Wait()
	s.KillDaemon()
	if got := agent.Get(); got.PID != pid || got.HeldBy != rpc.HoldTurn || got.Turn != rpc.TurnRunning {
		t.Errorf("after the kill: %+v", got)
	}
	s.Release("gate")
	agent.WantPrompts("hold gate", "queued")
}

func TestAQuestionBetweenPasteAndEnterIsNotAnswered(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{Ambushes: 1})
	message := agent.Send("mine")
	question := agent.AwaitQuestion()
	s.KillDaemon()
	if got := message.Get(); got.Status != rpc.StatusSending || strings.Contains(agent.Input(), "\r") || len(agent.Answers()) > 0 {
		t.Fatalf("the message is %s, and the agent got %q", got.Status, agent.Input())
	}
	agent.Answer(question, 1)
	message.AwaitReply()
	if prompts := agent.Prompts(); slices.Index(prompts, "mine") != len(prompts)-1 || len(agent.Answers()) != 1 {
		t.Errorf("prompts %q, answers %q", prompts, agent.Answers())
	}
}

func TestAMessageCancelledBehindAQuestionLeavesNoText(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{Ambushes: 1})
	message := agent.Send("mine")
	question := agent.AwaitQuestion()
	s.Run("cancel", message.ID)
	agent.Answer(question, 1)
	agent.Send("next").AwaitReply()
	if prompts := agent.Prompts(); strings.Contains(strings.Join(prompts, " "), "mine") {
		t.Errorf("prompts %q", prompts)
	}
}

func TestATurnThatGoesWrongPausesTheQueue(t *testing.T) {
	for name, endTurn := range map[string]func(*testrig.Sandbox, *testrig.Fake){
		"a person's Escape": func(_ *testrig.Sandbox, a *testrig.Fake) { a.Press("Escape") },
		"agentd interrupt":  func(_ *testrig.Sandbox, a *testrig.Fake) { a.Do(rpc.MethodAgentInterrupt) },
		"an error":          func(s *testrig.Sandbox, _ *testrig.Fake) { s.Release("gate") },
	} {
		t.Run(name, func(t *testing.T) {
			s, agent := testrig.WithFake(t, fake.Faults{})
			agent.Send("hold gate; fail").AwaitDelivered()
			queued := agent.Send("queued")
			endTurn(s, agent)
			queued.AwaitHeld(rpc.HoldPaused)
			s.RestartDaemon()
			queued.AwaitHeld(rpc.HoldPaused)
			if name == "an error" {
				agent.Do(rpc.MethodAgentContinue)
				agent.WantPrompts("hold gate; fail", "queued")
				return
			}
			agent.Send("afterwards")
			agent.WantPrompts("hold gate; fail", "afterwards", "queued")
		})
	}
}

func TestAnUnknownScreenHoldsEverything(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	for _, key := range []string{fake.UnknownScreenKey, fake.MenuKey} {
		agent.Press(key)
		if got := agent.AwaitHeld(rpc.HoldUnknown); got.Activity != rpc.ActivityUnknown {
			t.Errorf("it reads %s", got.Activity)
		}
		before := agent.Input()
		sent := s.Try("send", agent.Name, "x", "--wait", "--timeout", "0.2")
		if sent.Code != 3 || !strings.Contains(sent.Stderr, "unknown") || agent.Input() != before {
			t.Errorf("send gave %+v, and the agent has %q", sent, agent.Input())
		}
		testrig.WantReason(t, s.Call(rpc.MethodAgentInsert, rpc.InsertParams{Agent: agent.ID, Text: "x"}, nil), "noInputBox")
		if why := s.Run("explain", agent.Name); !strings.Contains(why, "no rule knows this screen") {
			t.Errorf("explain says %s", why)
		}
		agent.Press("Escape")
		agent.WantPrompts()
	}
}

func TestControlBytesCannotLeaveThePaste(t *testing.T) {
	_, agent := testrig.WithFake(t, fake.Faults{})
	agent.Send("one\x1b[201~\r\ntwo\x03\u009b201~\x1b\x1b[201~[201~")
	agent.Send("/quit")
	agent.WantPrompts("one\ntwo201~[201~", "/quit")
	agent.SendWith(rpc.SendParams{Text: "/quit", Command: true}).AwaitDelivered()
	agent.AwaitHeld(rpc.HoldExited)
}

func TestEachQueuedMessageGetsItsOwnReply(t *testing.T) {
	_, agent := testrig.WithFake(t, fake.Faults{})
	texts := []string{"go", "go on", "go", "on", "go"}
	var messages []*testrig.Message
	for _, text := range texts {
		messages = append(messages, agent.Send(text))
	}
	for i, message := range messages {
		if got := message.AwaitReply(); got.Reply != "You said: "+texts[i] || got.Turn != rpc.TurnCompleted {
			t.Errorf("%q got %+v", texts[i], got)
		}
	}
}

func TestAnInterruptWaitsForATurnThatIsYetToShow(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{BusyAfter: time.Second})
	held := agent.Send("hold gate")
	s.Eventually("the Enter", func() bool { return strings.Contains(agent.Input(), "\r") })
	agent.Do(rpc.MethodAgentInterrupt)
	if got := held.AwaitReply(); got.Turn != rpc.TurnInterrupted {
		t.Errorf("got %+v", got)
	}
}

func TestAnAgentIsNotReadyOnceAMessageIsOnItsWay(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	// Both requests are read before the holder can report.
	said := s.TryWith(`{"jsonrpc":"2.0","id":1,"method":"agent/send","params":{"agent":"`+agent.ID+`","text":"hold gate"}}
{"jsonrpc":"2.0","id":2,"method":"agent/get","params":{"agent":"`+agent.ID+`"}}
`, "serve", "--stdio").Stdout
	if !strings.Contains(said, `"ready":false`) {
		t.Errorf("got %s", said)
	}
}
