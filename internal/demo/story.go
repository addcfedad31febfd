package demo

import (
	"fmt"
	"path/filepath"

	"agentd/rpc"
)

const (
	// name is the agent's, and its branch's.
	name = "api"
	// The project is one file.
	settingsFile = "shop.conf"
	settings     = "retries = 1\ntimeout = 30s\n"
)

// tell runs the story. Each claim in it is checked before it is made.
func (s *stage) tell() {
	s.say("The real daemon, in a temporary home, with a practice agent: a script, no AI.")
	agent := s.showStart()
	s.showHeldByTurn(agent)
	s.showHeldByDraft()
	s.showQuestion()
	if !s.hasGit {
		s.say("Reviewing, undoing and landing an agent's work need git, which does not run here.")
		return
	}
	s.showReview()
	s.showUndo()
	s.showLanding()
}

func (s *stage) showStart() rpc.Agent {
	s.chapter("Start an agent. When it is ready, a message goes in at once")
	place := "--name"
	if s.hasGit {
		place = "--worktree"
	}
	s.run("start", place, name, "--kind", "practice", "--", "agentd", "practice")
	agent := s.await("the agent to be ready", func(a rpc.Agent, _ rpc.Message) bool { return a.Ready })
	s.holder = holderOf(agent)
	s.run("send", name, "write the tests", "--reply")
	return agent
}

func (s *stage) showHeldByTurn(agent rpc.Agent) {
	s.chapter("A message waits for the turn to end, even if the daemon restarts")
	// The practice agent works until this file exists. It lies outside the project, so that no diff has it.
	const gate = "../on"
	s.run("send", name, "hold "+gate)
	s.await("the turn to start", func(a rpc.Agent, m rpc.Message) bool {
		return m.Status == rpc.StatusDelivered && a.HeldBy == rpc.HoldTurn
	})
	s.say("The practice agent now works until we let it finish.")
	s.sendHeld("now the docs", rpc.HoldTurn)
	s.run("daemon", "restart")
	s.await("the same process, still in its turn", func(a rpc.Agent, m rpc.Message) bool {
		return a.PID == agent.PID && a.HeldBy == rpc.HoldTurn && m.Status == rpc.StatusQueued
	})
	s.run("list")
	s.say(fmt.Sprintf("It is the same process, %d, in the same turn, and the message still waits.", agent.PID))
	s.touch(filepath.Join(agent.Cwd, gate))
	s.awaitTurn()
	s.say("We let the turn end, and the message went in.")
}

func (s *stage) showHeldByDraft() {
	s.chapter("A message never joins your draft")
	s.run("keys", name, "--text", "half a thought")
	s.await("the draft to show", func(a rpc.Agent, _ rpc.Message) bool { return a.Draft })
	s.sendHeld("update the changelog", rpc.HoldDraft)
	s.run("keys", name, "C-u")
	s.awaitTurn()
	s.say("With the draft cleared, the message went in alone.")
}

func (s *stage) showQuestion() {
	s.chapter("Answer a question without attaching")
	s.run("send", name, "approve make deploy")
	s.await("the question", func(a rpc.Agent, _ rpc.Message) bool { return a.Question != nil })
	s.run("questions")
	s.run("answer", name, "1")
	s.awaitTurn()
}

func (s *stage) showReview() {
	s.chapter("Read what it changed, and send it your comments")
	s.run("send", name, "replace 1 with 50 in "+settingsFile, "--reply")
	s.run("diff", name)
	s.run("comment", name, settingsFile+":1", "replace 50 with 5 in "+settingsFile)
	s.run("review", name, "--send")
	s.awaitTurn()
	s.say("The next diff has only what has changed since that review.")
	s.run("diff", name)
}

func (s *stage) showUndo() {
	s.chapter("Undo a turn that you regret")
	s.run("send", name, "replace 30s with 1ms in "+settingsFile, "--reply")
	s.run("undo", name)
}

func (s *stage) showLanding() {
	s.chapter("Land the rest on main, if a check passes")
	s.run("land", name, "--message", "Retry five times", "--check", "grep 30s "+settingsFile)
	s.runProgram("git", "show", "--oneline", "main")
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
