package testrig

import (
	"fmt"
	"strings"

	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// Agent is a handle on an agent in a sandbox.
type Agent struct {
	ID, Name string
	s        *Sandbox
}

// Start starts an agent, by default in Work and with Env. It does not wait for it to be ready.
func (s *Sandbox) Start(params rpc.StartParams) *Agent {
	s.t.Helper()
	if params.Cwd == "" {
		params.Cwd = s.Work
	}
	if params.Env == nil {
		params.Env = s.Env
	}
	var started rpc.Agent
	s.MustCall(rpc.MethodAgentStart, params, &started)
	return &Agent{ID: started.ID, Name: started.Name, s: s}
}

// StartCLI sets a real CLI up and starts it.
func (s *Sandbox) StartCLI(kind string, options clis.Options) *Agent {
	s.t.Helper()
	return s.Start(s.Setup(kind, options))
}

// Agent returns a handle on an agent that was started in another way.
func (s *Sandbox) Agent(nameOrID string) *Agent {
	s.t.Helper()
	found := (&Agent{ID: nameOrID, s: s}).Get()
	return &Agent{ID: found.ID, Name: found.Name, s: s}
}

// For returns the same agent, reporting to a subtest.
func (a *Agent) For(t T) *Agent { return &Agent{ID: a.ID, Name: a.Name, s: a.s.For(t)} }

// Do makes a request that takes only an agent and returns one, such as rpc.MethodAgentInterrupt.
func (a *Agent) Do(method string) (agent rpc.Agent) {
	a.s.t.Helper()
	a.s.MustCall(method, rpc.AgentParams{Agent: a.ID}, &agent)
	return agent
}

// Get returns the agent's state.
func (a *Agent) Get() rpc.Agent {
	a.s.t.Helper()
	return a.Do(rpc.MethodAgentGet)
}

// Resume starts the agent again after its exit, with the sandbox's Env.
func (a *Agent) Resume() (agent rpc.Agent) {
	a.s.t.Helper()
	a.s.MustCall(rpc.MethodAgentResume, rpc.ResumeParams{Agent: a.ID, Env: a.s.Env}, &agent)
	return agent
}

// Await waits for a state, and returns it. It may miss one that does not last.
func (a *Agent) Await(what string, holds func(rpc.Agent) bool) (agent rpc.Agent) {
	a.s.t.Helper()
	a.s.Eventually(a.Name+" to be "+what, func() bool {
		agent = a.Get()
		return holds(agent)
	})
	return agent
}

// AwaitReady waits until the agent is ready and every unpaused message has had its turn.
func (a *Agent) AwaitReady() (agent rpc.Agent) {
	a.s.t.Helper()
	a.s.MustCall(rpc.MethodAgentWait, rpc.WaitParams{Agent: a.ID, For: "ready"}, &agent)
	return agent
}

// AwaitHeld waits until the agent has that hold.
func (a *Agent) AwaitHeld(hold rpc.Hold) rpc.Agent {
	a.s.t.Helper()
	return a.Await("held by "+string(hold), func(agent rpc.Agent) bool { return agent.HeldBy == hold })
}

// AwaitQuestion waits for a question with options, and returns it.
func (a *Agent) AwaitQuestion() rpc.Question {
	a.s.t.Helper()
	return *a.Await("asking", func(agent rpc.Agent) bool { return agent.Question != nil && len(agent.Question.Options) > 0 }).Question
}

// Answer picks options, counted from 1.
func (a *Agent) Answer(question rpc.Question, options ...int) rpc.AnswerResult {
	a.s.t.Helper()
	return a.AnswerWith(question, "", options...)
}

// AnswerWith is Answer with a text.
func (a *Agent) AnswerWith(question rpc.Question, text string, options ...int) (result rpc.AnswerResult) {
	a.s.t.Helper()
	a.s.MustCall(rpc.MethodAgentAnswer, rpc.AnswerParams{Agent: a.ID, Question: question.ID, Options: options, Text: text}, &result)
	return result
}

// Type types text and then named keys, as a person would.
func (a *Agent) Type(text string, keys ...string) {
	a.s.t.Helper()
	a.s.MustCall(rpc.MethodAgentKeys, rpc.KeysParams{Agent: a.ID, Text: text, Keys: keys}, &rpc.Agent{})
}

// Press presses named keys.
func (a *Agent) Press(keys ...string) {
	a.s.t.Helper()
	a.Type("", keys...)
}

// Peek returns the screen's text.
func (a *Agent) Peek() string {
	a.s.t.Helper()
	return a.s.Run("peek", a.ID)
}

// AwaitScreen waits until the screen shows text.
func (a *Agent) AwaitScreen(text string) {
	a.s.t.Helper()
	a.s.Eventually(fmt.Sprintf("%s to show %q", a.Name, text), func() bool { return strings.Contains(a.Peek(), text) })
}

// Send queues a message.
func (a *Agent) Send(text string) *Message {
	a.s.t.Helper()
	return a.SendWith(rpc.SendParams{Text: text})
}

// SendWith is Send with all the params but Agent.
func (a *Agent) SendWith(params rpc.SendParams) *Message {
	a.s.t.Helper()
	params.Agent = a.ID
	var sent rpc.Message
	a.s.MustCall(rpc.MethodAgentSend, params, &sent)
	return &Message{ID: sent.ID, s: a.s}
}

// Message is a handle on a message.
type Message struct {
	ID string
	s  *Sandbox
}

// Get returns the message's state.
func (m *Message) Get() (message rpc.Message) {
	m.s.t.Helper()
	m.s.MustCall(rpc.MethodMessageGet, rpc.MessageParams{ID: m.ID}, &message)
	return message
}

// AwaitHeld waits until the message is queued behind that hold, and fails at once if it goes in.
func (m *Message) AwaitHeld(hold rpc.Hold) {
	m.s.t.Helper()
	m.s.Eventually(fmt.Sprintf("message %s to be held by %s", m.ID, hold), func() bool {
		message := m.Get()
		if !message.Status.Pending() {
			m.s.Fatalf("message %s is %s, but should be held by %s", m.ID, message.Status, hold)
		}
		return message.HeldBy == hold
	})
}

// AwaitDelivered waits for the message's fate, which must be delivery.
func (m *Message) AwaitDelivered() rpc.Message {
	m.s.t.Helper()
	return m.await("delivered")
}

// AwaitReply waits until the message has been delivered and its turn has ended.
func (m *Message) AwaitReply() rpc.Message {
	m.s.t.Helper()
	return m.await("reply")
}

func (m *Message) await(what string) (message rpc.Message) {
	m.s.t.Helper()
	m.s.MustCall(rpc.MethodMessageWait, rpc.MessageWaitParams{ID: m.ID, For: what}, &message)
	if message.Status != rpc.StatusDelivered {
		m.s.Fatalf("message %s is %s, not delivered: %s", m.ID, message.Status, message.Reason)
	}
	return message
}
