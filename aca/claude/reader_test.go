package claude

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func fold(t *testing.T, path string, lines ...string) *aca.Session {
	t.Helper()
	read, session := newReader(path), &aca.Session{}
	for _, line := range lines {
		if err := read([]byte(line), session); err != nil {
			t.Fatalf("%.80s: %v", line, err)
		}
	}
	return session
}

func recordedLines(t testing.TB, name string) []string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name+".transcript.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(string(data), "\n")
}

// turns gives each turn as "STATE[?] PROMPT+PROMPT > REPLY", with long texts cut.
func turns(session *aca.Session) []string {
	var all []string
	for _, turn := range session.Turns {
		state := string(turn.State)
		if turn.Guessed {
			state += "?"
		}
		all = append(all, fmt.Sprintf("%s %.36s > %.10s", state, strings.Join(turn.Prompts, "+"), turn.Reply))
	}
	return all
}

func TestRecordedTurns(t *testing.T) {
	for name, want := range map[string][]string{
		"queue-fullscreen-120x40": {
			"completed think 3 > I have tho", "completed stall 5 > Back after",
			"completed one more thing > Understood", "completed run sleep 3+a note for this turn > Understood",
		},
		"interrupt-fullscreen-120x40": {
			"interrupted slow 20 > Here is th", "interrupted run sleep 15 > I will use", "running stall 20 > ",
		},
		"errors-fullscreen-120x40":        {"completed flaky 2 > It worked ", "error broken > API Error:"},
		"compact-clear-fullscreen-120x40": {"completed hello > Understood", "completed quote long > - item 1: "},
		"drafts-fullscreen-120x40": {
			"completed log line 0\nlog line 1\nlog line 2\nlog > Understood", "completed !echo hi > Understood",
		},
		"background-fullscreen-120x40": {
			"completed spawn 6 > That step ", "completed  > Understood", "completed detach 6 > That step ",
			"completed hello > Understood", "completed  > Understood",
		},
	} {
		lines := recordedLines(t, name)
		if got := turns(fold(t, "s.jsonl", lines...)); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
		for i := range lines {
			lines[i] = "\ufeff" + lines[i] + "\r"
		}
		if got := turns(fold(t, "s.jsonl", lines...)); !slices.Equal(got, want) {
			t.Errorf("%s with BOM and CRLF: %q", name, got)
		}
	}
}

func TestSessionFacts(t *testing.T) {
	session := fold(t, "/p/-home-dev-demo/abc.jsonl", recordedLines(t, "queue-fullscreen-120x40")...)
	got := fmt.Sprintln(session.ID, session.Cwd, session.Title, session.Model, session.Context.Used, session.Sidechain)
	if want := "abc /home/dev/demo Demo task claude-opus-5-6 10500 false\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if used := fold(t, "s.jsonl", recordedLines(t, "compact-clear-fullscreen-120x40")...).Context.Used; used != 3439 {
		t.Errorf("context after compaction = %d", used)
	}
	odd := `{"type":"assistant","message":{"usage":{"input_tokens":1.0,"cache_read_input_tokens":"2","cache_creation_input_tokens":{}}}}`
	if used := fold(t, "s.jsonl", odd).Context.Used; used != 3 {
		t.Errorf("context with oddly spelled counts = %d", used)
	}
	named := append(recordedLines(t, "named-fullscreen-40x24"), `{"type":"ai-title","aiTitle":"Made up"}`)
	if title := fold(t, "s.jsonl", named...).Title; title != "worker one" {
		t.Errorf("title = %q, want the person's own", title)
	}
}

func prompt(text string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":%q}}`, text)
}

func reply(stop, text string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"id":"m","stop_reason":%s,"content":[{"type":"text","text":%q}]}}`, stop, text)
}

func use(id, name, input string) string {
	return fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`, id, name, input)
}

func result(id string) string {
	return fmt.Sprintf(`{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":[]}]}}`, id)
}

// with adds fields to a line.
func with(fields, line string) string { return "{" + fields + "," + line[1:] }

