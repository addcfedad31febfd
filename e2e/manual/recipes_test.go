package manual_test

import (
	"os"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/rpc"
)

func TestRecipes(t *testing.T) {
	r := newReader(t, "claude")
	api := r.Agent
	install(t, r.Sandbox, "jq")
	r.Model.On("commit message", model.Say("Open the shop for business"))
	r.Model.On("slow", model.Stall("never"))
	r.Model.On("Rebuild", model.ShellAsking("rm -rf build"), model.Say("It is rebuilt."))
	r.WriteFile("build/old", "")
	r.WriteFile(r.Bin+"/notify-send", "#!/bin/sh\necho \"$@\" >>"+r.Root+"/notified\n")
	if err := os.Chmod(r.Bin+"/notify-send", 0o700); err != nil {
		t.Fatal(err)
	}

	r.follow("docs/recipes.md",
		cue{at: `echo "$message"`, prints: "Open the shop for business"},
		cue{at: "git log -3", prints: "Reply to: Review these commits"},
		cue{at: "--timeout", before: func() { api("api").Send("something slow").AwaitDelivered() }, after: func() {
			api("api").Do(rpc.MethodAgentInterrupt)
		}},
		cue{at: ".detail", prints: "rm -rf build"},
		cue{at: "agentd answer", after: func() {
			api("api").AwaitReady()
			if !r.Exists("build") {
				t.Error("the refused command ran")
			}
		}},
		cue{at: "for file in", after: func() {
			r.AwaitPrompt("Document login.js")
			r.AwaitPrompt("Document price.js")
		}},
		cue{at: "agentd watch", during: r.leaves("api done", ctrlC)},
		cue{at: "notify_command", after: func() {
			r.Run("send", "api", "hello", "--reply")
			r.Eventually("a notification", func() bool {
				text, _ := os.ReadFile(r.Root + "/notified")
				return strings.Contains(string(text), "api")
			})
		}},

		cue{at: "agentd messages", before: func() {
			api("api").Type("half a thought")
			api("api").AwaitHeld(rpc.HoldDraft)
			api("api").Send("Update the changelog.").AwaitHeld(rpc.HoldDraft)
		}},
		cue{at: "C-u", after: func() { r.AwaitPrompt("Update the changelog.") }},
		cue{at: "agentd continue", before: func() {
			api("api").Send("something slow").AwaitDelivered()
			next := api("api").Send("after the pause")
			api("api").Do(rpc.MethodAgentInterrupt)
			next.AwaitHeld(rpc.HoldPaused)
		}, after: func() { r.AwaitPrompt("after the pause") }},

		cue{at: "agentd peek", before: func() {
			api("api").AwaitReady()
			api("api").SendWith(rpc.SendParams{Text: "/status", Command: true})
			api("api").AwaitScreen("Version")
			api("api").AwaitHeld(rpc.HoldUnknown)
		}},
		cue{at: "agentd explain", prints: "unknown"},
		cue{at: "Escape", after: func() { api("api").AwaitReady() }},
		cue{at: "agentd selftest", skip: unlessSoak("the conformance suite runs its checks")},
		cue{at: "agentd resume --all", before: func() { r.Run("stop", "api") }, after: func() { api("api").Send("back again").AwaitReply() }},
	)
}

// unlessSoak returns a reason to skip a slow command, except in make soak.
func unlessSoak(reason string) string {
	if os.Getenv("AGENTD_TEST_SOAK") != "" {
		return ""
	}
	return reason
}
