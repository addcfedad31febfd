package manual_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"agentd/internal/selftest/model"
	"agentd/rpc"
)

func TestRecipes(t *testing.T) {
	r := newReader(t, "claude", "codex")
	install(t, r.Sandbox, "jq")
	r.Model.On("commit message", model.Say("Open the shop for business"))
	r.Model.On("slow", model.Stall("never"))
	r.Model.On("Rebuild", model.ShellAsking("rm -rf build"), model.Say("It is rebuilt."))
	r.Model.On("Have Codex", model.MCP("agentd", "start_agent", map[string]any{"kind": "codex", "prompt": "Look at HEAD."}), model.Say("It is fine."))
	r.Model.On("Rewrite it all", model.UsedUp(time.Hour))
	// The brief of a handoff quotes earlier prompts, whose rules this later one overrides.
	r.Model.On("taking over a task", model.Say("I have finished the rewrite."))
	r.WriteFile("build/old", "")
	r.WriteFile(r.Bin+"/notify-send", "#!/bin/sh\necho \"$@\" >>"+r.Root+"/notified\n")
	if err := os.Chmod(r.Bin+"/notify-send", 0o700); err != nil {
		t.Fatal(err)
	}

	r.follow("docs/recipes.md",
		cue{at: `echo "$message"`, prints: "Open the shop for business"},
		cue{at: "git log -3", prints: "Reply to: Review these commits"},
		cue{at: "--timeout", before: func() { r.Agent("api").Send("something slow").AwaitDelivered() }, after: func() {
			r.Agent("api").Do(rpc.MethodAgentInterrupt)
		}},
		cue{at: ".detail", prints: "rm -rf build"},
		cue{at: "agentd answer", after: func() {
			r.Agent("api").AwaitReady()
			if !r.Exists("build") {
				t.Error("the refused command ran")
			}
		}},
		cue{at: "for file in", after: func() {
			r.AwaitPrompt("Document login.js")
			r.AwaitPrompt("Document price.js")
		}},
		cue{at: "agentd cancel", prints: "cancelled"},
		cue{at: "--delegate", skip: unlessSoak("e2e/mcp runs the same")},
		cue{at: "Have Codex", skip: unlessSoak("e2e/mcp runs the same"), after: func() {
			lead := r.Agent("lead")
			lead.Answer(lead.AwaitQuestion(), 1)
			r.AwaitPrompt("Look at HEAD.")
			lead.AwaitReady()
		}},
		cue{at: "agentd watch", during: r.leaves("api idle", ctrlC)},
		cue{at: "notify_command", after: func() {
			r.Run("send", "api", "hello", "--reply")
			r.Eventually("a notification", func() bool {
				text, _ := os.ReadFile(r.Root + "/notified")
				return strings.Contains(string(text), "api")
			})
		}},

		cue{at: "agentd messages", before: func() {
			r.Agent("api").Type("half a thought")
			r.Agent("api").AwaitHeld(rpc.HoldDraft)
			r.Agent("api").Send("Update the changelog.").AwaitHeld(rpc.HoldDraft)
		}},
		cue{at: "C-u", after: func() { r.AwaitPrompt("Update the changelog.") }},
		cue{at: "agentd continue", before: func() {
			r.Agent("api").Send("something slow").AwaitDelivered()
			next := r.Agent("api").Send("after the pause")
			r.Agent("api").Do(rpc.MethodAgentInterrupt)
			next.AwaitHeld(rpc.HoldPaused)
		}, after: func() { r.AwaitPrompt("after the pause") }},

		cue{at: "agentd peek", before: func() {
			r.Agent("api").AwaitReady()
			r.Agent("api").SendWith(rpc.SendParams{Text: "/status", Command: true})
			r.Agent("api").AwaitScreen("Version")
			r.Agent("api").AwaitHeld(rpc.HoldUnknown)
		}},
		cue{at: "agentd explain", prints: "unknown"},
		cue{at: "Escape", after: func() { r.Agent("api").AwaitReady() }},
		cue{at: "agentd selftest", skip: unlessSoak("the conformance suite runs its checks")},
		cue{at: "agentd resume --all", before: func() { r.Run("stop", "api") }, after: func() { r.Agent("api").Send("back again").AwaitReply() }},

		cue{at: "--filter limited", before: func() {
			r.Agent("api").Send("Rewrite it all.")
			r.Agent("api").Await("limited", func(a rpc.Agent) bool { return a.Status == rpc.AgentLimited })
		}},
		cue{at: "--at reset", prints: "held by limit"},
		cue{at: "agentd handoff", after: func() {
			if got := r.AwaitPrompt("Go on where you stopped."); got.CLI != "codex" {
				t.Errorf("the queued message went to %s", got.CLI)
			}
		}},
		cue{at: "on_limit", after: func() {
			var status rpc.DaemonStatus
			if r.RunJSON(&status, "daemon", "status"); len(status.Problems) > 0 {
				t.Errorf("the settings have problems: %v", status.Problems)
			}
		}},
	)
}
