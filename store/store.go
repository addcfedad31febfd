// Package store keeps agents, their transcript bindings and their messages in SQLite.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// ErrNotFound says that the store has no such row.
var ErrNotFound = errors.New("not in the store")

// Store is the database. It is safe for concurrent use.
type Store struct {
	// durable commits with fsync, for the writes on which a promise rests. What quick
	// commits survives the daemon's death, though perhaps not the machine's.
	durable, quick *sql.DB
	// reads has a connection of its own, so that a write which waits for the lock delays no read.
	reads *sql.DB
	// file is the database as it was opened. It stays open, because closing any descriptor of a file drops SQLite's locks on it.
	file *os.File
	// log is the write-ahead log as it was found then.
	log os.FileInfo
	// SetAside is where Open moved a damaged database, if it did.
	SetAside string
}

// Open opens the store at path, making or migrating it as needed. A damaged file is kept
// under another name and a new store takes its place.
func Open(path string) (*Store, error) {
	s, err := open(path)
	if !isDamage(err) {
		return s, err
	}
	aside := path + ".damaged-" + time.Now().UTC().Format("20060102-150405")
	for _, suffix := range [...]string{"-wal", "-shm", ""} {
		if err := os.Rename(path+suffix, aside+suffix); err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, fmt.Errorf("setting the damaged store aside: %w", err)
		}
	}
	if s, err = open(path); err == nil {
		s.SetAside = aside
	}
	return s, err
}

func open(path string) (*Store, error) {
	// SQLite would make the file readable by all; its journals copy this mode.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("opening the store: %w", err)
	}
	s := &Store{file: file, durable: connect(path, "FULL"), quick: connect(path, "NORMAL"), reads: connect(path, "NORMAL")}
	if err = asDamage(s.check()); err == nil {
		err = migrate(s.durable)
	}
	if err == nil {
		err = asDamage(s.checkRows())
	}
	if err != nil {
		_ = s.Close()
		return nil, fmt.Errorf("opening the store %s: %w", path, err)
	}
	s.log, _ = os.Stat(path + "-wal")
	return s, nil
}

func connect(path, synchronous string) *sql.DB {
	query := url.Values{"_txlock": {"immediate"}, "_pragma": {
		"busy_timeout(5000)", "journal_mode(WAL)", "synchronous(" + synchronous + ")", "fullfsync(1)",
		"foreign_keys(1)", "cache_size(-512)", "journal_size_limit(4194304)",
	}}
	// Open fails only for an unknown driver.
	db, _ := sql.Open("sqlite", (&url.URL{Scheme: "file", Path: path, RawQuery: query.Encode()}).String())
	db.SetMaxOpenConns(1)
	return db
}

var errDamaged = errors.New("the file is damaged")

func (s *Store) check() error {
	var verdict string
	if err := s.durable.QueryRow("PRAGMA integrity_check(1)").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return errDamaged
	}
	return nil
}

// checkRows reads what a starting daemon needs. SQLite's own check does not see into a row,
// nor miss a table or a column.
func (s *Store) checkRows() error {
	agents, err := s.Agents()
	for i := 0; i < len(agents) && err == nil; i++ {
		if _, err = s.Bindings(agents[i].ID); err == nil {
			_, err = s.Unsettled(agents[i].ID)
		}
	}
	if err == nil {
		_, err = s.Plans()
	}
	return err
}

// asDamage blames the file for a failed read, unless the system was the cause.
func asDamage(err error) error {
	if cause, ok := errors.AsType[*sqlite.Error](err); err != nil && (!ok || cause.Code() == sqlite3.SQLITE_ERROR) {
		return errDamaged
	}
	return err
}

func isDamage(err error) bool {
	if cause, ok := errors.AsType[*sqlite.Error](err); ok {
		primary := cause.Code() & 0xff
		return primary == sqlite3.SQLITE_CORRUPT || primary == sqlite3.SQLITE_NOTADB
	}
	return errors.Is(err, errDamaged)
}

// Close closes the database.
func (s *Store) Close() error {
	return errors.Join(s.reads.Close(), s.quick.Close(), s.durable.Close(), s.file.Close())
}

// collect runs a query and scans each row.
func collect[T any](db *sql.DB, scan func(*sql.Rows) (T, error), query string, args ...any) ([]T, error) {
	rows, err := db.Query(query, args...)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	var items []T
	for rows.Next() {
		item, err := scan(rows)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, rows.Err()
}

type executor interface {
	Exec(query string, args ...any) (sql.Result, error)
}

func run(db executor, query string, args ...any) error {
	_, err := db.Exec(query, args...)
	return err
}

func transact(db *sql.DB, do func(*sql.Tx) error) error {
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	if err := do(tx); err != nil {
		_ = tx.Rollback()
		return err
	}
	return tx.Commit()
}
