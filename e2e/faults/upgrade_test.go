package faults

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestAnUpgradeInATurnDisturbsNothing(t *testing.T) {
	s, agent := started(t, fake.Faults{})
	// A turn that asks has a screen that stands still.
	inTurn, queued := agent.Send("approve"), agent.Send("queued before")
	question := agent.AwaitQuestion()
	before, screen, oldDaemon := agent.Get(), agent.Peek(), s.Daemon().PID

	// As an installer does it: the running daemon and holder keep a file that has lost its name.
	must(t, exec.Command("cp", s.Binary, s.Binary+".new").Run())
	must(t, os.Rename(s.Binary+".new", s.Binary))
	startFakes(s, 1, fake.Faults{})[0].Send("under the old daemon").AwaitReply()
	s.RestartDaemon()

	after := agent.Get()
	if s.Daemon().PID == oldDaemon || after.PID != before.PID || after.Turn != rpc.TurnRunning || agent.Peek() != screen {
		s.Fatalf("after the restart it is %+v, but was %+v", after, before)
	}
	inWindow(t, s, "attach", agent.ID).AwaitText(question.Text)
	queued.AwaitHeld(rpc.HoldQuestion)
	agent.Answer(question, 1)
	if reply := inTurn.AwaitReply().Reply; !strings.Contains(reply, "Yes") {
		t.Errorf("the turn's reply is %q", reply)
	}
	agent.Send("sent after")
	agent.WantPrompts("approve", "queued before", "sent after")
	startFakes(s, 1, fake.Faults{})[0].Send("under the new daemon").AwaitReply()
}
