package opencode

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/rpc"
)

const schemaV2 = `
	CREATE TABLE session_v2 (id, parent_id, directory, title, revert, time_created, time_updated);
	CREATE TABLE session_message (id PRIMARY KEY, session_id, type, seq, time_created, time_updated, data);
	INSERT INTO session_v2 VALUES ('ses_1', NULL, '/demo', NULL, NULL, 1, 1);`

// addV2 adds OpenCode 2's tables to a store, with messages that are each a type, a space and the data.
func addV2(t *testing.T, db *sql.DB, messages ...string) *sql.DB {
	exec(t, db, schemaV2)
	for i, message := range messages {
		kind, data, _ := strings.Cut(message, " ")
		exec(t, db, `INSERT INTO session_message VALUES (?1, 'ses_1', ?2, ?3, ?4, ?4, ?5)`, fmt.Sprint("msg_", i), kind, i, (i+1)*1000, data)
	}
	return db
}

func storeV2(t *testing.T, messages ...string) *sql.DB {
	db := store(t)
	exec(t, db, `DROP TABLE session; DROP TABLE message; DROP TABLE part`)
	return addV2(t, db, messages...)
}

func promptV2(words string) string { return `user {"text":"` + words + `"}` }

func stepV2(fields, content string) string {
	return `assistant {"model":{"id":"big"},"time":{"completed":9000},"tokens":{"input":5,"cache":{"read":3}},"content":[` + content + `]` + fields + `}`
}

const (
	streamingV2 = `assistant {"model":{"id":"big"},"content":[]}`
	succeeded   = `idle {"outcome":"succeeded"}`
	editV2      = `{"type":"tool","id":"c","name":"edit","state":{"status":"running","input":{"path":"a.txt","oldString":"one","newString":"1"}}}`
)

var stopV2 = stepV2(`,"finish":"stop"`, text("ok"))

func TestTurnsV2(t *testing.T) {
	a, b := promptV2("a"), promptV2("b")
	called := stepV2(`,"finish":"tool-calls"`, `{"type":"tool","state":{"status":"completed"}}`)
	aborted, failed := stepV2(`,"error":{"type":"aborted"}`, ""), stepV2(`,"error":{"type":"provider.auth","message":"no"}`, "")
	const compacted = `compaction {"status":"completed"}`
	for _, c := range []struct {
		want     string
		messages []string
	}{
		{"completed a > ok|running b >", []string{a, called, called, called, stopV2, succeeded, b, streamingV2}},
		{"running a >", []string{a, called}},
		{"completed a+b > ok", []string{a, called, b, stopV2, succeeded}},
		{"completed a > ok|running b >", []string{a, stopV2, b}},
		{"interrupted a >|running b >", []string{a, aborted, b}},
		{"interrupted a >|running b >", []string{a, streamingV2, b}},
		{"interrupted a >", []string{a, `idle {"outcome":"interrupted"}`}},
		{"running a >", []string{a, failed}},
		{"error a >", []string{a, failed, `idle {"outcome":"failed","error":{"message":"no"}}`}},
		{"error a >|running b >", []string{a, failed, b}},
		{"completed a > ok", []string{a, failed, compacted, stopV2, succeeded}},
		{"completed a > ok|completed  >", []string{a, stopV2, succeeded, compacted, succeeded}},
		{"interrupted a >", []string{a, aborted, `shell {}`, succeeded}},
		{"completed a > ok", []string{a, `assistant {"model":`, `system {"text":"x"}`, stopV2, succeeded}},
	} {
		if got := strings.Join(acatest.Turns(only(t, storeV2(t, c.messages...))), "|"); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestContentThatIsKeptApart(t *testing.T) {
	db := storeV2(t, promptV2("a"), stopV2, succeeded, promptV2("b"), streamingV2)
	exec(t, db, `CREATE TABLE session_part (message_id, ordinal, time_created, time_updated, data)`)
	exec(t, db, `INSERT INTO session_part VALUES ('msg_4', 0, 1, 1, ?)`, editV2)
	session := only(t, db)
	if session.Model != "big" || session.Context.Used != 8 || session.Turns[0].Reply != "ok" || session.Doing() != rpc.DoingWriting {
		t.Fatalf("got %+v", session)
	}
	if edit := session.Calls[0].Edits[0]; edit.Path != "a.txt" {
		t.Errorf("got %+v", edit)
	}
}

func TestUndoV2(t *testing.T) {
	db := storeV2(t, promptV2("a"), stopV2, succeeded, promptV2("b"), stopV2, succeeded)
	exec(t, db, `UPDATE session_v2 SET revert = '{"messageID":"msg_3"}'`)
	if session := only(t, db); !slices.Equal(session.Current().Prompts, []string{"a"}) {
		t.Errorf("got %+v", session.Current())
	}
	if sessions, err := query(db, time.UnixMilli(7000)); len(sessions) != 0 || err != nil {
		t.Errorf("got %d changed sessions, %v", len(sessions), err)
	}
}

func TestACopiedSessionIsReadWhereItWentOn(t *testing.T) {
	copied := []string{promptV2("a"), stopV2}
	for want, db := range map[string]*sql.DB{
		"in 1": addV2(t, store(t, user(text("a")), stop, user(text("in 1"))), copied...),
		"in 2": addV2(t, store(t, user(text("a")), stop), append(copied, promptV2("in 2"))...),
	} {
		session := only(t, db)
		turns, err := queryTurns(db, "ses_1")
		if session.Latest().Prompts[0] != want || err != nil || len(turns) != 2 || turns[1].Prompts[0] != want {
			t.Errorf("%s: got %+v, and the turns %+v, %v", want, session.Latest(), turns, err)
		}
	}
}

func TestQueryTurnsGivesThemAll(t *testing.T) {
	const count = 100
	var first [][]string
	var second []string
	for i := range count {
		said := text(fmt.Sprint("reply ", i))
		first = append(first, user(text(fmt.Sprint(i))), done(`,"finish":"stop"`, said))
		second = append(second, promptV2(fmt.Sprint(i)), stepV2(`,"finish":"stop"`, said), succeeded)
	}
	for major, db := range []*sql.DB{store(t, first...), storeV2(t, second...)} {
		turns, err := New().Transcripts.QueryTurns(db, "ses_1")
		if err != nil || len(turns) != count {
			t.Fatalf("OpenCode %d: got %d turns, %v", major+1, len(turns), err)
		}
		for i, turn := range turns {
			if got := acatest.Turns(aca.Session{Turns: []aca.Turn{turn}})[0]; got != fmt.Sprintf("completed %d > reply %d", i, i) {
				t.Fatalf("OpenCode %d: turn %d is %q", major+1, i, got)
			}
		}
		if turns, err := queryTurns(db, "ses_other"); len(turns) != 0 || err != nil {
			t.Errorf("OpenCode %d: another session has %d turns, %v", major+1, len(turns), err)
		}
	}
}
