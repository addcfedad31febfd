package copilot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/rpc"
)

func TestTurns(t *testing.T) {
	session := acatest.CheckTranscript(t, New(), "main",
		"completed quote your inter > It looks like th", "completed run it > Reply to: run it", "completed change it > Reply to: change",
		"completed ask two things > Reply to: ask tw", "interrupted look outside >", "interrupted endless >", "error locked out >",
		"completed plan it > Reply to: plan i")
	if session.Model != "mock-large" || session.Context != (rpc.Context{Used: 1240, Limit: 128000}) || filepath.Base(session.Cwd) != "demo" {
		t.Errorf("the session is %+v", session)
	}
}

func TestSubagentsAndFailures(t *testing.T) {
	session := acatest.CheckTranscript(t, New(), "failures",
		"completed deleg > Reply to: deleg", "error [[full]] >", "error [[credit]]+[[ove >", "completed [[limit 20s]] > Reply to:")
	if full, busy := session.Turns[1].Cause, session.Turns[2].Cause; full != rpc.FailureContext || busy != rpc.FailureOverloaded {
		t.Errorf("the failures are %s and %s", full, busy)
	}
}

func TestWorkInTheBackgroundProlongsItsTurn(t *testing.T) {
	acatest.CheckTranscript(t, New(), "background", "completed [[ask Which db?| > Reply to:", "completed bare > Reply to: bare",
		"interrupted longc >", "interrupted longw >", "completed? bg > Noted.")
}

func write(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readLines(t *testing.T, path string, lines ...string) (session aca.Session, used []aca.Usage) {
	t.Helper()
	session.Listen(&aca.Listener{Hear: func(e aca.Event) {
		if e.Kind == aca.EventUsage {
			used = append(used, e.Usage)
		}
	}})
	read := newReader(path)
	for _, line := range lines {
		if err := read([]byte(line), &session); err != nil {
			t.Fatal(err)
		}
	}
	return session, used
}

func TestARewindKeepsAllThatIsLeftOfTheFile(t *testing.T) {
	const rewind = `{"type":"session.info","data":{"infoType":"rewind"},"timestamp":"2026-01-02T03:04:05Z"}`
	for want, lines := range map[string][]string{
		"":     {rewind},
		"kept": {`{"type":"user.message","data":{"content":"go"}}`, `{"type":"assistant.message","data":{"content":"kept"}}`, `{"type":"assistant.turn_end"}`, rewind},
	} {
		if session, _ := readLines(t, "x", lines...); !session.Rewound() || session.RewoundAt.IsZero() || session.Current().Reply != want {
			t.Errorf("%q gives %+v", lines, session)
		}
	}
}

func TestTokensCountOnce(t *testing.T) {
	const tokens = `"usage":{"inputTokens":100,"outputTokens":5,"cacheReadTokens":30}`
	const record, sums = `{"type":"session.usage_record","data":{` + tokens + `}}`, `{"type":"session.shutdown","data":{"modelMetrics":{"m":{` + tokens + `}}}}`
	for _, lines := range [][]string{{record, sums}, {sums}} {
		if _, used := readLines(t, "x", lines...); len(used) != 1 || used[0].Input != 70 || used[0].CacheRead != 30 || used[0].Output != 5 {
			t.Errorf("%q gives %+v", lines, used)
		}
	}
}

func TestFilesBesideTheTranscript(t *testing.T) {
	folder := t.TempDir()
	write(t, folder+"/files/paste-1.txt", "long text")
	write(t, folder+"/workspace.yaml", "id: x\r\nname: 'it''s named'\r\n")
	session, _ := readLines(t, folder+"/"+eventsFile,
		"\ufeff"+`{"type":"user.message","data":{"content":"a <pasted_content file=\"/moved/paste-1.txt\" lines=\"1\" /> b"}}`+"\r\n")
	if !slices.Equal(session.Latest().Prompts, []string{"a long text b"}) || session.Title != "it's named" {
		t.Errorf("the session is %+v", session)
	}
}

func TestTheSessionLastOpenedOrPromptedIsTheAgents(t *testing.T) {
	root, now := t.TempDir()+"/"+stateFolder, time.Now()
	open := []string{write(t, root+"/old/inuse.7.hold", ""), write(t, root+"/new/inuse.7.hold", ""), root + "/session-store.db"}
	if err := os.Chtimes(open[0], now, now.Add(-time.Hour)); err != nil {
		t.Fatal(err)
	}
	later := `"timestamp":"` + now.Add(time.Minute).Format(time.RFC3339) + `"}` + "\n"
	for events, want := range map[string]string{
		`{"type":"assistant.message",` + later:          "new",
		`{"type":"user.message","agentId":"a",` + later: "new",
		`{"type":"user.message",` + later:               "old",
	} {
		write(t, root+"/old/"+eventsFile, events)
		if got, _ := locate(aca.Process{OpenFiles: func() []string { return open }}); got.SessionID != want {
			t.Errorf("after %s it is in %+v", events, got)
		}
	}
}

// A resumed session has no mark until its next prompt, so this is then the only one.
func TestTheMarkOnTheProgramsFolderIsNoSession(t *testing.T) {
	open := []string{write(t, t.TempDir()+"/pkg/linux-x64/1.0.102/inuse.7.hold", "")}
	if got, found := locate(aca.Process{OpenFiles: func() []string { return open }}); found {
		t.Errorf("it is in %+v", got)
	}
}

func TestLaunch(t *testing.T) {
	kept := &rpc.Transcript{SessionID: "abc", Path: write(t, t.TempDir()+"/"+eventsFile, "{}\n")}
	gone := &rpc.Transcript{SessionID: "abc"}
	for _, c := range []struct {
		args   string
		resume *rpc.Transcript
		want   string
	}{
		{"--model m", nil, "--session-id ID --model m"},
		{"--continue", nil, "--continue"},
		{"mcp list", nil, "mcp list"},
		{"-i hello --name x --allow-tool a b", kept, "--allow-tool a b --resume=ID"},
		{"--resume=abc --plan", gone, "--session-id ID --plan"},
	} {
		acatest.CheckLaunch(t, New(), aca.Launch{Args: strings.Fields(c.args), Resume: c.resume}, c.want)
	}
	if _, err := launch(aca.Launch{Resume: gone, HadTurn: true}); err == nil {
		t.Error("a new session takes the place of a lost one")
	}
}

func TestDiffsAreTiedToTheirCalls(t *testing.T) {
	const detail = "main.go +1 -1\nCWD\n\n1 -   one\n1 +   1\n2     two"
	acatest.CheckTies(t, subject, []acatest.Tie{
		{Text: "Do you want to edit main.go?", Detail: detail, Calls: "main.go:two:2 main.go:one:1 sub/main.go:one:1", Want: "main.go 1 two"},
		{Text: "Do you want to edit main.go?", Detail: detail, Calls: "main.go:two:2"},
		{Text: "Do you want to run this command?", Detail: "cat main.go", Calls: "main.go:one:1 running"},
	})
}

func FuzzTranscripts(f *testing.F) { acatest.FuzzTranscripts(f, New()) }
