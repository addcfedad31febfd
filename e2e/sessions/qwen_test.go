package sessions

import (
	"strings"
	"testing"

	"agentd/aca"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestQwenCodesVimMode(t *testing.T) {
	testrig.LeaveSlowToSoak(t, "qwen")
	s := testrig.New(t)
	agent := s.StartCLI("qwen", clis.Options{Inline: true, Settings: aca.Table{"general": aca.Table{"vimMode": true}}})
	r := &run{T: t, s: s, wide: agent, narrow: agent}
	agent.AwaitReady()
	toNormalMode := func() {
		if agent.AwaitReady(); !strings.Contains(agent.Peek(), "-- NORMAL --") {
			agent.Press("Escape")
			agent.AwaitScreen("-- NORMAL --")
		}
	}
	// The long text shows as a label, which Enter would send in its place in normal mode.
	for _, text := range []string{"dd is no command here", strings.Repeat("one more line\n", 200) + "end"} {
		toNormalMode()
		r.expectReply(agent.Send(text), text)
	}
	// An interrupt before the first word gives the prompt back, in normal mode.
	endless := agent.Send("[[stall never]]")
	s.AwaitPrompt("[[stall never]]")
	agent.Do(rpc.MethodAgentInterrupt)
	if got := endless.AwaitReply(); got.Turn != rpc.TurnInterrupted {
		t.Errorf("got %+v", got)
	}
	r.expectReply(agent.Send("once more"), "once more")
}
