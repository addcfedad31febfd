package search

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/text/unicode/norm"

	"agentd/aca"
	"agentd/internal/conversation"
	"agentd/rpc"
)

const (
	// maxPassage is how much of one prompt or reply is searched.
	maxPassage = rpc.MaxMessageBytes
	// batchSize bounds the text that waits for the writer.
	batchSize = 256 << 10
	// storedSize stands for the size of a session in a database, so that it shows in the progress.
	storedSize = 100 << 10
)

// passage is a prompt or a reply.
type passage struct {
	role string
	// at is in Unix nanoseconds.
	at          int64
	text, terms string
}

// batch is some passages of one transcript.
type batch struct {
	row      *transcript
	passages []passage
	// replaces drops the passages that the index has of it. With the last batch, the row is up to date.
	replaces, last bool
}

// reading takes in what is new in one transcript.
type reading struct {
	row    *transcript
	source conversation.Source
	// unread is about how many bytes are left. Progress grows as it shrinks.
	unread   int64
	progress *atomic.Int64

	out     chan<- batch
	pending batch
	size    int
	// previous is the passage before, which some CLIs write twice.
	previous passage
}

func newReading(row *transcript, source conversation.Source, progress *atomic.Int64) *reading {
	r := &reading{row: row, source: source, progress: progress, unread: cmp.Or(source.Size, storedSize), pending: batch{row: row}}
	if source.Size > row.size {
		r.unread -= row.size
	}
	return r
}

func (r *reading) run(out chan<- batch) {
	r.out = out
	var session aca.Session
	var err error
	switch {
	case r.row.lastAt == 0 && r.source.Subagent():
		// To the person, what a subagent says is the output of a tool.
	case r.source.Key.SessionID != "":
		session, err = r.readStored()
	default:
		session, err = r.readFile()
	}
	if row := r.row; !session.Sidechain {
		row.sessionID, row.cwd = cmp.Or(session.ID, row.sessionID), cmp.Or(session.Cwd, row.cwd)
		row.title = cmp.Or(clean(session.Title), row.title)
	}
	// After an error the next search tries again.
	if err == nil {
		r.row.size, r.row.modified = r.source.Size, r.source.Modified.UnixNano()
	}
	r.progress.Add(r.unread)
	r.pending.last = true
	r.flush()
}

func (r *reading) readFile() (aca.Session, error) {
	listener := &aca.Listener{}
	listener.Hear = func(e aca.Event) {
		if p, ok := r.passageOf(e); ok {
			r.add(p)
		}
		if read := r.unread - max(r.source.Size-listener.Place, 0); read > batchSize {
			r.unread -= read
			r.progress.Add(read)
		}
	}
	var session aca.Session
	var next conversation.Bookmark
	err := conversation.ErrRewritten
	// A file that has changed without growing has been edited.
	if r.source.Size > r.row.size {
		session, next, err = r.source.Read(conversation.Bookmark(r.row.bookmark), listener)
	}
	if errors.Is(err, conversation.ErrRewritten) {
		r.pending.replaces, r.row.title, r.row.lastAt = true, "", 0
		session, next, err = r.source.Read("", listener)
	}
	r.row.bookmark = string(next)
	return session, err
}

// readStored reads a session in a database, which is always whole. Its bookmark is a count and
// a checksum of the passages, by which those that the index has already are known.
func (r *reading) readStored() (aca.Session, error) {
	var passages []passage
	var sum uint32
	known, bookmark := 0, ""
	session, _, err := r.source.Read("", &aca.Listener{Hear: func(e aca.Event) {
		if p, ok := r.passageOf(e); ok {
			passages, sum = append(passages, p), crc32.Update(sum, crc32.IEEETable, []byte(p.text))
			if bookmark = fmt.Sprint(len(passages), sum); bookmark == r.row.bookmark {
				known = len(passages)
			}
		}
	}})
	if err != nil {
		return session, err
	}
	r.pending.replaces, r.row.bookmark = known == 0 && r.row.bookmark != "", bookmark
	for _, p := range passages[known:] {
		r.add(p)
	}
	return session, nil
}

func (r *reading) passageOf(e aca.Event) (p passage, ok bool) {
	switch {
	case e.Kind == aca.EventPrompt || e.Kind == aca.EventLatePrompt:
		p.role = string(rpc.RoleUser)
	case e.Kind == aca.EventText && !e.Partial:
		p.role = string(rpc.RoleAgent)
	default:
		return p, false
	}
	p.text, p.at = clean(cut(e.Text, maxPassage)), cmp.Or(e.At, r.source.Modified).UnixNano()
	ok = p.text != "" && (p.text != r.previous.text || p.role != r.previous.role)
	r.previous = p
	return p, ok
}

// clean takes out what could steer a terminal.
func clean(text string) string { return strings.TrimSpace(norm.NFC.String(aca.Clean(text))) }

func (r *reading) add(p passage) {
	p.terms, r.row.lastAt = termsOf(p.text)+r.row.term(), max(r.row.lastAt, p.at)
	r.pending.passages = append(r.pending.passages, p)
	if r.size += len(p.text); r.size > batchSize {
		r.flush()
	}
}

func (r *reading) flush() {
	r.out <- r.pending
	r.pending, r.size = batch{row: r.row}, 0
}

func timeOf(nanoseconds int64) time.Time { return time.Unix(0, nanoseconds).UTC() }
