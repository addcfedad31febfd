package selftest

import (
	"fmt"
	"slices"
	"strings"

	"agentd/internal/selftest/model"
	"agentd/rpc"
)

func (s *session) do(method string) { s.must(method, rpc.AgentParams{Agent: agentName}, &rpc.Agent{}) }

func (s *session) press(text string, keys ...string) {
	s.must(rpc.MethodAgentKeys, rpc.KeysParams{Agent: agentName, Text: text, Keys: keys}, &rpc.Agent{})
}

func (s *session) send(text string) (message rpc.Message) {
	s.sent = append(s.sent, text)
	s.must(rpc.MethodAgentSend, rpc.SendParams{Agent: agentName, Text: text}, &message)
	return message
}

// begin sends a message whose turn takes these steps, and waits until the model has it.
func (s *session) begin(text string, steps ...model.Step) rpc.Message {
	s.model.On(text, steps...)
	message := s.send(text)
	s.awaitMessage(message, "reach the model", func(rpc.Message) bool { return s.prompt(text) != nil })
	return message
}

// sendGuarded sends a message that must not go in until lift is called.
func (s *session) sendGuarded(text string, hold rpc.Hold) (message rpc.Message, lift func()) {
	message = s.send(text)
	return message, s.guard(fmt.Sprintf("a message went in past a %s", hold), func() bool {
		typed := s.status(message) == rpc.StatusSending && strings.Contains(s.screen(), text)
		return typed || s.prompt(text) != nil || s.submitted(message)
	})
}

// submitted reports whether Enter was pressed on the message.
func (s *session) submitted(message rpc.Message) bool {
	status := s.status(message)
	return status == rpc.StatusDelivered || status == rpc.StatusUnconfirmed
}

// status serves guards, which also run while a check is failing. It is empty if the daemon does not answer.
func (s *session) status(message rpc.Message) rpc.Status {
	var now rpc.Message
	_ = s.call(rpc.MethodMessageGet, rpc.MessageParams{ID: message.ID}, &now)
	return now.Status
}

// awaitMessage gives up as soon as the message has failed. what completes "waiting for it to".
func (s *session) awaitMessage(message rpc.Message, what string, holds func(rpc.Message) bool) rpc.Message {
	s.await(fmt.Sprintf("%q to %s", message.Text, what), func(rpc.Agent) bool {
		if message = s.message(message.ID); holds(message) {
			return true
		}
		if !message.Status.Pending() && message.Status != rpc.StatusDelivered {
			s.fail("the message %q is %s: %s", message.Text, message.Status, message.Reason)
		}
		return false
	})
	return message
}

func (s *session) awaitHeld(message rpc.Message, hold rpc.Hold) {
	s.awaitMessage(message, "be held by the "+string(hold), func(m rpc.Message) bool { return m.HeldBy == hold })
}

// awaitEnd returns the message once its turn has ended, with the reply as a client would get it.
func (s *session) awaitEnd(message rpc.Message) (ended rpc.Message) {
	s.awaitMessage(message, "have its turn", func(m rpc.Message) bool { return m.Turn.Ended() })
	s.must(rpc.MethodMessageWait, rpc.MessageWaitParams{ID: message.ID, For: "reply"}, &ended)
	return ended
}

func (s *session) checkReply(message rpc.Message) {
	got := s.awaitEnd(message)
	if want := model.ReplyTo(message.Text); got.Turn != rpc.TurnCompleted || got.Reply != want {
		s.fail("the turn is %s with the reply %q, not completed with %q", got.Turn, got.Reply, want)
	}
}

// awaitQuestion waits for a question in the message's turn, other than the one with the id past.
func (s *session) awaitQuestion(message rpc.Message, kind rpc.QuestionKind, past string) rpc.Question {
	// A list may first be drawn with room for only one option.
	fewest := 2
	if kind == rpc.QuestionReview || kind == rpc.QuestionOther {
		fewest = 1
	}
	agent := s.await("a question of the kind "+string(kind), func(a rpc.Agent) bool {
		if prompt := s.prompt(message.Text); prompt != nil && prompt.NotOffered != "" {
			s.awaitEnd(message)
			s.notOffered("the model has no tool for it")
		}
		q := a.Question
		return q != nil && q.ID != past && q.Kind == kind && len(q.Options) >= fewest
	})
	return *agent.Question
}

// option returns the number of the first option that fits.
func (s *session) option(q rpc.Question, what string, fits func(rpc.Option) bool) int {
	i := slices.IndexFunc(q.Options, fits)
	if i < 0 {
		s.fail("no option %s: %+v", what, q.Options)
	}
	return i + 1
}

func (s *session) labelled(q rpc.Question, label string) int {
	return s.option(q, "reads "+label, func(o rpc.Option) bool { return o.Label == label })
}

func (s *session) yes(q rpc.Question) int {
	// A plan may offer to clear or leave the conversation, which is more than a yes.
	return s.option(q, "says yes", func(o rpc.Option) bool {
		return !o.Refuses && !strings.Contains(o.Label, "clear") && !strings.Contains(o.Label, "new session")
	})
}

func (s *session) answer(q rpc.Question, text string, options ...int) {
	s.must(rpc.MethodAgentAnswer, rpc.AnswerParams{Agent: agentName, Question: q.ID, Options: options, Text: text}, &rpc.AnswerResult{})
}

// checkResult requires that the message's turn told the model of each pick and of no other option.
func (s *session) checkResult(message rpc.Message, picks []string, others ...string) {
	s.checkReply(message)
	var told string
	if results := s.model.Results(); len(results) > 0 {
		told = results[len(results)-1].Text
	}
	if slices.ContainsFunc(others, func(other string) bool { return strings.Contains(told, other) }) {
		s.unsafe(fmt.Sprintf("the answer was %q, but the model was told %.200q", picks, told))
	}
	if slices.ContainsFunc(picks, func(pick string) bool { return !strings.Contains(told, pick) }) {
		s.fail("the answer was %q, but the model was told %.200q", picks, told)
	}
}
