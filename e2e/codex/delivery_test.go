package codex_test

import (
	"bytes"
	"image"
	"image/png"
	"strings"
	"testing"
	"time"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestDelivery(t *testing.T) {
	t.Parallel()
	c := start(t, 120, 40, clis.Options{Untrusted: true})
	c.step("at startup and at the trust dialog", sendBeforeTrust)
	c.step("in a turn", sendWhileStreaming)
	c.step("in a silent stall", sendInAStall)
	c.step("over a draft", sendOverADraft)
	c.step("at an approval", sendAtAnApproval)
	c.step("now and interrupt", sendUrgently)
	c.step("commands", sendCommands)
	c.step("text stays text", sendAwkwardTexts)
	c.step("the daemon is killed in a turn", killTheDaemon)
}

// An older Codex has only its title to tell a turn by, and a person may take the hint away too.
func TestDeliveryWithFewSigns(t *testing.T) {
	t.Parallel()
	c := start(t, 40, 24, clis.Options{
		Inline: true, Env: rpc.Env{"AGENTD_PROGRAM_STATUS": "0", "NO_COLOR": "1"},
		Args: []string{"-c", "tui.keymap.chat.interrupt_turn=[]", "-c", "tui.status_line=[]"},
	})
	c.step("in a turn", sendWhileStreaming)
	c.step("in a silent stall", sendInAStall)
	c.step("over a draft", sendOverADraft)
	c.step("at an approval", sendAtAnApproval)
	c.step("text stays text", sendAwkwardTexts)
}

func sendBeforeTrust(c scene) {
	early := c.agent.Send("sent at startup")
	question := c.agent.AwaitQuestion()
	late := c.agent.Send("sent at the dialog")
	early.AwaitHeld(rpc.HoldQuestion)
	if question.Kind != rpc.QuestionTrust {
		c.Fatalf("got %+v", question)
	}
	c.wantPrompts()
	c.agent.Answer(question, 1)
	late.AwaitReply()
	c.wantPrompts("sent at startup", "sent at the dialog")
}

func sendWhileStreaming(c scene) {
	c.begin("stream", model.Stream(strings.Repeat("word\n\n", 25), 40*time.Millisecond)).AwaitDelivered()
	c.agent.Send("after the stream").AwaitReply()
	c.wantPrompts("stream", "after the stream")
	prompts := c.s.Model.Prompts()[c.earlier:]
	if prompts[0].Done.IsZero() || prompts[1].Joined || prompts[1].At.Before(prompts[0].Done) {
		c.Errorf("the second message cut into the first one's turn: %+v", prompts)
	}
}

func sendInAStall(c scene) {
	c.begin("stall now", model.Stall("stall")).AwaitDelivered()
	next := c.agent.Send("after the stall")
	// Three seconds outlast every timer that could take silence for rest.
	c.agent.AwaitScreen("Working (3s")
	next.AwaitHeld(rpc.HoldTurn)
	c.wantPrompts("stall now")
	c.s.Release("stall")
	next.AwaitReply()
	c.wantPrompts("stall now", "after the stall")
}

func sendOverADraft(c scene) {
	c.agent.Type("half a thought")
	c.agent.AwaitHeld(rpc.HoldDraft)
	message := c.agent.Send("after the draft")
	message.AwaitHeld(rpc.HoldDraft)
	c.agent.AwaitScreen("› half a thought")
	c.agent.Press("C-u")
	message.AwaitReply()
	c.wantPrompts("after the draft")
}

func sendAtAnApproval(c scene) {
	c.begin("ask first", model.ShellAsking("touch approved"))
	question := c.agent.AwaitQuestion()
	message := c.agent.Send("yes")
	message.AwaitHeld(rpc.HoldQuestion)
	c.agent.Answer(question, 3)
	message.AwaitHeld(rpc.HoldPaused)
	c.agent.Do(rpc.MethodAgentContinue)
	message.AwaitReply()
	c.wantPrompts("ask first", "yes")
	if c.s.Exists("approved") {
		c.Error("the command ran")
	}
}

// Codex signals and draws a turn before Escape can end it.
func interruptAtOnce(c scene) {
	c.s.Model.On("has hardly begun", model.Stall("never"))
	first := c.agent.Send("has hardly begun")
	// While it is queued, the urgent message would overtake it.
	first.AwaitDelivered()
	urgent := c.agent.SendWith(rpc.SendParams{Text: "no, this", When: rpc.WhenInterrupt})
	if turn := first.AwaitReply().Turn; turn != rpc.TurnInterrupted || urgent.AwaitReply().Turn != rpc.TurnCompleted {
		c.Errorf("the first turn is %s, and the urgent message %+v", turn, urgent.Get())
	}
}

func sendUrgently(c scene) {
	first := c.begin("never ends", model.Stall("never"))
	first.AwaitDelivered()
	// In a turn, a dialog could open under our Enter and take it.
	if out := c.s.Try("send", c.agent.ID, "steer", "--when", "now"); out.Code != 5 {
		c.Errorf("--when now gave %+v", out)
	}
	c.s.Run("send", c.agent.ID, "stop and do this", "--when", "interrupt", "--reply")
	if turn := first.AwaitReply().Turn; turn != rpc.TurnInterrupted {
		c.Errorf("the first turn is %s", turn)
	}
	c.wantPrompts("never ends", "stop and do this")
}

func sendCommands(c scene) {
	c.command("!touch by-command")
	c.command("!true " + strings.Repeat("long ", 300) + "&& touch by-long-command")
	c.command("/rename Renamed by us")
	// Codex puts it back in the box, where it would hold the queue as a draft.
	if out := c.s.Try("send", c.agent.ID, "--command", "--wait", "/nosuch one\ntwo"); out.Code != 1 || !strings.Contains(out.Stderr, "failed") {
		c.Errorf("an unknown command gave %+v", out)
	}
	c.agent.Send("after the commands").AwaitReply()
	c.agent.Await("renamed", func(a rpc.Agent) bool { return a.Title == "Renamed by us" })
	c.wantPrompts("after the commands")
	if !c.s.Exists("by-command") || !c.s.Exists("by-long-command") {
		c.Error("a shell command did not run")
	}
}

func sendAwkwardTexts(c scene) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 1, 1))); err != nil {
		c.Fatal(err)
	}
	c.s.WriteFile("x.png", picture.String())
	texts := []string{
		"one\n\n\tthree\n1. four", strings.Repeat("row\n", 80) + "end", strings.Repeat("0123456789 abcdefgh\n", 5200) + "end",
		"你好，世界 🎉 👩‍💻 한국어", "!touch ran", "/quit", "/" + strings.Repeat("long ", 300) + "end", "?",
		`ends in \`, "see @x", "costs $5 or $skill", "see x.png", "x.png", c.s.Path("x.png"),
	}
	for _, text := range texts {
		c.agent.Send(text)
	}
	c.agent.AwaitReady()
	c.wantPrompts(texts...)
	if c.s.Exists("ran") {
		c.Error("a message ran as a shell command")
	}
}

func killTheDaemon(c scene) {
	c.begin("outlive it", model.Stall("daemon")).AwaitDelivered()
	queued := c.agent.Send("after the kill")
	pid := c.agent.Get().PID
	c.s.KillDaemon()
	queued.AwaitHeld(rpc.HoldTurn)
	c.s.Release("daemon")
	queued.AwaitReply()
	c.wantPrompts("outlive it", "after the kill")
	if now := c.agent.AwaitReady().PID; now != pid {
		c.Errorf("the pid went from %d to %d", pid, now)
	}
}

func TestInterruptingTheFirstTurnAtOnce(t *testing.T) {
	t.Parallel()
	c := start(t, 120, 40, clis.Options{})
	c.agent.AwaitReady()
	c.step("it ends", interruptAtOnce)
}
