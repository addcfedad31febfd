package cli

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"agentd/rpc"
)

func (w *world) expectPrompts(want ...string) {
	w.t.Helper()
	w.api.AwaitReady()
	if got := w.api.Prompts(); !slices.Equal(got, want) {
		w.t.Errorf("the agent got %.200q, want %.200q", got, want)
	}
}

func (w *world) holdATurn() {
	w.t.Helper()
	expect(w.t, w.Try("send", "api", "hold gate", "--wait"), 0, "delivered")
	w.api.AwaitHeld(rpc.HoldTurn)
}

func TestReplyIsAllThatIsPrinted(t *testing.T) {
	w := newWorld(t)
	out := w.TryWith("\ufeffhello there\r\n", "send", "api", "-", "--reply")
	expect(t, out, 0, "hello there")
	if latest := w.Run("reply", "api"); out.Stdout != latest {
		t.Errorf("send printed %q, and reply %q", out.Stdout, latest)
	}
	expect(t, w.Try("send", "api", "fail", "--reply"), 1, "ended in an error: it failed, as you asked")
	w.expectPrompts("hello there", "fail")
}

func TestTimeoutWithdrawsTheMessageAndNamesTheHold(t *testing.T) {
	w := newWorld(t)
	w.api.Type("half a thought")
	w.api.AwaitHeld(rpc.HoldDraft)
	out := w.Try("send", "api", "too late", "--wait", "--timeout", "0.2", "--json")
	expect(t, out, 3, "withdrawn; it was held by draft")
	var message rpc.Message
	if err := json.Unmarshal([]byte(out.Stdout), &message); err != nil || message.Status != rpc.StatusCancelled {
		t.Fatalf("stdout is %s", out.Stdout)
	}
	w.api.Press("C-u")
	w.expectPrompts()
	w.Run("retry", message.ID)
	w.expectPrompts("too late")
}

func TestTimeoutDuringTheTurnLeavesItRunning(t *testing.T) {
	w := newWorld(t)
	w.holdATurn()
	expect(t, w.Try("send", "api", "and this", "--when", "now", "--reply", "--timeout", "3"), 3, "timed out")
	if got := w.api.Get().Activity; got != rpc.ActivityWorking {
		t.Errorf("the agent is %s", got)
	}
}

func TestWaitingSendFailsWhenCancelled(t *testing.T) {
	w := newWorld(t)
	w.holdATurn()
	send := w.background("send", "api", "never", "--wait")
	send.awaitText("held by turn")
	var messages []rpc.Message
	w.RunJSON(&messages, "messages", "api")
	expect(t, w.Try("cancel", messages[0].ID), 5)
	expect(t, w.Try("cancel", messages[1].ID), 0, "cancelled")
	expect(t, send.result(), 1, "cancelled")
}

func TestWaitingCommandsOutliveTheDaemon(t *testing.T) {
	for name, lose := range map[string]func(*world){
		"kill":    func(w *world) { w.KillDaemon() },
		"restart": func(w *world) { w.RestartDaemon() },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			w.holdATurn()
			watch := w.background("watch", "--json")
			watch.awaitText(`"activity":"working"`)
			send := w.background("send", "api", "second", "--reply")
			send.awaitText("held by turn")
			wait := w.background("wait", "api", "--for", "idle")
			w.Eventually("all clients to connect", func() bool { return w.Daemon().Clients >= 5 })

			lose(w)
			w.Release("gate")
			expect(t, send.result(), 0, "second")
			expect(t, wait.result(), 0, "api")
			w.expectPrompts("hold gate", "second")
			w.Run("rm", "api")
			watch.awaitText(`"removed":true`)
		})
	}
}

func TestWaitEndsWhenTheAgentExits(t *testing.T) {
	w := newWorld(t)
	wait := w.background("wait", "api", "--for", "waiting")
	w.Run("stop", "api")
	expect(t, wait.result(), 5, "exited")
	expect(t, w.Try("wait", "api", "--for", "exited"), 0, "exited")
	expect(t, w.Try("send", "api", "hello"), 5, "resume")
}

func TestInterruptPausesTheQueueUntilContinue(t *testing.T) {
	w := newWorld(t)
	first := w.background("send", "api", "hold gate", "--reply")
	w.api.AwaitHeld(rpc.HoldTurn)
	second := w.background("send", "api", "second", "--wait")
	second.awaitText("held by turn")
	w.Run("interrupt", "api")
	expect(t, first.result(), 1, "interrupted")
	second.awaitText("agentd continue api")
	w.Run("continue", "api")
	expect(t, second.result(), 0, "delivered")
}

func TestMessagesHasWholeTextsOnlyInJSON(t *testing.T) {
	w := newWorld(t)
	w.holdATurn()
	text := strings.Repeat("語\x1b[2J\n", rpc.PreviewBytes) + "end"
	expect(t, w.TryWith(text, "send", "api", "-"), 0, "queued", "held by turn")
	var messages []rpc.Message
	if w.RunJSON(&messages, "messages", "api"); len(messages) != 2 || messages[1].Truncated || !strings.HasSuffix(messages[1].Text, "end") {
		t.Errorf("got %.300v", messages)
	}
	if table := w.Run("messages", "api"); strings.Count(table, "\n") != 3 || len(table) > 1000 || strings.Contains(table, "\x1b") {
		t.Errorf("the table is %.1000q", table)
	}
}

func TestATextThatStartsWithADash(t *testing.T) {
	w := newWorld(t)
	for _, text := range []string{"- an item", "--- a/file", "--help me"} {
		expect(t, w.Try("send", "api", text), 2, "put -- before a TEXT")
	}
	w.Run("send", "api", "--", "- an item")
	w.expectPrompts("- an item")
}
