package limits

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// refused says how a CLI differs in what it makes of its provider's refusals.
type refused struct {
	options clis.Options
	// outlasts are the kinds of failure that it keeps trying against for minutes, or mends by itself.
	outlasts []rpc.FailureKind
	// tellsUse is true if it tells how much of the plan is used, and recordsLimit if its transcript has a limit at once.
	tellsUse, recordsLimit bool
}

var refusedCLIs = map[string]refused{
	"claude": {tellsUse: true, recordsLimit: true, options: clis.Options{
		Subscribed: true, Env: rpc.Env{"CLAUDE_CODE_MAX_RETRIES": "2"},
		Settings: map[string]any{"statusLine": map[string]any{"type": "command", "command": "echo mine"}},
	}},
	"codex":    {tellsUse: true, recordsLimit: true},
	"pi":       {recordsLimit: true},
	"gemini":   {outlasts: []rpc.FailureKind{rpc.FailureOverloaded}},
	"opencode": {outlasts: []rpc.FailureKind{rpc.FailureOverloaded, rpc.FailureContext}},
}

func inEachCLI(t *testing.T, kinds []string, test func(t *testing.T, kind string)) {
	if os.Getenv("AGENTD_TEST_SOAK") == "" {
		t.Skip("left to make soak")
	}
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

func TestEachRefusalIsToldApart(t *testing.T) {
	inEachCLI(t, []string{"claude", "codex", "pi", "gemini", "opencode"}, func(t *testing.T, kind string) {
		t.Parallel()
		s, cli := testrig.New(t), refusedCLIs[kind]
		agent := s.StartCLI(kind, cli.options)
		// To a second daemon with the same HOME, the session is an observed one.
		outside := testrig.New(t)
		outside.Env["HOME"] = s.Home
		awaitObserved := func(want rpc.FailureKind) {
			outside.Eventually("the observed session to have failed by "+string(want), func() bool {
				var list rpc.AgentList
				outside.MustCall(rpc.MethodAgentList, rpc.ListParams{}, &list)
				return slices.ContainsFunc(list.Agents, func(a rpc.Agent) bool {
					return a.Failure != nil && a.Failure.Kind == want && (a.Status == rpc.AgentLimited) == (want == rpc.FailureLimit)
				})
			})
		}

		s.Model.On("passing", model.Throttled(2), model.Used(82, time.Hour))
		passing := agent.Send("passing")
		agent.Await("retrying", func(a rpc.Agent) bool {
			return a.Doing == rpc.DoingRetrying && a.Status == rpc.AgentWorking && a.Failure == nil
		})
		if passing.AwaitReply().Turn != rpc.TurnCompleted {
			s.Fatalf("a passing 429 ended the turn")
		}
		if cli.tellsUse {
			agent.Await("near its limit", func(a rpc.Agent) bool { return len(a.Limits) == 2 && a.Limits[0].UsedPercent == 82 })
			if row := s.Run("list"); !strings.Contains(row, "5h limit 82%") {
				t.Errorf("the list is\n%s", row)
			}
		}

		for _, refusal := range []struct {
			kind rpc.FailureKind
			step string
		}{{rpc.FailureContext, "full"}, {rpc.FailureOverloaded, "overloaded"}, {rpc.FailureAuth, "badkey"}} {
			if slices.Contains(cli.outlasts, refusal.kind) {
				continue
			}
			agent.Send("now [[" + refusal.step + "]]").AwaitReply()
			agent.Await("failed by "+string(refusal.kind), func(a rpc.Agent) bool {
				return a.Status == rpc.AgentFailed && a.Failure.Kind == refusal.kind && a.Failure.Text != "" && a.Ready
			})
			awaitObserved(refusal.kind)
		}

		agent.Send("last [[limit 3h]]")
		limited := awaitLimited(agent)
		if off := limited.Failure.ResetsAt.Sub(s.Model.ResetsAt(kind)); off.Abs() > 2*time.Minute || limited.Failure.Text == "" {
			s.Fatalf("the failure is %+v, which is off by %v", limited.Failure, off)
		}
		agent.Send("held").AwaitHeld(rpc.HoldLimit)
		if limited.Question != nil {
			agent.Answer(*limited.Question, 1+slices.IndexFunc(limited.Question.Options, func(o rpc.Option) bool { return o.Label == "Stop" }))
			agent.Await("limited, with its menu closed", func(a rpc.Agent) bool {
				return a.Ready && a.Status == rpc.AgentLimited && a.Failure.ResetsAt.Equal(limited.Failure.ResetsAt)
			})
		}
		if cli.recordsLimit {
			awaitObserved(rpc.FailureLimit)
		}
	})
}

// Gemini CLI and OpenCode sit so short a limit out by themselves.
func TestAnAgentGoesOnAfterTheReset(t *testing.T) {
	inEachCLI(t, []string{"codex", "pi"}, func(t *testing.T, kind string) {
		s := continuing(t)
		agent := s.StartCLI(kind, clis.Options{})
		last := limitWithThreeQueued(s, agent)
		awaitLimited(agent)
		s.KillDaemon()
		last.AwaitReply()
		agent.AwaitReady()
		wantAllOnceAfterTheReset(t, s, kind, goOn)
	})
}
