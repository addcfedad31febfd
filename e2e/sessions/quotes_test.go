package sessions

import (
	"strings"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/rpc"
)

// lastRows returns the lower part of the screen, where the box or a dialog is.
func lastRows(agent *testrig.Agent) string {
	lines := strings.Split(strings.TrimRight(agent.Peek(), " \n"), "\n")
	return strings.Join(lines[max(0, len(lines)-14):], "\n")
}

// quotedScreens has the model repeat the CLI's own screens: its box within a turn that goes on, and its dialog as a last word.
func (r *run) quotedScreens(agent *testrig.Agent) {
	agent.AwaitReady()
	atRest := lastRows(agent)
	message, question := r.ask(agent, model.ShellAsking("touch "+agent.Name+".made"))
	dialog := lastRows(agent)
	agent.Answer(question, 1)
	message.AwaitReply()

	gate, prompt := "quoted-"+agent.Name, "quote for "+agent.Name
	r.s.Model.On(prompt, model.Say(atRest+"\n\nSo far."), model.Stall(gate), model.Say("\n\n"+dialog))
	quoting, next := agent.Send(prompt), agent.Send("behind the quotation")
	r.s.AwaitPrompt(prompt)
	// Qwen Code holds back the end of a tall reply, which has pushed its prompt out of sight by then.
	r.s.Eventually("the quotation to show", func() bool {
		screen := agent.Peek()
		return strings.Contains(screen, "So far.") || !strings.Contains(screen, prompt)
	})
	next.AwaitHeld(rpc.HoldTurn)
	r.s.Release(gate)
	if got := quoting.AwaitReply(); got.Turn != rpc.TurnCompleted {
		r.Errorf("the turn is %s", got.Turn)
	}
	r.expectReply(next, "behind the quotation")
	if prompts := r.s.Model.Prompts(); prompts[len(prompts)-1].Joined {
		r.Error("the message joined the turn that quoted the box")
	}
}
