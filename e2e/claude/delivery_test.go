package claude_test

import (
	"fmt"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestDeliveryFullscreenWithReports(t *testing.T) {
	testDelivery(t, clis.Options{Untrusted: true})
}

func TestDeliveryInlineWithTitleOnly(t *testing.T) {
	testDelivery(t, clis.Options{Untrusted: true, Inline: true, Env: titleOnly})
}

func testDelivery(t *testing.T, options clis.Options) {
	w := start(t, options, 100, 30)
	w.agent.Send("at startup")
	trust := w.agent.AwaitQuestion()
	equal(t, "kind", trust.Kind, rpc.QuestionTrust)
	w.agent.Send("at the trust dialog").AwaitHeld(rpc.HoldQuestion)
	equal(t, "prompts before trust", len(w.Model.Prompts()), 0)
	w.agent.Answer(trust, 2)
	w.arrived("at startup", "at the trust dialog")

	w.step("in a silent stall", inStall)
	w.step("while text streams", whileStreaming)
	w.step("over a draft", overDraft)
	w.step("at an approval", atApproval)
	w.step("now", sendNow)
	w.step("interrupt", sendInterrupting)
	w.step("text stays text", textStaysText)
	w.step("commands", commands)
	w.step("the daemon is killed in a turn", daemonKilled)
}

// The first Escape only leaves insert mode, so the later messages go in in normal mode.
func TestDeliveryInVimMode(t *testing.T) {
	w := start(t, clis.Options{Settings: map[string]any{"editorMode": "vim"}}, 100, 30)
	w.agent.AwaitScreen("-- INSERT --")
	w.step("interrupt", sendInterrupting)
	w.step("text stays text", textStaysText)
}

func inStall(w world) {
	w.begin("first [[stall silent]]")
	w.agent.Send("second").AwaitHeld(rpc.HoldTurn)
	w.Run("cancel", w.agent.Send("withdrawn").ID)
	w.agent.Send("third")
	equal(w.t, "activity", w.agent.Get().Activity, rpc.ActivityWorking)
	w.Model.Release("silent")
	w.arrived("first [[stall silent]]", "second", "third")
}

func whileStreaming(w world) {
	w.Model.On("stream", model.Say("Do you want to proceed?\n\n❯ 1. Yes\n\nhalfway\n"), model.Stall("streamed"), model.Say("end"))
	w.begin("stream")
	w.agent.AwaitScreen("halfway")
	w.agent.Send("afterwards").AwaitHeld(rpc.HoldTurn)
	w.Model.Release("streamed")
	w.arrived("stream", "afterwards")
}

func overDraft(w world) {
	w.agent.Type("half a sen")
	w.agent.AwaitHeld(rpc.HoldDraft)
	w.agent.Send("only the message").AwaitHeld(rpc.HoldDraft)
	w.agent.Press("C-u")
	w.arrived("only the message")
}

func atApproval(w world) {
	w.agent.Send("[[approve touch approved]]")
	question := w.agent.AwaitQuestion()
	w.agent.SendWith(rpc.SendParams{Text: "1", When: rpc.WhenNow}).AwaitHeld(rpc.HoldQuestion)
	equal(w.t, "approved by the message", w.Exists("approved"), false)
	w.agent.AnswerWith(question, "not this", len(question.Options))
	w.AwaitModel("the message", func() bool { return len(w.Model.Prompts()) > w.seen+1 })
	w.agent.AwaitReady()
	copies := 0
	for _, text := range w.Model.Texts()[w.seen:] {
		if strings.TrimSpace(text) == "1" {
			copies++
		}
	}
	equal(w.t, "copies", copies, 1)
	equal(w.t, "approved", w.Exists("approved"), false)
}

func sendNow(w world) {
	w.begin("long [[stall now]]")
	w.agent.Send("patient")
	w.agent.SendWith(rpc.SendParams{Text: "urgent", When: rpc.WhenNow})
	w.agent.AwaitScreen("Queued")
	w.Model.Release("now")
	w.arrived("long [[stall now]]", "urgent", "patient")
}

// Claude Code puts a prompt that had no output back in its box, where it must not join the next.
func sendInterrupting(w world) {
	const stuck = "stuck\nover two lines [[stall never]]"
	w.begin(stuck)
	w.agent.SendWith(rpc.SendParams{Text: "instead", When: rpc.WhenInterrupt}).AwaitReply()
	w.arrived(stuck, "instead")
}

func textStaysText(w world) {
	var long strings.Builder
	for i := 0; long.Len() < 100<<10; i++ {
		fmt.Fprintf(&long, "line %d %s\n", i, strings.Repeat("of a long log ", 20)+"end")
	}
	texts := []string{
		"one\n\n  two\n!three\n/four\nfive", "日本語の文、한국어 🎉 👩‍💻", "!touch ran", "/etc/hosts is a file", `ends in \`,
		"ask @x", "rename logo.png\nand icon.png", "a :smile", "see a[I", strings.TrimSpace(long.String()),
	}
	var sent []func() rpc.Message
	for _, text := range texts {
		sent = append(sent, w.agent.Send(text).AwaitDelivered)
	}
	w.arrived(texts...)
	for _, delivered := range sent {
		delivered()
	}
	equal(w.t, "a command ran", w.Exists("ran"), false)

	for _, text := range []string{"/clear the table", "exit"} {
		if out := w.Try("send", w.agent.ID, text); out.Code == 0 || !strings.Contains(out.Stderr, "--command") {
			w.t.Errorf("send %q: %+v, want a refusal with its reason", text, out)
		}
	}
}

func commands(w world) {
	w.Run("send", w.agent.ID, "--command", "--wait", "!touch commanded")
	w.Eventually("the command to run", func() bool { return w.Exists("commanded") })
	w.agent.Send("after the command")
	w.arrived("after the command")
}

func daemonKilled(w world) {
	w.begin("working [[stall killed]]")
	pid := w.agent.Get().PID
	queued := w.agent.Send("survivor")
	w.KillDaemon()
	queued.AwaitHeld(rpc.HoldTurn)
	equal(w.t, "pid", w.agent.Get().PID, pid)
	w.Model.Release("killed")
	w.arrived("working [[stall killed]]", "survivor")
}
