package conversation

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/profile"
	"agentd/rpc"
)

func TestThreeTurnsOfEachCLI(t *testing.T) {
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			if kind != "claude" && os.Getenv("AGENTD_TEST_SOAK") == "" {
				t.Skip("left to make soak")
			}
			t.Parallel()
			checkConversation(testrig.New(t), kind)
		})
	}
}

func checkConversation(s *testrig.Sandbox, kind string) {
	agent, dropsFailures := threeTurns(s, kind), profile.Of(kind).DropsFailures
	// Once the agent has been removed, the transcript alone must tell the same.
	for _, removed := range []bool{false, true} {
		if removed {
			s.Run("rm", agent.Name)
		}
		entries := checkLog(s, agent.Name, dropsFailures)
		checkHits(s, kind, entries)
		checkSum(s, "usage", agent.Name)
		checkSum(s, "usage", "--by", "kind")
		if !removed {
			checkTurns(s, agent.Name, dropsFailures)
		}
	}
}

// spent is what the model reports in each of the three turns, of which the first takes two requests.
var spent = []rpc.Usage{{Input: 2200, CacheRead: 420, Output: 62}, {}, {Input: 5000, CacheRead: 700, Output: 9}}

func checkSum(s *testrig.Sandbox, command ...string) {
	var rows []rpc.UsageRow
	s.RunJSON(&rows, command...)
	var sum rpc.Usage
	for _, row := range rows {
		sum = sum.Plus(row.Usage)
	}
	if want := spent[0].Plus(spent[2]); sum != want {
		s.Fatalf("%q gives %+v, and the model reported %+v", command, rows, want)
	}
}

// checkHits looks for a word of each turn, and follows the hit to its entry.
func checkHits(s *testrig.Sandbox, kind string, entries []rpc.LogEntry) {
	for word, entry := range map[string]rpc.LogEntry{"aardvark": entries[0], "mammal": entries[3], "bandicoot": entries[4], "capybara": entries[6], "rodent": entries[7]} {
		var hits []rpc.SearchHit
		s.RunJSON(&hits, "search", word)
		// Some CLIs make a title of the first prompt.
		hits = slices.DeleteFunc(hits, func(hit rpc.SearchHit) bool { return hit.Role == "title" })
		if len(hits) != 1 || hits[0].Kind != kind || hits[0].Role != string(entry.Role) || !strings.Contains(hits[0].Snippet, word) {
			s.Fatalf("a search for %s gives %+v", word, hits)
		}
		var page rpc.LogPage
		if s.MustCall(rpc.MethodAgentLog, rpc.LogParams{Agent: hits[0].Agent, At: hits[0].At}, &page); page.Focus != entry.ID {
			s.Fatalf("the hit %+v leads to %+v, want %+v", hits[0], page, entry)
		}
	}
	var hits []rpc.SearchHit
	if s.RunJSON(&hits, "search", "pangolin"); len(hits) > 0 {
		s.Fatalf("a tool's output is found: %+v", hits)
	}
}

// threeTurns has one turn with a tool, one that fails and one that is typed.
func threeTurns(s *testrig.Sandbox, kind string) *testrig.Agent {
	s.WriteFile("notes.txt", "pangolin\n")
	s.Model.On("aardvark", model.Tokens(model.Usage{Input: 1100, Cached: 210, Output: 31}),
		model.Say("Looking."), model.Read(s.Work+"/notes.txt"), model.Say("It names a **mammal**."))
	s.Model.On("bandicoot", model.Fail(400))
	s.Model.On("capybara", model.Tokens(model.Usage{Input: 5000, Cached: 700, Output: 9}), model.Say("A rodent."))

	var options clis.Options
	if kind == "codex" {
		// On a busy machine Codex takes typing for a paste, and the Enter for a part of it.
		options.Settings = map[string]any{"disable_paste_burst": true}
	}
	agent := s.StartCLI(kind, options)
	agent.AwaitReady()
	agent.Send("read about the aardvark").AwaitReply()
	agent.Send("and the bandicoot").AwaitReply()
	agent.AwaitReady()
	agent.Type("what is a capybara")
	agent.AwaitHeld(rpc.HoldDraft)
	agent.AwaitScreen("what is a capybara")
	agent.Press("Enter")
	agent.Await("done with its third turn", func(a rpc.Agent) bool { return a.TurnNumber == 3 && a.Turn == rpc.TurnCompleted })
	return agent
}

func checkLog(s *testrig.Sandbox, name string, dropsFailures bool) []rpc.LogEntry {
	entries := logOf(s, name, "--tools")
	if len(entries) != 8 {
		s.Fatalf("the log is %+v", entries)
	}
	call, failure := entries[2], entries[5]
	noted := failure.Note == rpc.NoteFailed && strings.Contains(failure.Text, "scripted failure")
	if dropsFailures {
		noted = failure.Note == rpc.NoteInterrupted
	}
	if call.Tool == "" || !strings.Contains(call.Text, "notes.txt") || !strings.Contains(call.Input, "notes.txt") ||
		!strings.Contains(call.Result, "pangolin") || call.Failed || call.Pending || !noted {
		s.Fatalf("the call is %+v, and the failure %+v", call, failure)
	}
	wantLog(s, entries, "1 user read about the aardvark", "1 agent Looking.", "1 tool "+call.Text, "1 agent It names a **mammal**.",
		"2 user and the bandicoot", "2 note "+failure.Text, "3 user what is a capybara", "3 agent A rodent.")
	wantLog(s, logOf(s, name, "--turn", "2"), "2 user and the bandicoot", "2 note "+failure.Text)
	return entries
}

func checkTurns(s *testrig.Sandbox, name string, dropsFailures bool) {
	var turns []rpc.TurnSummary
	s.RunJSON(&turns, "turns", name)
	var got []string
	for i, turn := range turns {
		if used := cmp.Or(turn.Usage, &rpc.Usage{}); i < len(spent) && *used != spent[i] {
			s.Fatalf("turn %d used %+v, and the model reported %+v", turn.Number, used, spent[i])
		}
		if turn.Failure != nil && strings.Contains(turn.Failure.Text, "scripted failure") || dropsFailures && turn.State == rpc.TurnError {
			turn.Reply = "the failure"
		}
		got = append(got, string(turn.State)+": "+turn.Prompt+": "+turn.Reply)
	}
	want := []string{"completed: read about the aardvark: It names a **mammal**.", "error: and the bandicoot: the failure", "completed: what is a capybara: A rodent."}
	if !slices.Equal(got, want) || turns[0].Message == "" || turns[2].Message != "" {
		s.Fatalf("the turns are %+v", turns)
	}
}
