package claude_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestTurnsInlineWithReports(t *testing.T) {
	w := testTurns(t, clis.Options{Inline: true})
	w.step("five replies", fiveReplies)
	w.step("compacting", compacting)
	w.step("background work", backgroundWork)
}

func TestTurnsFullscreenWithTitleOnly(t *testing.T) {
	testTurns(t, clis.Options{Env: titleOnly}).step("background work", backgroundWork)
}

func testTurns(t *testing.T, options clis.Options) world {
	w := start(t, options, 100, 30)
	w.step("completed", func(w world) {
		equal(w.t, "turn", w.agent.Get().Turn, rpc.TurnNone)
		w.Model.On("count", model.Tokens(model.Usage{Input: 7000, Cached: 500, Output: 9}))
		equal(w.t, "reply", w.agent.Send("count").AwaitReply().Reply, model.ReplyTo("count"))
		equal(w.t, "unseen", w.awaitTurn(rpc.TurnCompleted).Unseen, true)
		w.agent.Await("telling its context", func(a rpc.Agent) bool {
			return a.Context != nil && a.Context.Used == 7500 && a.Context.Limit >= 200_000
		})
		// A status line would have taken this hint away.
		w.agent.AwaitScreen("? for shortcuts")
	})
	w.step("interrupted", func(w world) {
		w.Model.On("ramble", model.Say("so far\n"), model.Stall("never"))
		message := w.begin("ramble")
		w.agent.AwaitScreen("so far")
		held := w.agent.Send("held back")
		w.agent.Press("Escape")
		w.awaitTurn(rpc.TurnInterrupted)
		equal(w.t, "the message's turn", message.AwaitReply().Turn, rpc.TurnInterrupted)
		held.AwaitHeld(rpc.HoldPaused)
		w.agent.Do(rpc.MethodAgentContinue)
		w.arrived("ramble", "held back")
	})
	w.step("error", func(w world) {
		if out := w.Try("send", w.agent.ID, "--reply", "[[fail 400]]"); out.Code != 1 {
			w.t.Errorf("--reply for a failed turn: %+v", out)
		}
		w.awaitTurn(rpc.TurnError)
	})
	// The prompt leaves the history, so that the error is the last thing on the screen again.
	w.step("interrupted before any output", func(w world) {
		w.begin("silent [[stall never]]")
		w.agent.Do(rpc.MethodAgentInterrupt)
		w.awaitTurn(rpc.TurnInterrupted)
		w.agent.Send("alone")
		w.arrived("silent [[stall never]]", "alone")
	})
	return w
}

func fiveReplies(w world) {
	w.begin("ahead [[stall five]]")
	replies := make([]chan testrig.Output, 5)
	for i := range replies {
		replies[i] = make(chan testrig.Output, 1)
		// Two of the texts are the same, and only the order tells their replies apart.
		go func() { replies[i] <- w.Try("send", w.agent.ID, "--reply", fmt.Sprint("number ", min(i, 3))) }()
		w.agent.Await("holding one more", func(a rpc.Agent) bool { return a.Queued == i+1 })
	}
	w.Model.On("number 3", model.Stall("fourth"), model.Say("the fourth"))
	w.Model.Release("five")
	w.AwaitPrompt("number 3")
	w.Model.On("number 3", model.Say("the fifth"))
	w.Model.Release("fourth")
	for i, want := range []string{"Reply to: number 0", "Reply to: number 1", "Reply to: number 2", "the fourth", "the fifth"} {
		out := <-replies[i]
		equal(w.t, "reply", fmt.Sprint(out.Code, " ", strings.TrimSpace(out.Stdout)), "0 "+want)
	}
	equal(w.t, "latest reply", strings.TrimSpace(w.Run("reply", w.agent.ID)), "the fifth")
}

func (w world) awaitDoing(want rpc.Doing) rpc.Agent {
	w.t.Helper()
	return w.agent.Await(string(want), func(a rpc.Agent) bool { return a.Activity == rpc.ActivityWorking && a.Doing == want })
}

