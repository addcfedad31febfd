// Package search finds prompts, replies and titles in all transcripts.
//
// Its index is an SQLite file that holds nothing which the transcripts do not, so it can be deleted
// at any time. The file is open only during a search, which first takes in what has changed.
package search

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net/url"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"agentd/internal/conversation"
	"agentd/rpc"
)

// format changes with the tables, and with the way in which text becomes terms.
const format = 1

const schema = `
CREATE TABLE transcripts (
	id         INTEGER PRIMARY KEY,
	path       TEXT NOT NULL,
	stored_as  TEXT NOT NULL,
	size       INTEGER NOT NULL,
	modified   INTEGER NOT NULL,
	bookmark   TEXT NOT NULL,
	kind       TEXT NOT NULL,
	session_id TEXT NOT NULL,
	cwd        TEXT NOT NULL,
	title      TEXT NOT NULL,
	last_at    INTEGER NOT NULL
);
CREATE TABLE passages (
	id         INTEGER PRIMARY KEY,
	transcript INTEGER NOT NULL,
	role       TEXT NOT NULL,
	at         INTEGER NOT NULL,
	text       TEXT NOT NULL
);
CREATE INDEX passages_by_transcript ON passages (transcript);

-- A row for each passage, with no text and no positions.
CREATE VIRTUAL TABLE terms USING fts5 (list, content = '', contentless_delete = 1, detail = none, tokenize = ascii);
INSERT INTO terms (terms, rank) VALUES ('hashsize', 8000000);
INSERT INTO terms (terms, rank) VALUES ('automerge', 8);
`

// Index is the search index at one path.
type Index struct {
	path    string
	sources func() ([]conversation.Source, error)
	log     *slog.Logger
	// done and total are the bytes of the update that is going on.
	done, total atomic.Int64
	closed      atomic.Bool

	// mu is held while the file is open.
	mu sync.Mutex
	// left is the file as the last job left it, and rows its transcripts, if they are known.
	left os.FileInfo
	rows map[conversation.SourceKey]*transcript
}

// New returns an index of the transcripts that sources lists. It makes no file yet.
func New(path string, sources func() ([]conversation.Source, error), log *slog.Logger) *Index {
	return &Index{path: path, sources: sources, log: log}
}

// Progress tells how far the update that a search waits for has come. Total is 0 if there is none.
func (x *Index) Progress() rpc.IndexProgress {
	total := x.total.Load()
	return rpc.IndexProgress{Done: min(x.done.Load(), total), Total: total}
}

// Search brings the index up to date and runs a query. An update that has begun is finished even if
// ctx ends, so that the next search has the good of it.
func (x *Index) Search(ctx context.Context, query Query) (result rpc.SearchResult, err error) {
	words := newPattern(query.Text)
	if len(words.words) == 0 {
		return result, rpc.Errorf(rpc.CodeInvalidParams, "emptyQuery", "there is nothing to search for; give one or more words")
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return result, err
	}
	sources, err := x.sources()
	if err != nil {
		return result, err
	}
	attempt := func(db *sql.DB) error {
		transcripts, err := x.update(db, sources)
		if err == nil {
			result, err = find(ctx, db, transcripts, query, words)
		}
		return err
	}
	if err = x.use(attempt); err != nil && ctx.Err() == nil && !lacksRoom(err) {
		x.log.Warn("the search index is damaged, and is being built anew", "error", err)
		if err = x.remove(); err == nil {
			err = x.use(attempt)
		}
	}
	if err != nil && ctx.Err() == nil {
		err = rpc.Errorf(rpc.CodeFailed, "indexFailed", "cannot keep the search index %s: %v", x.path, err)
	}
	return result, err
}

// Close waits a moment for the job that has the file open, since one that is cut short costs the whole index.
func (x *Index) Close() {
	x.closed.Store(true)
	free := make(chan struct{})
	go func() {
		x.mu.Lock()
		defer x.mu.Unlock()
		close(free)
	}()
	select {
	case <-free:
	case <-time.After(time.Second):
	}
}

// Remove deletes the index.
func (x *Index) Remove() error {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.remove()
}

func (x *Index) remove() error {
	x.rows = nil
	for _, path := range [...]string{x.path + "-journal", x.path} {
		if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func lacksRoom(err error) bool {
	failure, ok := errors.AsType[*sqlite.Error](err)
	return ok && (failure.Code() == sqlite3.SQLITE_FULL || failure.Code() == sqlite3.SQLITE_IOERR_WRITE)
}

// use opens the file for one job, and makes it if need be.
//
// SQLite notices only some damage, and to check the whole file would take longer than many searches.
// So each job ends by setting the file's time to a whole second. Another time means that something
// else has written to the file, or that a job was cut short.
func (x *Index) use(job func(*sql.DB) error) (err error) {
	file, err := os.OpenFile(x.path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err = errors.Join(err, file.Chmod(0o600), file.Close()); err != nil {
		return err
	}
	if info.Size() > 0 && info.ModTime().Nanosecond() != 0 {
		return errors.New("it was changed outside a search")
	}
	if x.left == nil || !os.SameFile(info, x.left) || info.Size() != x.left.Size() || !info.ModTime().Equal(x.left.ModTime()) {
		x.rows = nil
	}
	const options = "_pragma=synchronous(OFF)&_pragma=secure_delete(ON)&_pragma=temp_store(MEMORY)&_pragma=busy_timeout(2000)"
	db, err := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: x.path, RawQuery: options}).String())
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	defer func() {
		err = errors.Join(err, db.Close())
		// The file may have been deleted meanwhile, and the next search then makes another.
		_ = os.Chtimes(x.path, time.Time{}, time.Now().Truncate(time.Second))
		x.left, _ = os.Stat(x.path)
	}()
	if err := prepare(db); err != nil {
		return err
	}
	return job(db)
}

func prepare(db *sql.DB) error {
	var found int
	if err := db.QueryRow("PRAGMA user_version").Scan(&found); err != nil || found == format {
		return err
	}
	if found != 0 {
		return fmt.Errorf("it has format %d", found)
	}
	_, err := db.Exec(fmt.Sprintf("BEGIN; %s PRAGMA user_version = %d; COMMIT", schema, format))
	return err
}

// sweep erases the terms of deleted passages, which FTS5 keeps until it merges their part of the
// index. It takes small steps, so that searches come between them.
func (x *Index) sweep() {
	const pages = 200
	// A negative count begins a merge of everything, and a positive one goes on with it.
	for count := -pages; x.merge(count); count = pages {
	}
}

func (x *Index) merge(pages int) (more bool) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if _, err := os.Stat(x.path); err != nil || x.closed.Load() {
		return false
	}
	var changes int
	err := x.use(func(db *sql.DB) error {
		if _, err := db.Exec("INSERT INTO terms (terms, rank) VALUES ('merge', ?)", pages); err != nil {
			return err
		}
		return db.QueryRow("SELECT total_changes()").Scan(&changes)
	})
	return err == nil && changes > 1
}
