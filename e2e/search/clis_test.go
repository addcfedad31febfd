package search_test

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"slices"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// realCLI says how to have a CLI spawn a subagent and fork a session, where it can.
type realCLI struct {
	delegate []model.Step
	// delegated is what the subagent spends.
	delegated rpc.Usage
	fork      func(session *rpc.Transcript) []string
	env       rpc.Env
	// oracle is true if the counts are also compared with those of ccusage.
	oracle bool
}

var realCLIs = map[string]realCLI{
	"claude": {
		delegate: []model.Step{model.Tool("Agent", map[string]any{
			"description": "Survey", "prompt": "survey", "subagent_type": "general-purpose", "run_in_background": false,
		})},
		delegated: spent(10, 1),
		fork:      func(s *rpc.Transcript) []string { return words("--resume", s.SessionID, "--fork-session") },
		env:       rpc.Env{"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"},
		oracle:    true,
	},
	"codex": {
		delegate: []model.Step{
			model.Tool("collaboration.spawn_agent", map[string]any{"task_name": "helper", "message": "survey"}),
			model.Tool("collaboration.wait_agent", map[string]any{"timeout_ms": 60000}),
		},
		// Its task does not come as a prompt, so no rule applies and the model reports its usual count.
		delegated: rpc.Usage{Input: 1000, Output: 40, CacheRead: 200},
		fork:      func(s *rpc.Transcript) []string { return words("fork", s.SessionID) },
		oracle:    true,
	},
	"pi":   {fork: func(s *rpc.Transcript) []string { return words("--fork", s.Path) }},
	"qwen": {fork: func(s *rpc.Transcript) []string { return words("--resume", s.SessionID, "--fork-session") }},
}

// spent is what the model reports for so many requests of a size. The sizes are powers of ten,
// so that a wrong sum shows which request was lost or counted twice.
func spent(size, requests int) rpc.Usage {
	n := int64(size * requests)
	return rpc.Usage{Input: 3 * n, Output: n, CacheRead: 2 * n}
}

func costs(size int, steps ...model.Step) []model.Step {
	return append([]model.Step{model.Tokens(model.Usage{Input: 3 * size, Output: size, Cached: 2 * size})}, steps...)
}

func TestRealCLIsCountOnceAcrossResumesForksAndSubagents(t *testing.T) {
	if os.Getenv("AGENTD_TEST_SOAK") == "" {
		t.Skip("left to make soak")
	}
	for _, kind := range clis.Kinds {
		cli := realCLIs[kind]
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			s := testrig.New(t)
			maps.Copy(s.Env, cli.env)
			s.Model.On("opening", costs(1, cli.delegate...)...)
			s.Model.On("survey", costs(10)...)
			s.Model.On("resumed", costs(100)...)
			s.Model.On("forked", costs(1000)...)
			first := spent(1, 1+len(cli.delegate)).Plus(cli.delegated)
			total := first.Plus(spent(100, 1))

			agent := s.StartCLI(kind, clis.Options{})
			agent.Send("opening").AwaitReply()
			agent.Do(rpc.MethodAgentStop)
			agent.Resume()
			agent.Send("resumed").AwaitReply()
			awaitUsage(s, agent, total)
			session := agent.Do(rpc.MethodAgentStop).Transcript
			var turns []rpc.TurnSummary
			s.RunJSON(&turns, "turns", agent.Name)
			if len(turns) != 2 || turns[0].Usage == nil || *turns[0].Usage != first || turns[1].Usage == nil || *turns[1].Usage != spent(100, 1) {
				t.Errorf("the turns are %s", s.Run("turns", agent.Name, "--json"))
			}
			if hits := search(s, "resumed"); !slices.ContainsFunc(hits, func(h rpc.SearchHit) bool { return h.Agent == agent.Name && h.Role == "user" }) {
				t.Errorf("search found %+v", hits)
			}

			rows := []rpc.UsageRow{{Key: session.SessionID, Usage: total}}
			if cli.fork != nil {
				params := s.Setup(kind, clis.Options{})
				params.Command = append(params.Command, cli.fork(session)...)
				fork := s.Start(params)
				fork.Send("forked").AwaitReply()
				// A new daemon has not read the session that the fork has copied.
				s.RestartDaemon()
				awaitUsage(s, fork, spent(1000, 1))
				rows = slices.Insert(rows, 0, rpc.UsageRow{Key: fork.Do(rpc.MethodAgentStop).Transcript.SessionID, Usage: spent(1000, 1)})
				total = total.Plus(spent(1000, 1))
			}
			wantRows(t, s, words("--by", "session"), rows...)
			wantRows(t, s, words("--by", "kind"), rpc.UsageRow{Key: kind, Usage: total})
			if cli.oracle {
				wantRows(t, s, nil, ccusage(t, s, kind)...)
			}
		})
	}
}

// awaitUsage waits for the count that a list shows, which no request has asked for.
func awaitUsage(s *testrig.Sandbox, agent *testrig.Agent, want rpc.Usage) {
	s.Eventually("the agent's count of tokens", func() bool {
		var list rpc.AgentList
		s.MustCall(rpc.MethodAgentList, rpc.ListParams{}, &list)
		return slices.ContainsFunc(list.Agents, func(a rpc.Agent) bool { return a.ID == agent.ID && a.Usage != nil && *a.Usage == want })
	})
}

// ccusage returns the days that ccusage counts in the sandbox's HOME.
func ccusage(t *testing.T, s *testrig.Sandbox, kind string) (rows []rpc.UsageRow) {
	cmd := exec.Command(testrig.Tool(t, "ccusage"), kind, "daily", "--offline", "--json")
	cmd.Dir, cmd.Env = s.Work, []string{"HOME=" + s.Home, "PATH=" + s.Bin}
	out, err := cmd.Output()
	must(t, err)
	var report struct {
		Daily []struct {
			Date                                                            string
			InputTokens, OutputTokens, CacheReadTokens, CacheCreationTokens int64
		}
	}
	must(t, json.Unmarshal(out, &report))
	for _, day := range report.Daily {
		rows = append(rows, rpc.UsageRow{Key: day.Date, Usage: rpc.Usage{
			Input: day.InputTokens, Output: day.OutputTokens, CacheRead: day.CacheReadTokens, CacheWrite: day.CacheCreationTokens,
		}})
	}
	return rows
}
