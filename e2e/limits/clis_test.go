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
	"agentd/internal/testrig/profile"
	"agentd/rpc"
)

func inEachCLI(t *testing.T, kinds []string, test func(t *testing.T, kind string)) {
	if os.Getenv("AGENTD_TEST_SOAK") == "" {
		t.Skip("left to make soak")
	}
	t.Parallel()
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

func TestEachRefusalIsToldApart(t *testing.T) {
	inEachCLI(t, clis.Kinds, func(t *testing.T, kind string) {
		cli := profile.Of(kind).Refusals
		if cli == nil {
			t.Skip("its profile has no refusals")
		}
		t.Parallel()
		s := testrig.New(t)
		agent := s.StartCLI(kind, clis.Options{Subscribed: cli.Subscribed, Env: cli.Env, Settings: cli.Settings})
		// To a second daemon with the same HOME, the session is an observed one.
		outside := testrig.New(t)
		outside.Env["HOME"] = s.Home
		awaitObserved := func(what string, holds func(rpc.Agent) bool) {
			outside.Eventually("the observed session to be "+what, func() bool {
				var list rpc.AgentList
				outside.MustCall(rpc.MethodAgentList, rpc.ListParams{}, &list)
				return slices.ContainsFunc(list.Agents, holds)
			})
		}
		awaitObservedFailure := func(want rpc.FailureKind) {
			awaitObserved("failed by "+string(want), func(a rpc.Agent) bool {
				return a.Failure != nil && a.Failure.Kind == want && (a.Status == rpc.AgentLimited) == (want == rpc.FailureLimit)
			})
		}

		s.Model.On("passing", model.Throttled(2), model.Used(82, time.Hour), model.Stall("seen"))
		passing := agent.Send("passing")
		agent.Await("retrying", func(a rpc.Agent) bool {
			return (cli.HidesRetries || a.Doing == rpc.DoingRetrying) && a.Status == rpc.AgentWorking && a.Failure == nil
		})
		if cli.RecordsRetries {
			awaitObserved("retrying", func(a rpc.Agent) bool { return a.Doing == rpc.DoingRetrying })
		}
		s.Release("seen")
		if passing.AwaitReply().Turn != rpc.TurnCompleted {
			s.Fatalf("a passing 429 ended the turn")
		}
		if cli.TellsUse {
			agent.Await("near its limit", func(a rpc.Agent) bool { return len(a.Limits) == 2 && a.Limits[0].UsedPercent == 82 })
			if row := s.Run("list"); !strings.Contains(row, "5h limit 82%") {
				t.Errorf("the list is\n%s", row)
			}
		}

		for _, refusal := range []struct {
			kind rpc.FailureKind
			step string
		}{{rpc.FailureContext, "full"}, {rpc.FailureOverloaded, "overloaded"}, {rpc.FailureAuth, "badkey"}} {
			if slices.Contains(cli.Outlasts, refusal.kind) {
				continue
			}
			agent.Send("now [[" + refusal.step + "]]").AwaitReply()
			agent.Await("failed by "+string(refusal.kind), func(a rpc.Agent) bool {
				return a.Status == rpc.AgentFailed && a.Failure.Kind == refusal.kind && a.Failure.Text != "" && a.Ready
			})
			awaitObservedFailure(refusal.kind)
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
		if cli.RecordsLimit {
			awaitObservedFailure(rpc.FailureLimit)
		}
	})
}

// These two record no error for a request that they give up, whether for a person or to compact.
func TestARequestThatIsGivenUpCompletesNoTurn(t *testing.T) {
	inEachCLI(t, []string{"opencode", "kilo"}, func(t *testing.T, kind string) {
		t.Parallel()
		s := testrig.New(t)
		agent := s.StartCLI(kind, clis.Options{})
		agent.Send("hello").AwaitReply()
		if got := agent.Send("now [[full]]").AwaitReply(); got.Reply == "" || got.Turn != rpc.TurnCompleted || agent.AwaitReady().TurnNumber != 2 {
			s.Fatalf("a turn that was compacted midway gives %+v", got)
		}

		stopped := agent.Send("last [[limit 3h]]")
		awaitLimited(agent)
		behind := agent.Send("behind")
		agent.Do(rpc.MethodAgentInterrupt)
		if got := stopped.AwaitReply().Turn; got != rpc.TurnInterrupted {
			s.Fatalf("a turn that was interrupted in its wait is %s", got)
		}
		behind.AwaitHeld(rpc.HoldPaused)

		agent.Do(rpc.MethodAgentContinue)
		behind.AwaitDelivered()
		awaitLimited(agent)
		agent.Do(rpc.MethodAgentStop)
		if got := behind.AwaitReply(); got.Turn != rpc.TurnInterrupted || got.TurnNumber != 4 {
			s.Fatalf("a turn that was stopped in its wait gives %+v", got)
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
