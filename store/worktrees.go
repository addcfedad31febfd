package store

import (
	"database/sql"
	"errors"
)

// keptWorktrees bounds the notes of worktrees, which outlive their agents.
const keptWorktrees = 5000

// Worktree notes a git worktree in which an agent has worked, so that it can be made again.
type Worktree struct {
	Root       string
	Repository string
	Branch     string
	Commit     string
	Setup      []string
}

// PutWorktree adds or replaces a note. A nil Setup keeps the one that is noted.
func (s *Store) PutWorktree(w Worktree) error {
	return errors.Join(
		run(s.quick, `INSERT OR REPLACE INTO worktrees (root, repository, branch, head, setup) VALUES (?1, ?2, ?3, ?4,
			coalesce(nullif(?5, 'null'), (SELECT setup FROM worktrees WHERE root = ?1 AND repository = ?2), 'null'))`,
			w.Root, w.Repository, w.Branch, w.Commit, asJSON{w.Setup}),
		run(s.quick, "DELETE FROM worktrees WHERE rowid IN (SELECT rowid FROM worktrees ORDER BY rowid DESC LIMIT -1 OFFSET ?)", keptWorktrees),
	)
}

// WorktreeOf returns the note of the innermost worktree that holds or held a directory.
func (s *Store) WorktreeOf(dir string) (w Worktree, found bool, err error) {
	notes, err := collect(s.reads, func(rows *sql.Rows) (w Worktree, err error) {
		err = rows.Scan(&w.Root, &w.Repository, &w.Branch, &w.Commit, asJSON{&w.Setup})
		return w, err
	}, "SELECT root, repository, branch, head, setup FROM worktrees WHERE instr(? || '/', root || '/') = 1 ORDER BY length(root) DESC LIMIT 1", dir)
	if len(notes) == 0 {
		return w, false, err
	}
	return notes[0], true, err
}