func compacting(w world) {
	w.Model.On(string(model.Compaction), model.Stall("compacted"), model.Say("The summary."))
	w.agent.SendWith(rpc.SendParams{Text: "/compact", Command: true})
	w.awaitDoing(rpc.DoingCompacting)
	w.agent.Send("after compacting").AwaitHeld(rpc.HoldTurn)
	w.Model.Release("compacted")
	w.arrived("after compacting")
}

// until is a command that lasts until a file appears.
func until(file string) string { return "until [ -e " + file + " ]; do sleep 0.05; done" }

func backgroundWork(w world) {
	w.Model.On("detach", model.Tool("Bash", map[string]any{"command": model.Preapproved + " '" + until("over") + "'", "run_in_background": true}))
	w.agent.Send("detach").AwaitReply()
	w.awaitDoing(rpc.DoingBackground)
	equal(w.t, "reply", w.agent.Send("meanwhile").AwaitReply().Reply, model.ReplyTo("meanwhile"))
	w.awaitDoing(rpc.DoingBackground)
	w.WriteFile("over", "")
	w.agent.Await("idle", func(a rpc.Agent) bool { return a.Activity == rpc.ActivityIdle })
	w.arrived("detach", "meanwhile")
}

// Such a call is not in the transcript while it waits or runs.
func TestACallThatStartsBeforeItsMessageEnds(t *testing.T) {
	w := start(t, clis.Options{}, 100, 30)
	path := w.Path("notes.txt")
	w.Model.On("work",
		model.Unended(model.Write(path, "one\n"), "first"), model.Unended(model.Write(path, "two\n"), "second"),
		model.Unended(model.Shell(until("go")), "third"), model.Stall("last"))
	w.agent.Send("work")
	for _, step := range []struct{ gate, before, after string }{{"first", "", "one\n"}, {"second", "one\n", "two\n"}} {
		want := []rpc.FileDiff{{Path: path, Before: step.before, After: step.after}}
		q := w.agent.Await("showing the diff", func(a rpc.Agent) bool { return a.Question != nil && slices.Equal(a.Question.Diff, want) }).Question
		w.Model.Release(step.gate)
		w.agent.Answer(*q, 1)
	}
	w.awaitDoing(rpc.DoingRunning)
	if context := w.agent.Get().Context; context == nil || context.Limit == 0 {
		t.Errorf("in the first turn the context is %+v, want its limit", context)
	}
	w.Model.Release("third")
	w.WriteFile("go", "")
	w.awaitDoing(rpc.DoingThinking)
	w.Model.Release("last")
	w.awaitTurn(rpc.TurnCompleted)
}

// The user's own hook holds each tool call open, and then denies it, so that none does anything.
func TestDoing(t *testing.T) {
	hook := map[string]any{"type": "command", "command": until("go") + "; rm go; exit 2"}
	w := start(t, clis.Options{
		Args:     []string{"--tools", "Bash,Read,Write,Grep,WebSearch,Agent"},
		Settings: map[string]any{"hooks": map[string]any{"PreToolUse": []any{map[string]any{"hooks": []any{hook}}}}},
	}, 100, 30)
	w.WriteFile("notes.txt", "hello\n")
	w.Model.On("work",
		model.Stall("thought"), model.Read(w.Path("notes.txt")), model.Write(w.Path("new.txt"), "x"), model.Shell("true"),
		model.Tool("Grep", map[string]any{"pattern": "hello"}), model.Tool("WebSearch", map[string]any{"query": "hello"}),
		model.Tool("Agent", map[string]any{"description": "Look", "prompt": "look around"}))
	w.begin("work")
	w.awaitDoing(rpc.DoingThinking)
	w.Model.Release("thought")
	for _, doing := range []rpc.Doing{rpc.DoingReading, rpc.DoingWriting, rpc.DoingRunning, rpc.DoingSearching, rpc.DoingBrowsing, rpc.DoingSpawning} {
		w.awaitDoing(doing)
		w.WriteFile("go", "")
	}
	w.awaitTurn(rpc.TurnCompleted)
}
