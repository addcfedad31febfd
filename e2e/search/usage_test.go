package search_test

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/claudelog"
	"agentd/rpc"
)

func usage(s *testrig.Sandbox, args ...string) (rows []rpc.UsageRow) {
	s.RunJSON(&rows, append([]string{"usage"}, args...)...)
	return rows
}

// requests is the count of so many replies of claudelog.
func requests(n int64) rpc.Usage {
	return rpc.Usage{Input: 100 * n, Output: 40 * n, CacheRead: 900 * n}
}

func row(key string, n int64) rpc.UsageRow { return rpc.UsageRow{Key: key, Usage: requests(n)} }

func wantRows(t *testing.T, s *testrig.Sandbox, args []string, want ...rpc.UsageRow) {
	t.Helper()
	if got := usage(s, args...); !slices.Equal(got, want) {
		t.Errorf("usage %q gave %+v, want %+v", args, got, want)
	}
}

func TestEachRequestCountsOnce(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	first := claudelog.New(t, s.Home, 2, s.Work, 100*time.Hour)
	prompt, call := first.Prompt("one"), first.Call("Agent")
	// The first line of a reply may not have all its output yet.
	history := prompt + strings.Replace(call, `"output_tokens":40`, `"output_tokens":1`, 1) + call + first.Result("ok")
	helper := claudelog.New(t, s.Home, 2, "/elsewhere", first.Age)
	helper.Path, helper.Sidechain = strings.TrimSuffix(first.Path, ".jsonl")+"/subagents/agent-1.jsonl", true
	helper.Write(helper.Prompt("help") + helper.Finish("done"))
	history += "{not JSON\n" + first.Finish("done")
	first.Age -= time.Hour
	history += first.Prompt("two") + first.Finish("done")
	first.Write(history)
	fork := claudelog.New(t, s.Home, 1, s.Work, time.Hour)
	fork.Write(history + fork.Prompt("three") + fork.Finish("done"))
	chat(t, s, 3, "/other", 2*time.Hour, "four", "done")

	// Before anything else has been read.
	wantRows(t, s, words(fork.ID, "--by", "kind"), row("claude", 1))
	wantRows(t, s, words(first.ID, "--by", "model"), row("claude-test", 4))
	wantRows(t, s, words("--by", "project"), row(s.Work, 5), row("/other", 1))
	wantRows(t, s, words("--by", "session", "--since", "90m"), row(fork.ID, 1))
	if rows := usage(s, "--by", "session"); len(rows) != 3 || rows[0] != row(first.ID, 4) {
		t.Errorf("the sessions are %+v", rows)
	}
	s.Eventually("the count in get", func() bool {
		got := s.Agent(first.ID).Get().Usage
		return got != nil && *got == requests(4)
	})
	var turns []rpc.TurnSummary
	if s.RunJSON(&turns, "turns", first.ID); len(turns) != 2 || *turns[0].Usage != requests(3) || *turns[1].Usage != requests(1) {
		t.Errorf("the turns are %+v", turns)
	}
	if out := s.Run("get", first.ID); !strings.Contains(out, "400 input, 160 output, 3.6k cache read") {
		t.Errorf("get printed %s", out)
	}

	fork.Write(fork.Prompt("five") + fork.Finish("done"))
	wantRows(t, s, words("--by", "kind"), row("claude", 7))
	// The copies count once their originals have gone.
	must(t, os.Remove(first.Path))
	must(t, os.Remove(helper.Path))
	wantRows(t, s, words("--by", "project"), row(s.Work, 5), row("/other", 1))
	must(t, os.WriteFile(fork.Path, []byte(fork.Prompt("six")+fork.Finish("done")), 0o600))
	wantRows(t, s, words("--by", "kind"), row("claude", 2))

	for code, args := range map[int][]string{2: {"--by", "week"}, 4: {"nobody"}} {
		if out := s.Try(append([]string{"usage"}, args...)...); out.Code != code {
			t.Errorf("usage %q gave %+v, want exit %d", args, out, code)
		}
	}
}

func TestDaysBeginInTheClientsZone(t *testing.T) {
	t.Parallel()
	if _, err := time.LoadLocation("Asia/Kathmandu"); err != nil {
		t.Skip("this machine has no time zones")
	}
	s := testrig.New(t)
	// Midnight there is 18:15 in UTC.
	for i, minute := range []int{14, 16, 17} {
		chat(t, s, i, "/work", time.Since(time.Date(2026, 3, 1, 18, minute, 0, 0, time.UTC)), "hello", "done")
	}
	s.Env["TZ"] = "UTC"
	wantRows(t, s, nil, row("2026-03-01", 3))
	s.Env["TZ"] = "Asia/Kathmandu"
	wantRows(t, s, nil, row("2026-03-01", 1), row("2026-03-02", 2))
	wantRows(t, s, words("--since", "2026-03-02"), row("2026-03-02", 2))
}

func TestASubscriberSeesTheCountGrow(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	session := chat(t, s, 1, "/work", 0, "one", "done")
	var shown atomic.Pointer[rpc.Usage]
	conn := s.Connect(func(_ context.Context, req *rpc.Request) (any, error) {
		var change rpc.AgentChange
		if req.Method == rpc.MethodAgentDidChange && req.Decode(&change) == nil {
			shown.Store(change.Agent.Usage)
		}
		return nil, nil
	})
	must(t, conn.Call(t.Context(), rpc.MethodAgentSubscribe, rpc.SubscribeParams{}, &rpc.Subscription{}))
	for n := int64(2); n <= 3; n++ {
		session.Write(session.Prompt("more") + session.Finish("done"))
		s.Eventually(fmt.Sprint(n, " requests"), func() bool { return shown.Load() != nil && *shown.Load() == requests(n) })
	}
}
