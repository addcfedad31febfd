package pi

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/aca/internal/sketch"
	"agentd/rpc"
)

func TestRecordedTranscripts(t *testing.T) {
	acatest.CheckTranscript(t, New(), "errors-120x40",
		"error this will fail F >", "completed try hard FLAKY 2 > That is done (re", "error? this keeps faili >")
	acatest.CheckTranscript(t, New(), "interrupt-120x40",
		"interrupted go on and on SLO > the parser reads", "interrupted RUN sleep 20 >", "interrupted again SLOW 20 > the parser reads")
	session := acatest.CheckTranscript(t, New(), "tools-120x40", "completed look around RUN  > The tool has fin",
		"completed WRITE notes.txt > The tool has fin", "completed RUN ls missing-d > The tool has fin")
	if session.Cwd != "/home/dev/demo" || session.Model != "mock-large" || session.Context.Used != 2240 || session.ID == "" {
		t.Errorf("got %+v", session)
	}
}

func FuzzReader(f *testing.F) { acatest.FuzzTranscripts(f, New()) }

func said(second int, fields string) string {
	return fmt.Sprintf(`{"type":"message","id":"m%d","timestamp":"2026-01-01T00:00:%02dZ","message":{%s}}`, second, second, fields)
}

const editing = `"role":"assistant","stopReason":"toolUse","content":[{"type":"toolCall","id":"c","name":"edit",
	"arguments":{"path":"a.txt","edits":[{"oldText":"one","newText":"1"},{"oldText":"two","newText":"2"}]}}]`

func TestTurnShapes(t *testing.T) {
	prompt, next := said(1, `"role":"user","content":"a"`), `"role":"user","content":"b"`
	for want, lines := range map[string][]string{
		"running a+b >":               {prompt, said(2, editing), said(9, `"role":"toolResult","toolCallId":"c"`), said(9, next)},
		"interrupted a >|running b >": {prompt, said(2, editing), said(50, next)},
		"running a >":                 {prompt, said(2, `"role":"assistant","stopReason":"error"`), `{"type":"context_edit","targetId":"m2"}`},
		"":                            {said(1, `"role":"bashExecution"`), `{"type":"new"}`, `{"type":"message","message":7}`},
	} {
		if got := strings.Join(acatest.Turns(sketch.Fold(t, newReader(""), lines...)), "|"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPendingEdit(t *testing.T) {
	session := sketch.Fold(t, newReader(""), said(1, editing))
	if after, _ := session.Calls[0].Edits[0].Apply("one two"); session.Doing() != rpc.DoingWriting || after != "1 2" {
		t.Errorf("got %s, %q", session.Doing(), after)
	}
}

func TestRoots(t *testing.T) {
	work := t.TempDir()
	check := func(env rpc.Env, args string, want ...string) {
		t.Helper()
		if got := roots(env, strings.Fields(args), work); !slices.Equal(got, want) {
			t.Errorf("%v %s: got %q, want %q", env, args, got, want)
		}
	}
	check(rpc.Env{}, "--session /a/b.jsonl", "/a")
	check(rpc.Env{"HOME": "/h"}, "", "/h/.pi/agent/sessions")
	check(rpc.Env{"HOME": "/h", "PI_CODING_AGENT_DIR": "~/p", "PI_CODING_AGENT_SESSION_DIR": "/s"}, "", "/s", "/h/p/sessions")
	check(rpc.Env{"HOME": "/h", "PI_CODING_AGENT_SESSION_DIR": "/s"}, "--session-dir mine", filepath.Join(work, "mine"), "/h/.pi/agent/sessions")
	worktree := filepath.Join(work, ".tmux-pilot/pi/sessions")
	if err := os.MkdirAll(worktree, 0o700); err != nil {
		t.Fatal(err)
	}
	check(rpc.Env{"HOME": "/h"}, "", "/h/.pi/agent/sessions", worktree)
}

func TestAnOldVersionGetsNoSessionID(t *testing.T) {
	for version, want := range map[string]string{"0.30.2": "hello", "0.76.0": "--session-id ID hello"} {
		root := t.TempDir()
		err := errors.Join(
			os.Mkdir(root+"/dist", 0o700), os.WriteFile(root+"/dist/cli.js", nil, 0o700), os.Symlink("dist/cli.js", root+"/pi"),
			os.WriteFile(root+"/package.json", fmt.Appendf(nil, `{"name": "@x/pi-coding-agent", "version": %q}`, version), 0o600))
		if err != nil {
			t.Fatal(err)
		}
		acatest.CheckLaunch(t, New(), aca.Launch{Args: []string{"hello"}, Program: []string{root + "/pi"}}, want)
	}
}

func TestLaunch(t *testing.T) {
	const file = "testdata/turn-40x24.transcript.jsonl"
	first := strings.Fields("--model big -c hello --offline @notes.md")
	acatest.CheckLaunch(t, New(), aca.Launch{Args: []string{"hello"}}, "--session-id ID hello")
	acatest.CheckLaunch(t, New(), aca.Launch{Args: first}, strings.Join(first, " "))
	acatest.CheckLaunch(t, New(), aca.Launch{Args: []string{"update"}}, "update")
	acatest.CheckLaunch(t, New(), aca.Launch{Args: []string{"--session", "/s/2026Z_abc.jsonl"}}, "--session /s/2026Z_ID.jsonl")
	acatest.CheckLaunch(t, New(), aca.Launch{Args: first, Resume: &rpc.Transcript{Path: file}}, "--model big --offline --session "+file)
	acatest.CheckLaunch(t, New(), aca.Launch{Args: first, Resume: &rpc.Transcript{SessionID: "abc"}}, "--session-id ID --model big --offline")
}
