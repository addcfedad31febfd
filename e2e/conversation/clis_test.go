package conversation

import (
	"os"
	"slices"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestThreeTurnsOfEachCLI(t *testing.T) {
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			if kind != "claude" && os.Getenv("AGENTD_TEST_SOAK") == "" {
				t.Skip("left to make soak")
			}
			t.Parallel()
			s := testrig.New(t)
			agent := threeTurns(s, kind)
			entries := checkLog(s, agent.Name)
			checkTurns(s, agent.Name)

			// Once the agent is gone, the transcript alone tells the same.
			session := agent.Get().Transcript.SessionID
			s.Run("rm", agent.Name)
			if observed := checkLog(s, session); observed[0].ID != entries[0].ID {
				t.Errorf("the first entry was %s, and is now %s", entries[0].ID, observed[0].ID)
			}
		})
	}
}

// threeTurns has one turn with a tool, one that fails and one that is typed.
func threeTurns(s *testrig.Sandbox, kind string) *testrig.Agent {
	s.WriteFile("notes.txt", "pangolin\n")
	s.Model.On("aardvark", model.Tokens(model.Usage{Input: 1100, Cached: 210, Output: 31}),
		model.Say("Looking."), model.Read(s.Work+"/notes.txt"), model.Say("It names a **mammal**."))
	s.Model.On("bandicoot", model.Fail(400))
	s.Model.On("capybara", model.Tokens(model.Usage{Input: 5000, Cached: 700, Output: 9}), model.Say("A rodent."))

	agent := s.StartCLI(kind, clis.Options{})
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

func checkLog(s *testrig.Sandbox, name string) []rpc.LogEntry {
	entries := logOf(s, name, "--tools")
	if len(entries) != 8 {
		s.Fatalf("the log is %+v", entries)
	}
	call, failure := entries[2], entries[5]
	if call.Tool == "" || !strings.Contains(call.Text, "notes.txt") || !strings.Contains(call.Input, "notes.txt") ||
		!strings.Contains(call.Result, "pangolin") || call.Failed || call.Pending ||
		failure.Note != rpc.NoteFailed || !strings.Contains(failure.Text, "scripted failure") {
		s.Fatalf("the call is %+v, and the failure %+v", call, failure)
	}
	wantLog(s, entries, "1 user read about the aardvark", "1 agent Looking.", "1 tool "+call.Text, "1 agent It names a **mammal**.",
		"2 user and the bandicoot", "2 note "+failure.Text, "3 user what is a capybara", "3 agent A rodent.")
	wantLog(s, logOf(s, name, "--turn", "2"), "2 user and the bandicoot", "2 note "+failure.Text)
	return entries
}

func checkTurns(s *testrig.Sandbox, name string) {
	var turns []rpc.TurnSummary
	s.RunJSON(&turns, "turns", name)
	var got []string
	for _, turn := range turns {
		if turn.Failure != nil && strings.Contains(turn.Failure.Text, "scripted failure") {
			turn.Reply = "the failure"
		}
		got = append(got, string(turn.State)+": "+turn.Prompt+": "+turn.Reply)
	}
	want := []string{"completed: read about the aardvark: It names a **mammal**.", "error: and the bandicoot: the failure", "completed: what is a capybara: A rodent."}
	if !slices.Equal(got, want) || turns[0].Message == "" || turns[2].Message != "" {
		s.Fatalf("the turns are %+v", turns)
	}
}
