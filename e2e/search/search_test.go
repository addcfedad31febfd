// Package search_test checks agentd search and agentd usage, from the transcripts to the command line.
package search_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/claudelog"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func search(s *testrig.Sandbox, args ...string) (hits []rpc.SearchHit) {
	s.RunJSON(&hits, append([]string{"search"}, args...)...)
	return hits
}

// wantSnippets checks the hits of a search, in any order.
func wantSnippets(t *testing.T, s *testrig.Sandbox, args []string, want ...string) {
	t.Helper()
	var got []string
	for _, hit := range search(s, args...) {
		got = append(got, hit.Snippet)
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("search %q found %q, want %q", args, got, want)
	}
}

func words(args ...string) []string { return args }

// chat writes a session of one turn.
func chat(t *testing.T, s *testrig.Sandbox, number int, cwd string, age time.Duration, prompt, reply string) *claudelog.Session {
	session := claudelog.New(t, s.Home, number, cwd, age)
	session.Write(session.Prompt(prompt) + session.Finish(reply))
	return session
}

func indexPath(s *testrig.Sandbox) string { return filepath.Join(s.AgentdHome, "state", "search.db") }

func TestAQueryIsText(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	texts := []string{
		"use foo-bar here", "foo and bar", `quote a"b now`, "a b", "do NOT merge", "nothing to note", "port it to C++.", "plain C",
		"see /src/auth/login.go:12", "src auth login go", "你好，世界！", "界世", "日本語のテキスト", "서울에서 만나요", "Café Größe ΣΟΦΟΣ",
		"push --force now", "col:umn ^top (x*) NEAR", "ship 🎉", "ticket 1234",
	}
	session := claudelog.New(t, s.Home, 1, "/work", time.Hour)
	for _, text := range texts {
		session.Write(session.Prompt(text))
	}
	for query, want := range map[string][]int{
		"foo-bar": {0}, "bar foo": {0, 1}, `a"b`: {2}, `"`: {2}, "NOT": {4}, "foo OR merge": nil, "C++": {6}, "c": {6, 7},
		"/src/auth/login.go": {8}, "auth/login.go": {8}, "世界": {10}, "世": {10, 11}, "本語のテ": {12}, "서울": {13},
		"cafe\u0301 GRÖßE σοφος": {14}, "cafe": {14}, "--force": {15}, "col:umn": {16}, "^top": {16}, "(x*)": {16}, "near": {16},
		"*": {16}, "fo*": nil, "🎉": {17}, "tick": {18}, "123": nil, "'; DROP TABLE passages; --": nil,
	} {
		var snippets []string
		for _, i := range want {
			snippets = append(snippets, texts[i])
		}
		wantSnippets(t, s, words("--", query), snippets...)
	}
	for _, args := range [][]string{{}, {" "}, {"x", "--kind", "nope"}, {"x", "--since", "soon"}, {"x", "--limit", "501"}, {strings.Repeat("x", 5000)}} {
		if out := s.Try(append([]string{"search"}, args...)...); out.Code != 2 {
			t.Errorf("search %.40q gave %+v, want a usage error", args, out)
		}
	}
}

func TestWhatIsSearched(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	session := claudelog.New(t, s.Home, 1, "/work", time.Hour)
	session.Write(session.Prompt("mend the parser") + "{not JSON\n" + session.Call("Read") + session.Result("parser output") +
		session.Finish("\x1b[31mparser\x1b[0m mended\x1b]0;title\a\u009b") + `{"type":"ai-title","aiTitle":"Parser work"}` + "\n")
	helper := claudelog.New(t, s.Home, 1, "/work", time.Hour)
	helper.Path, helper.Sidechain = strings.TrimSuffix(session.Path, ".jsonl")+"/subagents/agent-1.jsonl", true
	helper.Write(helper.Prompt("survey the parser") + helper.Finish("one parser"))

	wantSnippets(t, s, words("parser"), "Parser work", "mend the parser", "parser mended")
	best := search(s, "parser")[0]
	if best.Role != rpc.HitTitle || best.Kind != "claude" || best.SessionID != session.ID || best.Cwd != "/work" || best.Title != "Parser work" {
		t.Errorf("the best hit is %+v", best)
	}
	if reply := s.Run("reply", best.Agent); !strings.Contains(reply, "mended") {
		t.Errorf("the hit's agent has the reply %q", reply)
	}
	if hit := search(s, "mend")[0]; hit.Role != "user" || time.Since(hit.At).Round(time.Hour) != time.Hour {
		t.Errorf("the prompt's hit is %+v", hit)
	}
	if out := s.Run("search", "parser"); strings.ContainsAny(out, "\x1b\a\u009b") || strings.Count(out, "\n") != 4 {
		t.Errorf("search printed %q", out)
	}
}

