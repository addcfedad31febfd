package delivery

import (
	"strings"
	"syscall"
	"testing"
	"time"

	"agentd/aca"
	"agentd/internal/system/proc"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

const notReading = "does not read its input"

// together runs subtests that mostly wait at once, however few cores there are.
func together(t *testing.T, tests map[string]func(*testing.T)) {
	t.Helper()
	done := make(chan struct{})
	for name, test := range tests {
		go func() {
			t.Run(name, test)
			done <- struct{}{}
		}()
	}
	for range tests {
		<-done
	}
}

func TestAFreeze(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("a long paste ", 2000)
	together(t, map[string]func(*testing.T){
		"claude":                func(t *testing.T) { frozenBeforeThePaste(t, "claude") },
		"codex":                 func(t *testing.T) { frozenBeforeThePaste(t, "codex") },
		"within the paste":      func(t *testing.T) { frozenBeforeItShows(t, fake.Faults{PausesAfter: "a long"}, long) },
		"having read the paste": func(t *testing.T) { frozenBeforeItShows(t, fake.Faults{StopsAt: "first"}, "first") },
		"before Enter":          func(t *testing.T) { frozenAtEnter(t, fake.Faults{PausesAfter: "\x1b[201~"}) },
		"having read Enter":     func(t *testing.T) { frozenAtEnter(t, fake.Faults{StopsAt: aca.Enter}) },
		"cancelled":             cancelledWhileFrozen,
		"the holder":            frozenHolder,
		"the daemon":            frozenDaemon,
		"at an answer":          frozenAtAnAnswer,
	})
}

// The failed message once went in after all, joined to the next, whose height hid it.
func frozenBeforeThePaste(t *testing.T, kind string) {
	s := testrig.New(t)
	agent := s.StartCLI(kind, clis.Options{})
	agent.Send("warm").AwaitReply()
	agent.AwaitReady()
	thaw := freeze(s, agent)
	tall := strings.Repeat("a line\n", 40) + "the last line"
	first, second := agent.Send("FIRST"), agent.Send(tall)
	wantFailure(s, first, notReading)
	second.AwaitHeld(rpc.HoldUnknown)
	wantRefusal(s, rpc.MethodAgentInsert, rpc.InsertParams{Agent: agent.ID, Text: "inserted"})
	agent.Press("Enter")
	thaw()
	second.AwaitReply()
	agent.AwaitReady()
	wantPrompts(s, s.Model.Texts(), "warm", tall)
}

func frozenBeforeItShows(t *testing.T, faults fake.Faults, text string) {
	s := testrig.New(t)
	agent := s.StartFake(faults)
	first, second := agent.Send(text), agent.Send("second")
	wantFailure(s, first, notReading)
	second.AwaitHeld(rpc.HoldUnknown)
	agent.Press("Enter")
	s.Signal(agent.Get().PID, syscall.SIGCONT)
	second.AwaitReply()
	wantPrompts(s, agent.Prompts(), "second")
}

func frozenAtEnter(t *testing.T, faults fake.Faults) {
	s := testrig.New(t)
	agent := s.StartFake(faults)
	message := agent.Send("first")
	awaitStall(s, agent.Agent)
	s.Signal(agent.Get().PID, syscall.SIGCONT)
	message.AwaitReply()
	if input := agent.Input(); !strings.HasSuffix(input, "first\x1b[201~\r") {
		s.Fatalf("the agent read %q, want one paste and one Enter", input)
	}
}

func cancelledWhileFrozen(t *testing.T) {
	s := testrig.New(t)
	agent := s.StartFake(fake.Faults{StopsAt: "first"})
	message := agent.Send("first")
	s.Eventually("the paste to be read", func() bool { return strings.Contains(agent.Input(), "first") })
	var cancelled rpc.Message
	if s.MustCall(rpc.MethodMessageCancel, rpc.MessageParams{ID: message.ID}, &cancelled); cancelled.Status != rpc.StatusCancelled {
		s.Fatalf("the message is %s", cancelled.Status)
	}
	agent.Press("Enter")
	s.Signal(agent.Get().PID, syscall.SIGCONT)
	agent.Send("second").AwaitReply()
	wantPrompts(s, agent.Prompts(), "second")
}

// A second answer would lie in wait for the next question, and a second Escape would open a menu.
func frozenAtAnAnswer(t *testing.T) {
	s := testrig.New(t)
	agent := s.StartFake(fake.Faults{PausesAfter: aca.Enter})
	agent.Send("approve ls")
	answer := rpc.AnswerParams{Agent: agent.ID, Question: agent.AwaitQuestion().ID, Options: []int{1}}
	if err := s.Call(rpc.MethodAgentAnswer, answer, &rpc.AnswerResult{}); err == nil || !strings.Contains(err.Error(), "when it wakes") {
		s.Fatalf("the first answer gave %v", err)
	}
	answer.Question = agent.AwaitQuestion().ID
	wantRefusal(s, rpc.MethodAgentAnswer, answer)
	wantRefusal(s, rpc.MethodAgentInterrupt, rpc.AgentParams{Agent: agent.ID})
	s.Signal(agent.Get().PID, syscall.SIGCONT)
	agent.AwaitReady()
	if _, keys, _ := strings.Cut(agent.Input(), aca.Enter); len(keys) != 1 {
		s.Fatalf("after the prompt the agent read %q, want one key", keys)
	}
}

// pastEveryLimit is the length of a fault, and waits for nothing.
const pastEveryLimit = 16 * time.Second

// The text is drawn while the holder sleeps, and its time limit has passed when it wakes.
func frozenHolder(t *testing.T) {
	s := testrig.New(t)
	agent := s.StartFake(fake.Faults{StopsAt: "first"})
	message := agent.Send("first")
	var cli proc.Info
	s.Eventually("the agent to stop", func() bool {
		cli, _ = proc.Stat(agent.Get().PID)
		return cli.Stopped
	})
	thaw := s.Freeze(cli.Parent)
	s.Signal(cli.PID, syscall.SIGCONT)
	time.Sleep(pastEveryLimit)
	thaw()
	message.AwaitReply()
	wantPrompts(s, agent.Prompts(), "first")
}

// The turn shows while the daemon sleeps. To call the message unconfirmed would pause the queue.
func frozenDaemon(t *testing.T) {
	s := testrig.New(t)
	agent := s.StartFake(fake.Faults{BusyAfter: 3 * time.Second})
	first, second := agent.Send("first"), agent.Send("second")
	s.Eventually("Enter", func() bool { return strings.Contains(agent.Input(), aca.Enter) })
	s.Eventually("the text to leave the box", func() bool { return strings.Contains(s.Run("explain", agent.ID), "input box: empty") })
	thaw := s.Freeze(s.Daemon().PID)
	time.Sleep(pastEveryLimit)
	thaw()
	first.AwaitReply()
	second.AwaitReply()
}

func awaitStall(s *testrig.Sandbox, agent *testrig.Agent) {
	s.Eventually("the stall to be noticed", func() bool { return strings.Contains(s.Run("explain", agent.ID), notReading) })
}

func wantRefusal(s *testrig.Sandbox, method string, params any) {
	if err := s.Call(method, params, &struct{}{}); err == nil || rpc.AsError(err).Code != rpc.CodeRefused || !strings.Contains(err.Error(), notReading) {
		s.Fatalf("%s gave %v, want a refusal", method, err)
	}
}
