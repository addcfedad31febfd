package opencode

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"
	"time"

	_ "modernc.org/sqlite"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/rpc"
)

const schema = `
	CREATE TABLE session (id, parent_id, directory, title, time_created, time_updated);
	CREATE TABLE message (id, session_id, time_created, time_updated, data);
	CREATE TABLE part (id, message_id, time_created, time_updated, data);
	INSERT INTO session VALUES ('ses_1', NULL, '/demo', 'New session - 2026', 1, 1);`

// store makes a session of messages, a second apart. Each is its own data, then its parts'.
func store(t *testing.T, messages ...[]string) *sql.DB {
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		t.Fatal(err)
	}
	db.SetMaxOpenConns(1)
	t.Cleanup(func() { _ = db.Close() })
	exec(t, db, schema)
	for i, message := range messages {
		id, at := fmt.Sprint("msg_", i), (i+1)*1000
		exec(t, db, `INSERT INTO message VALUES (?1, 'ses_1', ?2, ?2, ?3)`, id, at, message[0])
		for j, part := range message[1:] {
			exec(t, db, `INSERT INTO part VALUES (?1, ?2, ?3, ?3, ?4)`, j, id, at, part)
		}
	}
	return db
}

func exec(t *testing.T, db *sql.DB, statement string, args ...any) {
	t.Helper()
	if _, err := db.Exec(statement, args...); err != nil {
		t.Fatal(err)
	}
}

func only(t *testing.T, db *sql.DB) aca.Session {
	t.Helper()
	sessions, err := query(db, time.Time{})
	if err != nil || len(sessions) != 1 {
		t.Fatalf("got %d sessions, %v", len(sessions), err)
	}
	return sessions[0]
}

func text(words string) string { return `{"type":"text","text":"` + words + `"}` }

func user(part string) []string { return []string{`{"role":"user"}`, part} }

func done(fields string, parts ...string) []string {
	const common = `"role":"assistant","modelID":"big","time":{"completed":9000},"tokens":{"input":5,"output":2,"cache":{"read":3}}`
	return append([]string{"{" + common + fields + "}"}, parts...)
}

func tool(state string) string {
	return `{"type":"tool","tool":"edit","callID":"c","state":{` + state + `}}`
}

var (
	streaming = []string{`{"role":"assistant"}`}
	stop      = done(`,"finish":"stop"`, text("ok"))
	summary   = done(`,"finish":"stop","mode":"compaction"`, text("summary"))
	synthetic = user(`{"type":"text","text":"go on","synthetic":true}`)
)

func TestTurns(t *testing.T) {
	a, b, compaction := user(text("a")), user(text("b")), user(`{"type":"compaction"}`)
	called := func(state string) []string { return done(`,"finish":"tool-calls"`, tool(state)) }
	answers := func(prompt int) []string {
		return done(fmt.Sprintf(`,"finish":"stop","parentID":"msg_%d"`, prompt), text("ok"))
	}
	for _, c := range []struct {
		want     string
		messages [][]string
	}{
		{"completed a > ok|running b >", [][]string{a, called(`"status":"completed"`), stop, b, streaming}},
		{"running a+b >", [][]string{a, streaming, b}},
		{"running a >", [][]string{a, called(`"status":"error","error":"No such file"`)}},
		{"running a >", [][]string{a, done(`,"finish":"stop"`, tool(`"status":"completed"`))}},
		{"interrupted a >", [][]string{a, called(`"status":"error","error":"The user rejected permission to use this specific tool call."`)}},
		{"interrupted a >", [][]string{a, called(`"status":"error","error":"The user dismissed this question"`)}},
		{"interrupted a >", [][]string{a, done(`,"error":{"name":"MessageAbortedError"}`)}},
		{"interrupted a >|completed b > ok", [][]string{a, done(""), b, stop}},
		{"interrupted a >|completed  >", [][]string{a, done(""), compaction, summary}},
		{"completed a > ok", [][]string{a, done(""), user(`{"type":"compaction","auto":true}`), summary, synthetic, stop}},
		{"completed a > ok", [][]string{a, done("", text("ok"), `{"type":"step-finish"}`)}},
		{"interrupted? a >", [][]string{a, done(""), {`{"role":"user"}`}}},
		{"interrupted a >|completed b > ok", [][]string{a, b, stop}},
		{"completed a > ok|running b >", [][]string{a, b, answers(0)}},
		{"completed a > ok|completed b > ok", [][]string{a, b, answers(0), answers(1)}},
		{"interrupted a >|completed b > ok", [][]string{a, b, answers(1)}},
		{"running a+b+a >", [][]string{a, streaming, b, a}},
		{"completed a > ok", [][]string{a, called(`"status":"completed"`), compaction, summary, synthetic, called(`"status":"completed"`), compaction, summary, synthetic, stop}},
		{"error a >", [][]string{a, done(`,"error":{"name":"APIError"}`)}},
		{"completed a > ok", [][]string{a, called(`"status":"completed"`), compaction, summary, synthetic, stop}},
		{"completed a > ok|completed  >", [][]string{a, stop, compaction, summary}},
		{"completed  >", [][]string{synthetic, done("", tool(`"status":"completed"`))}},
		{"completed a > ok", [][]string{a, {`{"role":`}, stop}},
	} {
		if got := strings.Join(acatest.Turns(only(t, store(t, c.messages...))), "|"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestAContextThatCannotBeCompactedIsFull(t *testing.T) {
	failed := done(`,"mode":"compaction","finish":"error","error":{"name":"ContextOverflowError","data":{"message":"Session too large to compact"}}`)
	session := only(t, store(t, user(text("a")), done(""), user(`{"type":"compaction","auto":true}`), failed))
	if turn := session.Latest(); len(session.Turns) != 1 || turn.Cause != rpc.FailureContext {
		t.Errorf("the turns are %+v", session.Turns)
	}
}

func TestSessionFacts(t *testing.T) {
	editing := append(streaming[:1:1], tool(`"status":"running","input":{"filePath":"a.txt","oldString":"one","newString":"1"}`))
	session := only(t, store(t, user(text("a")), stop, user(text("b")), editing))
	if session.Cwd != "/demo" || session.Title != "" || session.Model != "big" || session.Context.Used != 10 || session.Sidechain {
		t.Errorf("got %+v", session)
	}
	if after, _ := session.Calls[0].Edits[0].Apply("one two"); session.Doing() != rpc.DoingWriting || after != "1 two" {
		t.Errorf("got %s, %q", session.Doing(), after)
	}
}

func TestAChangedPartIsAChangedSession(t *testing.T) {
	db := store(t, user(text("a")), stop)
	for want := range 2 {
		if sessions, err := query(db, time.UnixMilli(5000)); len(sessions) != want || err != nil {
			t.Errorf("got %d sessions, %v; want %d", len(sessions), err, want)
		}
		exec(t, db, `UPDATE part SET time_updated = 6000`)
	}
}

func TestUnknownSchemaIsAnError(t *testing.T) {
	db := store(t)
	exec(t, db, `ALTER TABLE part RENAME TO piece`)
	if _, err := query(db, time.Time{}); err == nil || !strings.Contains(err.Error(), "schema") {
		t.Errorf("got %v", err)
	}
}

func FuzzStore(f *testing.F) {
	f.Add(stop[0], stop[1])
	f.Add(summary[0], tool(`"status":"running","input":{"filePath":"a"}`))
	f.Fuzz(func(t *testing.T, message, part string) {
		if session := only(t, store(t, user(part), []string{message, part})); len(session.Turns) == 0 {
			t.Error("the prompt's turn is lost")
		}
	})
}
