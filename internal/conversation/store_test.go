package conversation

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/aca"
)

// database is the store of the tests' CLI, as its owner has it open.
type database struct {
	*sql.DB
	w *world
}

// withStore makes the CLI keep its sessions in SQLite. Each query calls during with a read in progress.
func (w *world) withStore(journal string, during func()) database {
	w.root += " #?%"
	w.cli.Transcripts.NewReader = nil
	w.cli.Transcripts.Identify = func(path string) (string, bool) { return "", filepath.Base(path) == "toy.db" }
	w.cli.Transcripts.Query = func(db *sql.DB, since time.Time) (sessions []aca.Session, err error) {
		rows, err := db.Query("SELECT id, lines FROM session WHERE changed > ?", since.UnixMilli())
		if err != nil {
			return nil, err
		}
		defer rows.Close()
		for rows.Next() {
			var s aca.Session
			var lines string
			w.must(rows.Scan(&s.ID, &lines))
			for line := range strings.Lines(lines) {
				w.must(readRecord([]byte(line), &s))
			}
			sessions = append(sessions, s)
			during()
		}
		return sessions, rows.Err()
	}
	w.must(os.MkdirAll(w.root, 0o700))
	db, err := sql.Open("sqlite", "file:"+url.PathEscape(w.root+"/toy.db")+"?_pragma=synchronous(off)&_pragma=journal_mode("+journal+")")
	w.must(err)
	w.Cleanup(func() { _ = db.Close() })
	d := database{db, w}
	d.exec("CREATE TABLE session (id PRIMARY KEY, lines, changed)")
	return d
}

func (d database) exec(statement string, args ...any) {
	d.w.Helper()
	_, err := d.Exec(statement, args...)
	d.w.must(err)
}

func (d database) set(at time.Time, id string, words ...string) {
	d.exec("REPLACE INTO session VALUES (?, ?, ?)", id, records(at, append([]string{"cwd:" + d.w.cwd}, words...)...), at.UnixMilli())
}

func TestStoreIsFollowed(t *testing.T) {
	for _, journal := range []string{"wal", "delete"} {
		t.Run(journal, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t)
			db := w.withStore(journal, func() {})
			db.set(time.Now().Add(-48*time.Hour), "old", "prompt:a", "say:long ago", "end")
			db.set(time.Now(), "s", "prompt")
			w.open().lists(time.Now().Add(-time.Minute), "s")
			if old, _ := w.Find("old"); old.Reply != "long ago" {
				t.Errorf("reply = %q", old.Reply)
			}
			db.set(time.Now(), "s", "prompt", "say:done", "end")
			w.shows("s", "idle completed unseen done")
			db.exec("DELETE FROM session WHERE id = 's'")
			w.shows("s", "")
			w.lists(time.Time{}, "old")

			w.follow(Managed{Known: *w.Observed(time.Time{})[0].Agent.Transcript}).has("a>long ago completed")
			m := w.manage("")
			db.set(time.Now(), "own", "prompt:b")
			m.has("b> running")
			w.lists(time.Time{})
		})
	}
}

func TestQueryNeverBlocksTheOwner(t *testing.T) {
	for _, journal := range []string{"wal", "delete"} {
		w := newWorld(t)
		var db database
		// The owner has no busy timeout, so any lock of ours fails its write.
		db = w.withStore(journal, func() { db.exec("UPDATE session SET changed = changed + 1") })
		db.set(time.Now(), "s", "prompt")
		if sessions, err := query(w.cli, w.root+"/toy.db", time.Time{}); len(sessions) != 1 {
			t.Errorf("%s: %d sessions, %v", journal, len(sessions), err)
		}
	}
}

func TestClosedStoreGetsNoNewFiles(t *testing.T) {
	w := newWorld(t)
	db := w.withStore("wal", func() {
		entries, _ := os.ReadDir(w.root)
		if len(entries) != 1 {
			t.Errorf("the folder holds %v", entries)
		}
	})
	db.set(time.Now(), "s", "prompt")
	w.must(db.Close())
	w.open().lists(time.Time{}, "s")
}

func TestUnknownStoreIsSkippedWithOneWarning(t *testing.T) {
	w := newWorld(t)
	db := w.withStore("wal", func() {})
	db.set(time.Now(), "s", "prompt")
	db.exec("ALTER TABLE session RENAME TO chat")
	w.open().lists(time.Time{})
	if !slices.ContainsFunc(w.Problems(), func(p string) bool { return strings.Contains(p, "unknown version") }) {
		t.Errorf("problems = %q", w.Problems())
	}
	db.exec("ALTER TABLE chat RENAME TO session")
	w.shows("s", "working thinking running")
	w.expect("1 []", func() string { return fmt.Sprint(strings.Count(w.log.String(), "\n"), w.Problems()) })
}
