package sessions

import (
	"strings"
	"testing"

	"agentd/aca"
	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestQwenCodesVimModeAndFocus(t *testing.T) {
	testrig.LeaveSlowToSoak(t, "qwen")
	t.Parallel()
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

	// Qwen Code would hide its cursor if it heard that the focus had gone, and the message would be held.
	window := attachtest.NewWindow(t, attachtest.Options{Cols: 100, Rows: 30})
	window.Shell(s.Command("attach", agent.ID))
	s.Eventually("the window to be attached", func() bool { return strings.Contains(window.Received(), "\x1b[?1004h") })
	stalled := agent.Send("[[stall detached]]")
	s.AwaitPrompt("[[stall detached]]")
	window.Type("\x1b[O\x1c")
	window.AwaitEnd(0)
	s.Release("detached")
	stalled.AwaitReply()
	r.expectReply(agent.Send("after the detach"), "after the detach")
}