func TestTurnShapes(t *testing.T) {
	const dequeue = `{"type":"queue-operation","operation":"dequeue"}`
	const human, terminal = `"origin":{"kind":"human"}`, `"entrypoint":"cli"`
	for _, c := range []struct {
		name        string
		lines, want []string
	}{
		{"no stop reason", []string{prompt("a"), reply("null", "b")}, []string{"completed? a > b"}},
		{"a guess taken back", []string{prompt("a"), reply("null", "b"), use("1", "Bash", "{}")}, []string{"running a > b"}},
		{"print mode", []string{prompt("a"), reply(`"end_turn"`, "b"), reply(`"end_turn"`, "c")}, []string{"completed a > c"}},
		{
			"a Stop hook objects",
			[]string{prompt("a"), with(terminal, reply(`"end_turn"`, "b")), with(`"isMeta":true`, prompt("Stop hook feedback: no"))},
			[]string{"running a > b"},
		},
		{"a prompt after a silent interrupt", []string{prompt("a"), prompt("b")}, []string{"interrupted a > ", "running b > "}},
		{"prompts sent together", []string{dequeue, dequeue, prompt("a"), prompt("b"), prompt("c")}, []string{"interrupted a+b > ", "running c > "}},
		{"a prompt that quotes the marker", []string{with(human, prompt("[Request interrupted by user]"))}, []string{"running [Request interrupted by user] > "}},
		{
			"a command that is a prompt",
			[]string{prompt("<command-message>x</command-message>\n<command-name>/x</command-name>\n<command-args>y</command-args>")},
			[]string{"running /x y > "},
		},
		{"a late result", []string{prompt("a"), prompt("[Request interrupted by user]"), result("1")}, []string{"interrupted a > "}},
		{"a tail that starts at a result", []string{result("1")}, []string{"running  > "}},
		{"a subagent in its parent's file", []string{prompt("a"), with(`"isSidechain":true`, reply(`"end_turn"`, "b"))}, []string{"running a > "}},
		{"unknown shapes", []string{`{"type":"new","message":7}`, `[1]`, `null`, ``}, nil},
		{"half a character", []string{`{"type":"user","message":{"content":"a\ud83d"}}`}, []string{"running a\ufffd > "}},
	} {
		if got := turns(fold(t, "s.jsonl", c.lines...)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCorruptLineIsAnErrorWithoutItsText(t *testing.T) {
	for _, line := range []string{`secret`, `{"type":"user","message":"secret`, `{"type":"api-request","x":"secret`} {
		if err := newReader("s.jsonl")([]byte(line), &aca.Session{}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestSubagentFiles(t *testing.T) {
	for path, line := range map[string]string{
		"/p/dir/parent/subagents/agent-1.jsonl": prompt("a"),
		"/p/dir/agent-1.jsonl":                  with(`"isSidechain":true,"sessionId":"parent"`, prompt("a")),
	} {
		if s := fold(t, path, line); !s.Sidechain || s.Parent != "parent" || s.ID != "agent-1" || len(s.Turns) != 1 {
			t.Errorf("%s: %+v", path, s)
		}
	}
}

func TestDoingIsTheUnfinishedCall(t *testing.T) {
	for name, want := range map[string]rpc.Doing{
		"Read": rpc.DoingReading, "Edit": rpc.DoingWriting, "Bash": rpc.DoingRunning, "Grep": rpc.DoingSearching,
		"WebFetch": rpc.DoingBrowsing, "Agent": rpc.DoingSpawning, "mcp__x__y": rpc.DoingRunning,
	} {
		if got := fold(t, "s.jsonl", use("1", name, "{}"), use("2", "Glob", "{}"), result("2")).Doing(); got != want {
			t.Errorf("%s: %s, want %s", name, got, want)
		}
	}
}

func TestEdits(t *testing.T) {
	const misfit = "(does not fit)"
	for _, c := range []struct{ tool, input, before, want string }{
		{"Write", `"content":"new"`, "old", "new"},
		{"Edit", `"old_string":"b","new_string":"$1"`, "a b c", "a $1 c"},
		{"Edit", `"old_string":"b","new_string":"x"`, "b b", misfit},
		{"Edit", `"old_string":"b","new_string":"x","replace_all":true`, "b b", "x x"},
		{"Edit", `"old_string":"z","new_string":"x"`, "b", misfit},
		{"Edit", `"old_string":"","new_string":"x"`, "", "x"},
		{"Edit", `"old_string":"b","new_string":""`, "a\nb\nc\n", "a\nc\n"},
		{"Edit", `"old_string":"a\nb","new_string":"x\ny"`, "a\r\nb\r\n", "x\r\ny\r\n"},
		{"MultiEdit", `"edits":[{"old_string":"a","new_string":"b"},{"old_string":"b","new_string":"c"}]`, "a", "c"},
	} {
		edit := fold(t, "s.jsonl", use("1", c.tool, `{"file_path":"/f",`+c.input+`}`)).Calls[0].Edits[0]
		got, fits := edit.Apply(c.before)
		if !fits {
			got = misfit
		}
		if got != c.want || edit.Path != "/f" {
			t.Errorf("%s %s on %q: %q in %s, want %q", c.tool, c.input, c.before, got, edit.Path, c.want)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, line := range recordedLines(f, "approvals-inline-80x24") {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		read, session := newReader("s.jsonl"), &aca.Session{}
		for line := range bytes.Lines(data) {
			_ = read(line, session)
			if len(session.Calls) > 0 && session.Latest().State != rpc.TurnRunning {
				t.Fatal("a call is open outside a turn")
			}
		}
	})
}

func BenchmarkReader(b *testing.B) {
	data := []byte(strings.Join(recordedLines(b, "approvals-inline-80x24"), "\n"))
	b.SetBytes(int64(len(data)))
	for b.Loop() {
		read, session := newReader("s.jsonl"), &aca.Session{}
		for line := range bytes.Lines(data) {
			_ = read(line, session)
		}
	}
}

func TestAFirstPromptThatIsWrittenAfterItsReply(t *testing.T) {
	session := fold(t, "s.jsonl",
		`{"type":"assistant","uuid":"b","parentUuid":"a","entrypoint":"cli","timestamp":"2026-01-01T00:00:08Z","message":{"stop_reason":"end_turn","content":"hi"}}`,
		`{"type":"system","subtype":"turn_duration","uuid":"c","parentUuid":"b","timestamp":"2026-01-01T00:00:09Z"}`,
		`{"type":"user","uuid":"a","origin":{"kind":"human"},"timestamp":"2026-01-01T00:00:01Z","message":{"content":"hello"}}`)
	if got, want := turns(session), []string{"completed hello > hi"}; !slices.Equal(got, want) || session.Latest().StartedAt.Second() != 1 {
		t.Errorf("%q from %v, want %q", got, session.Latest().StartedAt, want)
	}
}