func TestFiltersAndOrder(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	chat(t, s, 1, s.Work+"/sub", time.Hour, "cache here", "ok")
	chat(t, s, 2, s.Work+".worktrees/gone", 2*time.Hour, "cache worktree", "ok")
	chat(t, s, 3, s.Work+"-other", 72*time.Hour, "cache old", "ok")
	wantSnippets(t, s, words("cache", "--project", "."), "cache here", "cache worktree")
	wantSnippets(t, s, words("cache", "--project", "sub"), "cache here")
	wantSnippets(t, s, words("cache", "--since", "2d"), "cache here", "cache worktree")
	wantSnippets(t, s, words("cache", "--since", "2020-01-01", "--kind", "claude"), "cache here", "cache worktree", "cache old")
	wantSnippets(t, s, words("cache", "--kind", "codex"))

	// A filter finds an old passage, however many newer ones have the word.
	busy := claudelog.New(t, s.Home, 4, "/busy", time.Minute)
	var lines strings.Builder
	for i := range 1000 {
		lines.WriteString(busy.Prompt(fmt.Sprint("cache miss ", i)))
	}
	busy.Write(lines.String() + busy.Prompt("a miss in the cache") + busy.Prompt(strings.Repeat("filler ", 500)+"cache miss at last"))
	s.Eventually("the new session", func() bool { return len(search(s, "filler")) == 1 })
	wantSnippets(t, s, words("cache", "--project", s.Work+"-other"), "cache old")
	var result rpc.SearchResult
	s.MustCall(rpc.MethodSessionSearch, rpc.SearchParams{Query: "cache miss", Limit: 3}, &result)
	if len(result.Hits) != 3 || !result.More || !strings.HasPrefix(result.Hits[0].Snippet, "cache miss ") {
		t.Errorf("got %+v, want three short hits with the words in a row, and more", result)
	}
	wantSnippets(t, s, words("at last"), "…filler filler filler filler cache miss at last")
}

func TestTheIndexFollowsTheTranscripts(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	kept := chat(t, s, 1, "/work", time.Hour, "topic one", "ok")
	doomed := chat(t, s, 2, "/work", time.Hour, "topic zqxsecretword", "ok")
	if s.Run("list", "--all"); s.Exists(indexPath(s)) {
		t.Error("there is an index before any search")
	}
	wantSnippets(t, s, words("topic"), "topic one", "topic zqxsecretword")
	if info, err := os.Stat(indexPath(s)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the index is %v, %v", info, err)
	}

	line := kept.Prompt("topic two")
	kept.Write(line[:20])
	wantSnippets(t, s, words("two"))
	s.RestartDaemon()
	kept.Write(line[20:])
	wantSnippets(t, s, words("topic"), "topic one", "topic two", "topic zqxsecretword")

	must(t, os.Remove(doomed.Path))
	wantSnippets(t, s, words("topic"), "topic one", "topic two")
	s.Eventually("the deleted words to leave the file", func() bool {
		data, err := os.ReadFile(indexPath(s))
		return err == nil && !bytes.Contains(data, []byte("xsecretword"))
	})

	must(t, os.WriteFile(kept.Path, []byte(kept.Prompt("topic three")+kept.Finish(strings.Repeat("long ", 500))), 0o600))
	wantSnippets(t, s, words("topic"), "topic three")
}

func TestADamagedIndexIsRebuilt(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	chat(t, s, 1, "/work", time.Hour, "the needle", "ok")
	for _, damage := range []func([]byte) []byte{
		func([]byte) []byte { return nil },
		func([]byte) []byte { return []byte("not a database") },
		func(data []byte) []byte { return data[:len(data)/2] },
		func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("needle"), []byte("noodle")) },
	} {
		wantSnippets(t, s, words("needle"), "the needle")
		data, err := os.ReadFile(indexPath(s))
		must(t, err)
		must(t, os.WriteFile(indexPath(s), damage(data), 0o600))
	}
	wantSnippets(t, s, words("needle"), "the needle")

	// A disk's own fault leaves the file's time as it was.
	info, err := os.Stat(indexPath(s))
	must(t, err)
	must(t, os.Truncate(indexPath(s), 5000))
	must(t, os.Chtimes(indexPath(s), time.Time{}, info.ModTime()))
	wantSnippets(t, s, words("needle"), "the needle")
	must(t, os.Remove(indexPath(s)))
	wantSnippets(t, s, words("needle"), "the needle")

	s.WriteFile(filepath.Join(s.AgentdHome, "config.toml"), "search_index = false\n")
	if out := s.Try("search", "needle"); out.Code != 5 || !strings.Contains(out.Stderr, "search_index") || s.Exists(indexPath(s)) {
		t.Errorf("without an index, search gave %+v; the file is there: %v", out, s.Exists(indexPath(s)))
	}
}

func TestARemovedAgentIsFoundByItsName(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent := s.StartCLI("claude", clis.Options{})
	s.Run("rename", agent.Name, "billing")
	agent.Send("round the totals").AwaitReply()
	if hits := search(s, "round", "totals"); len(hits) == 0 || hits[0].Agent != "billing" {
		t.Errorf("found %+v, want the agent's name", hits)
	}
	s.Run("stop", "billing")
	s.Run("rm", "billing")
	s.RestartDaemon()
	hits := search(s, "billing")
	if len(hits) != 1 || hits[0].Role != rpc.HitName || hits[0].FormerName != "billing" {
		t.Fatalf("found %+v, want the removed agent", hits)
	}
	if rows := usage(s, "billing", "--by", "session"); len(rows) != 1 || rows[0].Key != hits[0].SessionID {
		t.Errorf("the removed agent's usage is %+v", rows)
	}
	var resumed rpc.Agent
	s.RunJSON(&resumed, "resume", hits[0].Agent)
	s.Agent(resumed.ID).AwaitScreen("round the totals")
}
