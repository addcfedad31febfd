package programs

import (
	"database/sql"
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"agentd/internal/testrig"
	"agentd/rpc"
)

// statusLine returns the command that Cursor would run.
func statusLine(t *testing.T, settings string) string {
	t.Helper()
	var read struct{ StatusLine struct{ Command string } }
	if err := json.Unmarshal([]byte(contents(settings)), &read); err != nil {
		t.Fatal(err)
	}
	return read.StatusLine.Command
}

func TestTheStatusLineOutsideAgentd(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	settings := s.Home + "/.cursor/cli-config.json"
	for before, want := range map[string]string{
		`{"version": 1}`: "Lark\n/srv\n",
		`{"statusLine": {"type": "command", "command": "cut -d : -f 1"}}`: "{\"cwd\"\n",
	} {
		write(t, settings, before)
		s.Run("install", "statusline", "cursor")
		line := exec.Command("sh", "-c", statusLine(t, settings))
		line.Env, line.Stdin = s.Env.Pairs(), strings.NewReader(`{"cwd":"/srv","model":{"display_name":"Lark"}}`)
		if got, err := line.CombinedOutput(); string(got) != want || err != nil {
			t.Errorf("the line is %q, %v; want %q", got, err, want)
		}
		if s.Run("install", "statusline", "cursor", "--undo"); contents(settings) != before {
			t.Errorf("undone: %s", contents(settings))
		}
	}
}

// The stand-in only runs the status line and draws a box: this is no test of Cursor itself.
func TestTheStatusLineReachesTheHolder(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	s.Run("install", "statusline", "cursor")
	write(t, s.Bin+"/cursor-agent", `#!/bin/sh
printf '\033[?2004h\n  → Add a follow-up\n\n'
echo '{"cwd":"/srv","model":{"display_name":"Lark"},"context_window":{"total_input_tokens":5,"context_window_size":50}}' | `+
		statusLine(t, s.Home+"/.cursor/cli-config.json")+"\nread -r line\n")
	s.Start(rpc.StartParams{Command: []string{"cursor-agent"}}).Await("its context", func(now rpc.Agent) bool {
		return now.Kind == "cursor" && now.Ready && now.Context != nil && *now.Context == rpc.Context{Used: 5, Limit: 50}
	})
}

func TestObservedSessions(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	await := func(kind string, turn rpc.Turn) {
		t.Helper()
		s.Eventually(kind+" with a turn that is "+string(turn), func() bool {
			var list rpc.AgentList
			s.MustCall(rpc.MethodAgentList, nil, &list)
			return slices.ContainsFunc(list.Agents, func(a rpc.Agent) bool { return a.Kind == kind && a.Turn == turn && !a.Managed })
		})
	}
	s.Daemon()

	const asked = `{"role":"user","message":{"content":[{"type":"text","text":"<user_query>go</user_query>"}]}}` + "\n"
	chat := s.Home + "/.cursor/projects/p/agent-transcripts/a/a.jsonl"
	write(t, chat, asked+`{"type":"turn_ended","status":"success"}`+"\n")
	await("cursor", rpc.TurnCompleted)
	write(t, chat, asked+asked)
	await("cursor", rpc.TurnRunning)

	now := time.Now().UTC().Format(time.RFC3339)
	write(t, s.Home+"/.gemini/antigravity-cli/brain/b/.system_generated/logs/transcript_full.jsonl",
		`{"type":"USER_INPUT","content":"go","created_at":"`+now+`"}`+"\n")
	await("antigravity", rpc.TurnRunning)

	store := s.Home + "/.config/Cursor/User/globalStorage/state.vscdb"
	write(t, store, "")
	db, err := sql.Open("sqlite", "file:"+store+"?_pragma=busy_timeout(60000)")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	if _, err := db.Exec(`CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB); INSERT INTO cursorDiskKV VALUES
		('composerData:c', '{"composerId":"c","fullConversationHeadersOnly":[{"bubbleId":"1"}]}'),
		('bubbleId:c:1', '{"type":1,"text":"go","createdAt":"` + now + `"}')`); err != nil {
		t.Fatal(err)
	}
	await("cursor-editor", rpc.TurnRunning)
}
