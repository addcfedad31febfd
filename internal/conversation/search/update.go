package search

import (
	"cmp"
	"database/sql"
	"runtime/debug"
	"slices"
	"strconv"
	"sync/atomic"

	"agentd/internal/conversation"
)

// largeUpdate is the size from which an update gives its memory back at once.
const largeUpdate = 16 << 20

// transcript is a row of the table transcripts. Its times are in Unix nanoseconds.
type transcript struct {
	id             int64
	key            conversation.SourceKey
	size, modified int64
	bookmark       string
	kind           string
	// sessionID is empty for a transcript that is not searched.
	sessionID, cwd, title string
	lastAt                int64
}

// term is in each of a transcript's passages, so that a query can keep to some transcripts. No text has it, as it is not folded.
func (t *transcript) term() string { return "Ξ" + strconv.FormatInt(t.id, 10) }

func (t *transcript) columns() []any {
	return []any{&t.id, &t.key.Path, &t.key.SessionID, &t.size, &t.modified, &t.bookmark, &t.kind, &t.sessionID, &t.cwd, &t.title, &t.lastAt}
}

func loadTranscripts(db *sql.DB) (map[conversation.SourceKey]*transcript, error) {
	rows, err := db.Query("SELECT * FROM transcripts")
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	all := map[conversation.SourceKey]*transcript{}
	for rows.Next() {
		t := new(transcript)
		if err := rows.Scan(t.columns()...); err != nil {
			return nil, err
		}
		all[t.key] = t
	}
	return all, rows.Err()
}

// update makes the index hold what the sources do, and returns its transcripts.
func (x *Index) update(db *sql.DB, sources []conversation.Source) (present []*transcript, err error) {
	if x.rows == nil {
		if x.rows, err = loadTranscripts(db); err != nil {
			return nil, err
		}
	}
	gone := x.rows
	var lastID, bytes int64
	for _, t := range gone {
		lastID = max(lastID, t.id)
	}
	x.rows = nil // until the file is known to hold them
	rows := make(map[conversation.SourceKey]*transcript, len(sources))
	var behind []*reading
	for _, source := range sources {
		t := gone[source.Key]
		delete(gone, source.Key)
		if t == nil {
			lastID++
			t = &transcript{id: lastID, key: source.Key, kind: source.CLI.Kind}
		}
		if present, rows[t.key] = append(present, t), t; t.size != source.Size || t.modified != source.Modified.UnixNano() {
			r := newReading(t, source, &x.done)
			behind, bytes = append(behind, r), bytes+r.unread
		}
	}
	if len(behind)+len(gone) > 0 {
		if err := x.write(db, gone, behind, bytes); err != nil {
			return nil, err
		}
	}
	x.rows = rows
	return present, nil
}

// write deletes the transcripts that have gone, and takes in so many bytes of those that are behind: all of that, or nothing.
func (x *Index) write(db *sql.DB, gone map[conversation.SourceKey]*transcript, behind []*reading, bytes int64) error {
	x.done.Store(0)
	x.total.Store(bytes)
	defer x.total.Store(0)
	if bytes > largeUpdate {
		defer func() { go debug.FreeOSMemory() }()
	}

	w, err := newWriter(db)
	if err != nil {
		return err
	}
	for _, t := range gone {
		w.clear(t)
		w.exec("DELETE FROM transcripts WHERE id = ?", t.id)
	}
	w.takeIn(behind)
	if w.err != nil {
		_ = w.tx.Rollback() // SQLite has often done so itself.
		return w.err
	}
	if err := w.tx.Commit(); err != nil {
		return err
	}
	if w.deleted {
		go x.sweep()
	}
	return nil
}

// writer is one transaction. After its first error it does nothing.
type writer struct {
	tx         *sql.Tx
	statements map[string]*sql.Stmt
	// lastPassage is the id of the newest passage.
	lastPassage int64
	deleted     bool
	err         error
}

func newWriter(db *sql.DB) (*writer, error) {
	tx, err := db.Begin()
	if err != nil {
		return nil, err
	}
	w := &writer{tx: tx, statements: map[string]*sql.Stmt{}}
	w.err = tx.QueryRow("SELECT coalesce(max(id), 0) FROM passages").Scan(&w.lastPassage)
	return w, nil
}

func (w *writer) exec(query string, args ...any) (changed bool) {
	if w.err == nil && w.statements[query] == nil {
		w.statements[query], w.err = w.tx.Prepare(query)
	}
	if w.err != nil {
		return false
	}
	result, err := w.statements[query].Exec(args...)
	if w.err = err; err != nil {
		return false
	}
	rows, _ := result.RowsAffected()
	return rows > 0
}

// clear deletes a transcript's passages.
func (w *writer) clear(t *transcript) {
	w.exec("DELETE FROM terms WHERE rowid IN (SELECT id FROM passages WHERE transcript = ?)", t.id)
	w.deleted = w.exec("DELETE FROM passages WHERE transcript = ?", t.id) || w.deleted
}

// takeIn reads transcripts on several cores and writes on this one. The oldest come first, so that
// the order of the passages' ids is about that of their times.
func (w *writer) takeIn(readings []*reading) {
	slices.SortFunc(readings, func(a, b *reading) int {
		return cmp.Or(a.source.Modified.Compare(b.source.Modified), cmp.Compare(a.row.id, b.row.id))
	})
	batches := make(chan batch, 4)
	var failed atomic.Bool
	go func() {
		defer close(batches)
		conversation.EachInParallel(readings, func(r *reading) {
			if !failed.Load() {
				r.run(batches)
			}
		})
	}()
	for b := range batches {
		w.write(b)
		failed.Store(w.err != nil)
	}
}

func (w *writer) write(b batch) {
	if b.replaces {
		w.clear(b.row)
	}
	for _, p := range b.passages {
		w.lastPassage++
		w.exec("INSERT INTO passages VALUES (?, ?, ?, ?, ?)", w.lastPassage, b.row.id, p.role, p.at, p.text)
		w.exec("INSERT INTO terms (rowid, list) VALUES (?, ?)", w.lastPassage, p.terms)
	}
	if b.last {
		w.exec("INSERT OR REPLACE INTO transcripts VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", b.row.columns()...)
	}
}
