package gemini

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/aca/internal/sketch"
	"agentd/rpc"
)

func TestRecordedTranscripts(t *testing.T) {
	acatest.CheckTranscript(t, New(), "errors-120x40", "completed? hello there > That is done (re", "interrupted go on and on SLO >",
		"error this will fail F >", "completed? try hard FLAKY 1 > That is done (re", "completed? list everything  > - item 1: the\n-")
	// A shell command, a change of mode and compression start no turn.
	acatest.CheckTranscript(t, New(), "menus-120x40", "completed? first LONG 8 > - item 1: the\n-", "completed? second LONG 8 > - item 1: the\n-")
	session := acatest.CheckTranscript(t, New(), "main-80x24",
		"completed? write it out SLO > the parser reads", "completed? RUN touch a.txt; > The tool has fin", "interrupted WRITE notes.txt >")
	if session.Model != "gemini-2.5-pro" || session.Context != (rpc.Context{Used: 9740, Limit: 1 << 20}) {
		t.Errorf("got %+v", session)
	}
}

func FuzzReader(f *testing.F) { acatest.FuzzTranscripts(f, New()) }

func TestReplyThatGainsACall(t *testing.T) {
	const reply = `{"id":"2","timestamp":"2026-01-01T00:00:02Z","type":"gemini","content":"Now the edit"`
	session := sketch.Fold(t, newReader(""),
		`{"id":"1","timestamp":"2026-01-01T00:00:01Z","type":"user","content":[{"text":"@a.txt"},{"text":"one"}],"displayContent":[{"text":"@a.t"}]}`,
		reply+`}`,
		reply+`,"toolCalls":[{"id":"c","name":"replace","status":"scheduled","args":{"file_path":"a.txt","old_string":"one","new_string":"1"}}]}`)
	if got := strings.Join(acatest.Turns(session), "|"); got != "running @a.t > Now the edit" {
		t.Errorf("got %q", got)
	}
	if after, _ := session.Calls[0].Edits[0].Apply("one two"); session.Doing() != rpc.DoingWriting || after != "1 two" {
		t.Errorf("got %s, %q", session.Doing(), after)
	}
}

func TestSubagentTakesItsProjectsDirectory(t *testing.T) {
	project := t.TempDir()
	if err := os.WriteFile(filepath.Join(project, ".project_root"), []byte("/home/dev/café"), 0o600); err != nil {
		t.Fatal(err)
	}
	session := sketch.Fold(t, newReader(filepath.Join(project, "chats/parent/child.jsonl")), `{"sessionId":"child","kind":"subagent"}`)
	if session.Cwd != "/home/dev/café" || !session.Sidechain || session.Parent != "parent" {
		t.Errorf("got %+v", session)
	}
}

func TestIdentify(t *testing.T) {
	for path, want := range map[string]string{
		"demo/chats/session-2026-12-25T04-38-aa25e093.jsonl": "aa25e093", "demo/chats/parent/child.jsonl": "child",
		"demo/logs/session-1.jsonl": "", "demo/logs.json": "",
	} {
		if id, ok := identify(path); id != want || ok != (want != "") {
			t.Errorf("%s: got %q, %v", path, id, ok)
		}
	}
}

func TestLaunch(t *testing.T) {
	first := strings.Fields("-m big -r latest -i hello -s more")
	resume := func(name string) aca.Launch {
		return aca.Launch{Args: first, Resume: &rpc.Transcript{SessionID: "abc", Path: "testdata/" + name + ".transcript.jsonl"}}
	}
	acatest.CheckLaunch(t, New(), aca.Launch{Args: []string{"hello"}}, "--session-id ID hello")
	acatest.CheckLaunch(t, New(), aca.Launch{Args: first}, strings.Join(first, " "))
	acatest.CheckLaunch(t, New(), resume("main-80x24"), "-m big -s --resume ID")
	acatest.CheckLaunch(t, New(), resume("deleted"), "--session-id ID -m big -s")
}
