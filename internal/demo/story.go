package demo

import (
	"fmt"

	"agentd/rpc"
)

// name is the agent's.
const name = "api"

// tell runs the story. Each claim in it is checked before it is made.
func (s *stage) tell() {
	s.say("The real daemon, in a temporary home, with a practice agent: a script, no AI.")

	s.chapter("Start an agent")
	s.run("start", "--name", name, "--kind", "practice", "--", "agentd", "practice")
	first := s.await("the agent to be ready", func(a rpc.Agent, _ rpc.Message) bool { return a.Ready })
	s.run("list")

	s.chapter("A ready agent takes a message at once")
	s.run("send", name, "write the tests", "--reply")

	s.chapter("A message waits for the turn to end")
	s.startLongTurn("refactor")
	s.sendHeld("now the docs", rpc.HoldTurn)
	s.run("list")
	s.endLongTurn("refactor")

	s.chapter("A message never joins your draft")
	s.run("keys", name, "--text", "half a thought")
	s.await("the draft to show", func(a rpc.Agent, _ rpc.Message) bool { return a.Draft })
	s.sendHeld("update the changelog", rpc.HoldDraft)
	s.run("list")
	s.run("keys", name, "C-u")
	s.awaitTurn()
	s.say("With the draft cleared, the message went in alone.")

	s.chapter("Answer a question without attaching")
	s.run("send", name, "approve make deploy")
	s.await("the question", func(a rpc.Agent, _ rpc.Message) bool { return a.Question != nil })
	s.run("questions")
	s.run("answer", name, "1")
	s.awaitTurn()

	s.chapter("Agents and queued messages outlive the daemon")
	s.startLongTurn("migration")
	s.sendHeld("tag the release", rpc.HoldTurn)
	s.run("daemon", "restart")
	s.await("the same process, still in its turn", func(a rpc.Agent, m rpc.Message) bool {
		return a.PID == first.PID && a.HeldBy == rpc.HoldTurn && m.Status == rpc.StatusQueued
	})
	s.say(fmt.Sprintf("It is the same process, %d, in the same turn, and the message still waits.", first.PID))
	s.endLongTurn("migration")
	s.run("messages", name)
}

// startLongTurn starts a turn that lasts until a file of that name exists.
func (s *stage) startLongTurn(file string) {
	s.run("send", name, "hold "+file)
	s.await("the turn to start", func(a rpc.Agent, m rpc.Message) bool {
		return m.Status == rpc.StatusDelivered && a.HeldBy == rpc.HoldTurn
	})
	s.say("The practice agent now works until we let it finish.")
}

func (s *stage) endLongTurn(file string) {
	s.touch(file)
	s.awaitTurn()
	s.say("We let the turn end, and the message went in.")
}

func (s *stage) sendHeld(text string, hold rpc.Hold) {
	s.run("send", name, text)
	s.await("the message to be held by "+string(hold), func(_ rpc.Agent, m rpc.Message) bool { return m.HeldBy == hold })
}

func (s *stage) awaitTurn() {
	s.await("the message's turn to end", func(a rpc.Agent, m rpc.Message) bool {
		return a.Ready && m.Status == rpc.StatusDelivered && m.Turn == rpc.TurnCompleted
	})
}
