package search

import (
	"database/sql"
	"testing"
)

// A query that SQLite rejects would pass for damage, and cost the whole index.
func FuzzSQLiteTakesEveryQuery(f *testing.F) {
	for _, seed := range []string{"a AND b", `"a" OR NEAR(b c)`, "list:x*", "^ - (", "a\x00b", "\xff", "\u0301", "\u200d", "日本語"} {
		f.Add(seed)
	}
	db, err := sql.Open("sqlite", ":memory:")
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = db.Close() })
	db.SetMaxOpenConns(1)
	if err := prepare(db); err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, query string) {
		p := newPattern(query)
		for _, p.starts = range []bool{false, true} {
			if len(p.words) == 0 {
				return
			}
			var found int
			if err := db.QueryRow(`SELECT count(*) FROM terms WHERE terms MATCH ?`, p.expression()).Scan(&found); err != nil {
				t.Errorf("%q became %s: %v", query, p.expression(), err)
			}
		}
	})
}
