package top_test

import (
	"testing"

	"agentd/rpc"
)

func TestTopSendsLaterAndHandsOver(t *testing.T) {
	s := newTeam(t)
	agent := s.startReady("api")
	w := s.inTerminal(100, 30, "top")
	w.shows(`❯ api`)
	w.Type("S+2h\r")
	w.shows(`To api at \+2h:`)
	w.Type("later\r")
	w.shows(`held by time until [^\n]*\d:\d\d +later`)

	agent.Send("limit 1h")
	w.shows(`Hand its work to another CLI \(H\)`)
	w.Type("H")
	w.agrees(`Hand the work of api over\?.*To fake.*api will be stopped`)
	w.shows(`api-fake: has taken over from api`)
	next := s.Agent(agent.Get().HandedTo)
	equal(t, "the new agent's queue", next.AwaitReady().Queued, 1)
	s.Run("rm", "api")
	w.shows(`❯ api-fake`)
	w.Type("\te")
	w.shows(`api-fake: queue.*later.*t time`)
	w.Type("tsoon\r")
	w.shows(`give a time such as`)
	w.Type("\x15now\r")
	next.Await("done with it", func(a rpc.Agent) bool { return a.TurnNumber == 2 && a.Turn == rpc.TurnCompleted })
	w.shows(`No message is waiting`)
}
