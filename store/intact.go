package store

import (
	"fmt"
	"os"
)

// fileHeader starts every SQLite database.
const fileHeader = "SQLite format 3\x00"

// Intact says whether the store's files have been deleted, replaced, emptied or overwritten since it was opened.
// SQLite would go on taking writes all the same, and the next daemon would not find them.
func (s *Store) Intact() error {
	path, header := s.file.Name(), make([]byte, len(fileHeader))
	opened, _ := s.file.Stat()
	found, _ := os.Stat(path)
	log, _ := os.Stat(path + "-wal")
	_, _ = s.file.ReadAt(header, 0)
	var what string
	switch {
	case !os.SameFile(opened, found):
		what = "has been deleted or replaced"
	case s.log != nil && !os.SameFile(s.log, log):
		what = "has lost its write-ahead log"
	case string(header) != fileHeader:
		what = "has been emptied or overwritten"
	default:
		return nil
	}
	return fmt.Errorf("the store %s %s; run agentd daemon restart, which mends that and stops no agent", path, what)
}
