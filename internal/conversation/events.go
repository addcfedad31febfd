package conversation

import (
	"bytes"
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"agentd/aca"
	"agentd/rpc"
)

// ErrRewritten says that a file no longer holds what was read up to a Bookmark.
var ErrRewritten = errors.New("the transcript has been rewritten")

// Bookmark is a place in a transcript file that can be stored. The empty one is the start.
type Bookmark string

const bookmarkForm = "%d %d %d"

func (m mark) bookmark() Bookmark { return Bookmark(fmt.Sprintf(bookmarkForm, m.end, m.size, m.sum)) }

// ReadEvents gives the events of a session to a listener, on the caller's goroutine. It returns the
// session, for what it says of itself (id, directory, title, parent), and the place to go on from.
//
// A file is read from the bookmark to its last whole line. A title from before the bookmark may be missing.
// A session in a database is always read whole, and has no bookmark.
func ReadEvents(cli *aca.CLI, transcript rpc.Transcript, from Bookmark, listener *aca.Listener) (aca.Session, Bookmark, error) {
	if cli.Transcripts.NewReader == nil {
		session, err := storedEvents(cli, transcript, listener)
		return session, "", err
	}
	t := &tail{path: transcript.Path, cli: cli, problems: &problems{log: slog.New(slog.DiscardHandler)}}
	file, err := openWhole(t.path)
	if err != nil {
		return aca.Session{}, from, err
	}
	defer func() { _ = file.Close() }()
	var start mark
	if from != "" {
		_, err := fmt.Sscanf(string(from), bookmarkForm, &start.end, &start.size, &start.sum)
		if err != nil || start.size < 0 || start.size > markSize || !start.holds(file, file.size) {
			return aca.Session{}, "", ErrRewritten
		}
	}
	if err := t.seek(file, start.end); err != nil {
		return aca.Session{}, from, err
	}
	t.recallRequest(gap{file, 0, start.end})
	t.last = start
	err = t.tell(file, start.end, file.size, listener)
	if t.session.ID == "" {
		t.session.ID, _ = cli.Transcripts.Identify(t.path)
	}
	return t.session.Clone(), t.last.bookmark(), err
}

func storedEvents(cli *aca.CLI, transcript rpc.Transcript, listener *aca.Listener) (aca.Session, error) {
	session := aca.Session{ID: transcript.SessionID}
	if cli.Transcripts.QueryEvents == nil {
		return session, nil
	}
	session.Listen(listener)
	err := readStore(transcript.Path, func(db *sql.DB) error { return cli.Transcripts.QueryEvents(db, &session) })
	return session.Clone(), err
}

// seek makes a new reader for the lines from an offset on. It is shown the file's first lines, which say whose file it is.
func (t *tail) seek(file source, offset int64) error {
	if err := t.begin(); err != nil || offset == 0 {
		return err
	}
	err := eachLine(file, 0, func(l line) bool {
		if l.end <= offset {
			t.take(l)
		}
		return l.end < offset && t.session.Cwd == "" && l.end < minHead
	})
	t.session.ForgetTurns()
	return err
}

// recallRequest shows the reader the last lines of a gap that give the model and the tokens, since
// a CLI may name the model only when a turn starts, and may repeat the last request's tokens.
func (t *tail) recallRequest(g gap) {
	marks := t.cli.Transcripts.Marks
	var lines []line
	for _, mark := range slices.Compact([]string{marks.Model, marks.Context}) {
		if l, ok := g.lastLineWith(mark); ok {
			lines = append(lines, l)
		}
	}
	slices.SortFunc(lines, func(a, b line) int { return cmp.Compare(a.start, b.start) })
	for _, l := range lines {
		t.take(l)
	}
}

// lastLineWith returns the last line of a gap that holds a text.
func (g gap) lastLineWith(text string) (found line, ok bool) {
	if text == "" || g.end == g.start {
		return found, false
	}
	block := make([]byte, searchBlock+len(text))
	for end := g.end; end > g.start; end -= searchBlock {
		start := max(g.start, end-searchBlock)
		n, _ := g.file.ReadAt(block[:min(end+int64(len(text)), g.end)-start], start) // A short read only finds less.
		if i := bytes.LastIndex(block[:n], []byte(text)); i >= 0 {
			_ = eachLine(g.file, g.lineStart(start+int64(i)), func(l line) bool {
				found, ok = line{l.start, l.end, bytes.Clone(l.text)}, true
				return false
			})
			return found, ok
		}
	}
	return found, false
}

// tell reads the lines that start between two offsets, and gives their events to a listener.
func (t *tail) tell(file source, from, to int64, listener *aca.Listener) error {
	t.session.Listen(listener)
	return eachLine(file, from, func(l line) bool {
		if l.start < to {
			listener.Place = l.start
			t.take(l)
		}
		return l.end < to
	})
}
