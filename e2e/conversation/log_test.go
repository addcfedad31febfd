// Package conversation checks the log, search and token use.
package conversation

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/testrig"
	"agentd/internal/testrig/claudelog"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

func logOf(s *testrig.Sandbox, args ...string) (entries []rpc.LogEntry) {
	s.RunJSON(&entries, append([]string{"log"}, args...)...)
	return entries
}

func wantLog(s *testrig.Sandbox, entries []rpc.LogEntry, want ...string) {
	var got []string
	for _, e := range entries {
		got = append(got, fmt.Sprint(e.Turn, " ", e.Role, " ", e.Text))
	}
	if !slices.Equal(got, want) {
		s.Fatalf("the log is\n%q\nwant\n%q", got, want)
	}
}

// promptsIn returns the prompts of a log, each with its turn's number.
func promptsIn(s *testrig.Sandbox, args ...string) []rpc.LogEntry {
	return slices.DeleteFunc(logOf(s, args...), func(e rpc.LogEntry) bool { return e.Role != rpc.RoleUser })
}

// follow starts agentd log --follow, and returns a function that waits for a text and gives all that was printed.
func follow(t *testing.T, s *testrig.Sandbox, args ...string) func(text string) string {
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	cmd := s.Command(append([]string{"log", "--follow"}, args...)...)
	cmd.Stdout, cmd.Stderr = out, out
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		_ = out.Close()
	})
	return func(text string) string {
		var printed []byte
		s.Eventually("the log to show "+text, func() bool {
			printed, _ = os.ReadFile(out.Name())
			return strings.Contains(string(printed), text)
		})
		return string(printed)
	}
}

func TestUnseenIsAllSinceTheLastLook(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent := s.Start(s.Practice())
	wantLog(s, logOf(s, agent.Name))
	agent.Send("one")
	agent.Send("two").AwaitReply()
	s.RestartDaemon()
	wantLog(s, promptsIn(s, agent.Name, "--last", "1"), "2 user two")
	if !agent.Get().Unseen {
		t.Error("a plain log has marked the agent seen")
	}
	wantLog(s, promptsIn(s, agent.Name, "--unseen"), "1 user one", "2 user two")
	if out := s.Try("log", agent.Name, "--unseen"); agent.Get().Unseen || out.Stdout != "" || !strings.Contains(out.Stderr, "nothing unseen") {
		t.Errorf("after a look, --unseen gave %+v", out)
	}

	agent.Send("three").AwaitReply()
	if s.Run("reply", agent.Name, "--turn", "1"); !agent.Get().Unseen {
		t.Error("an earlier reply has marked the agent seen")
	}
	if s.Run("reply", agent.Name); agent.Get().Unseen {
		t.Error("reply has not marked the agent seen")
	}
	agent.Send("four").AwaitReply()
	wantLog(s, promptsIn(s, agent.Name, "--unseen"), "4 user four")

	for args, code := range map[string]int{"--turn 9": 4, "--turn 0": 2, "--last -1": 2, "--last 1 --unseen": 2, "--turn 1 --follow": 2} {
		if out := s.Try(append([]string{"log", agent.Name}, strings.Fields(args)...)...); out.Code != code || out.Stdout != "" {
			t.Errorf("log %s gave %+v, want exit code %d", args, out, code)
		}
	}
	shell := s.Start(rpc.StartParams{Command: []string{"cat"}})
	if out := s.Try("log", shell.Name); out.Code != 4 || !strings.Contains(out.Stderr, "no transcript") {
		t.Errorf("the log of cat gave %+v", out)
	}
}

func TestFollowOutlastsClearResumeAndTheDaemon(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent := s.Start(s.Practice())
	await := follow(t, s, agent.Name, "--json")
	agent.Send("one").AwaitReply()
	await(`"role":"agent"`)
	first := agent.Get().Transcript.SessionID
	agent.SendWith(rpc.SendParams{Text: "/new", Command: true})
	await("another session")
	agent.Send("two").AwaitReply()
	s.KillDaemon()
	agent.Do(rpc.MethodAgentStop)
	agent.Resume()
	agent.Send("three").AwaitReply()

	var followed []rpc.LogEntry
	whole := logOf(s, agent.Name)
	for line := range strings.Lines(await(whole[len(whole)-1].ID)) {
		var entry rpc.LogEntry
		if err := json.Unmarshal([]byte(line), &entry); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		followed = append(followed, entry)
	}
	if !slices.EqualFunc(followed, whole, func(a, b rpc.LogEntry) bool { return a.ID == b.ID && a.Text == b.Text }) {
		t.Errorf("the log was followed as\n%+v\nand is\n%+v", followed, whole)
	}
	wantLog(s, promptsIn(s, agent.Name), "1 user one", "2 user two", "3 user three")
	wantLog(s, promptsIn(s, first), "1 user one")
}

func TestFollowAnOldObservedSession(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	session := claudelog.New(t, s.Home, 1, s.Work, 48*time.Hour)
	session.Write(strings.Repeat(session.Prompt("early")+session.Finish("Yes."), 600))
	if entries := logOf(s, session.ID); len(entries) != 1200 || entries[1199].Turn != 600 {
		t.Fatalf("the log has %d entries", len(entries))
	}
	await := follow(t, s, session.ID, "--last", "1", "--tools")
	await("Yes.")
	session.Age = 0
	session.Write(session.Prompt("late") + session.Call("Read"))
	await("● Read")
	session.Write(session.Result("the \x1b[31mfile") + session.Finish("Done."))
	if out := await("Done."); !strings.HasSuffix(out, "> late\n\n● Read\n    {}\n  │ the ␛[31mfile\n\nDone.\n") || !strings.Contains(out, "Turn 601") {
		t.Errorf("the log was followed as\n%s", out)
	}
}

func TestATerminalGetsMarkdownThroughThePager(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	session := claudelog.New(t, s.Home, 1, s.Work, 0)
	session.Write(session.Prompt("go") + session.Finish("- **bold** \x1b]0;title\a\n"+strings.Repeat("more\n", 100_000)))
	if out := s.Run("log", session.ID); !strings.Contains(out, "- **bold** ␛]0;title␇\n") {
		t.Errorf("a pipe got %.200q", out)
	}
	// This pager leaves long before the end, as a person may.
	s.Env["PAGER"], s.Env["TERM"] = "head -n 5 | sed 's/^/paged /'", "xterm"
	window := attachtest.NewWindow(t, attachtest.Options{Cols: 60, Rows: 20})
	window.Shell(s.Command("log", session.ID))
	window.AwaitText("paged • bold ␛]0;title␇")
	window.AwaitEnd(0)
}
