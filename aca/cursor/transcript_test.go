package cursor

import (
	"database/sql"
	"path/filepath"
	"slices"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"agentd/aca"
	"agentd/aca/internal/sketch"
	"agentd/rpc"
)

const (
	asked   = `{"role":"user","message":{"content":[{"type":"text","text":"<timestamp>Monday</timestamp>\n<user_query>\nlook it up\n</user_query>"}]}}`
	own     = `{"role":"user","message":{"content":[{"type":"text","text":"A task has finished."}]}}`
	fetches = `{"role":"assistant","message":{"content":[{"type":"tool_use","name":"CallDynamicTool","input":{"toolName":"WebFetch"}}]}}`
	replies = `{"role":"assistant","message":{"content":[{"type":"text","text":"Found."}]}}`
	ended   = `{"type":"turn_ended","status":"success"}`
)

func TestTurns(t *testing.T) {
	for name, c := range map[string]struct {
		lines []string
		turns []rpc.Turn
		doing rpc.Doing
	}{
		"in a call":             {[]string{asked, fetches}, []rpc.Turn{"running"}, "browsing"},
		"after a call":          {[]string{asked, fetches, replies}, []rpc.Turn{"running"}, "thinking"},
		"ended":                 {[]string{asked, `{"type":"new","message":7}`, replies, ended, own}, []rpc.Turn{"completed"}, "thinking"},
		"the end overwritten":   {[]string{asked, replies, asked}, []rpc.Turn{"completed", "running"}, "thinking"},
		"cut short in a call":   {[]string{asked, fetches, asked}, []rpc.Turn{"interrupted", "running"}, "thinking"},
		"failed":                {[]string{asked, `{"type":"turn_ended","status":"error"}`}, []rpc.Turn{"error"}, "thinking"},
		"aborted":               {[]string{asked, `{"type":"turn_ended","status":"aborted"}`}, []rpc.Turn{"interrupted"}, "thinking"},
		"a turn of its own too": {[]string{asked, ended, own, replies}, []rpc.Turn{"completed", "running"}, "thinking"},
	} {
		s := sketch.Fold(t, newReader("/none/agent-transcripts/a/a.jsonl"), c.lines...)
		var turns []rpc.Turn
		for _, turn := range s.Turns {
			turns = append(turns, turn.State)
		}
		if !slices.Equal(turns, c.turns) || s.Doing() != c.doing || !slices.Equal(s.Turns[0].Prompts, []string{"look it up"}) {
			t.Errorf("%s: got %+v", name, s)
		}
	}
}

func TestASubagentTakesItsParentsDirectory(t *testing.T) {
	home := t.TempDir()
	write(t, home+"/.cursor/chats/0af3/a/meta.json", `{"cwd":"/srv/café"}`)
	path := roots(rpc.Env{"HOME": home}, nil, "")[0] + "/srv-caf/agent-transcripts/a/subagents/b.jsonl"
	s := sketch.Fold(t, newReader(path), asked, replies)
	if s.ID != "b" || s.Parent != "a" || !s.Sidechain || s.Cwd != "/srv/café" || s.Latest().Reply != "Found." {
		t.Errorf("got %+v", s)
	}
}

func TestLocateNeedsOneOpenChat(t *testing.T) {
	open := []string{"/dev/tty", "/c/chats/0af3/a/store.db-wal", "/c/chats/0af3/a/store.db"}
	process := aca.Process{OpenFiles: func() []string { return open }}
	if got, _ := locate(process); got.SessionID != "a" {
		t.Errorf("got %+v", got)
	}
	open = append(open, "/c/chats/0af3/b/store.db")
	if got, ok := locate(process); ok {
		t.Errorf("with two open: %+v", got)
	}
}

func FuzzTranscript(f *testing.F) {
	for _, line := range []string{asked, fetches, replies, ended} {
		f.Add([]byte(line))
	}
	read := newReader("/none/agent-transcripts/a/a.jsonl")
	f.Fuzz(func(t *testing.T, line []byte) {
		var s aca.Session
		if read(line, &s) != nil && len(s.Turns) > 0 {
			t.Errorf("a line that is not JSON made %+v", s)
		}
	})
}

func TestEditorStore(t *testing.T) {
	db, err := sql.Open("sqlite", filepath.Join(t.TempDir(), "state.vscdb"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = db.Close() }()
	if _, err := queryEditor(db, time.Time{}); err == nil {
		t.Error("a store of another shape gave no error")
	}
	if _, err := db.Exec(`CREATE TABLE cursorDiskKV (key TEXT UNIQUE, value BLOB); INSERT INTO cursorDiskKV VALUES
		('composerData:a', '{"composerId":"a","name":"Tidy up","fullConversationHeadersOnly":[{"bubbleId":"2"},{"bubbleId":"gone"},{"bubbleId":"1"}]}'),
		('bubbleId:a:2', '{"type":1,"text":"tidy","createdAt":"2026-03-01T10:00:00Z","workspaceUris":["file:///srv/my%20shop"]}'),
		('bubbleId:a:1', '{"type":2,"text":"Tidied.","createdAt":"2026-03-01T10:00:09Z"}'),
		('composerData:b', '{"composerId":"b","fullConversationHeadersOnly":[{"bubbleId":"1"}]}'),
		('bubbleId:b:1', '{"type":2,"createdAt":1780000000000,"toolFormerData":{"name":"read_file_v2","status":"loading"}}'),
		('composerData:c', '{"composerId":"c"}'), ('composerData:d', '{broken'), ('composerData:e', NULL)`); err != nil {
		t.Fatal(err)
	}
	sessions, err := queryEditor(db, time.Time{})
	if len(sessions) != 2 || err != nil {
		t.Fatalf("got %+v, %v", sessions, err)
	}
	a, b := sessions[0], sessions[1]
	if turn := a.Latest(); a.Title != "Tidy up" || a.Cwd != "/srv/my shop" || turn.Reply != "Tidied." || turn.State != rpc.TurnCompleted || !turn.Guessed {
		t.Errorf("got %+v", a)
	}
	if b.Latest().State != rpc.TurnRunning || b.Doing() != rpc.DoingReading {
		t.Errorf("got %+v", b)
	}
	if later, _ := queryEditor(db, a.LastActivity); len(later) != 1 || later[0].ID != "b" {
		t.Errorf("after the first chat: %+v", later)
	}
}
