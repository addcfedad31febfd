package conversation

import (
	"context"
	"os"
	"sort"
	"strings"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

// A recording is one transcript as events that can be gone through again. Each event has a place,
// and places only grow.
type recording interface {
	// advance tells an outline of the events that are new. If the transcript has been rewritten, or the
	// outline is to reach further back, it first has the outline start afresh.
	advance(ctx context.Context, o *outline) error
	// replay tells of the events at the places from start up to end. Reading may begin after lead.
	replay(lead, start, end int64, results bool, hear func(int64, aca.Event)) error
	// find returns the last place between two others whose line holds a text.
	find(text string, start, end int64) (place int64, ok bool)
}

func newRecording(cli *aca.CLI, transcript rpc.Transcript, problems *problems) recording {
	if cli.Transcripts.NewReader == nil || strings.HasSuffix(transcript.Path, packedSuffix) {
		return &heldRecording{cli: cli, transcript: transcript}
	}
	return &fileRecording{tail: tail{path: transcript.Path, cli: cli, problems: problems}}
}

// fileRecording is a file of lines, of which only the end may have been read. A place is the start of a line.
type fileRecording struct {
	tail
	// reach is the outline's, as it was when the reading began.
	reach int64
}

func (f *fileRecording) advance(ctx context.Context, o *outline) error {
	file, err := openSource(f.path, wholeFile)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	goesOn := f.reach == o.reach && f.last.end > 0 && f.first.holds(file, file.size)
	switch {
	case goesOn && f.last.holds(file, file.size):
	case goesOn && f.previous.end > 0 && f.previous.holds(file, file.size):
		f.last, f.previous = f.previous, mark{} // Some CLIs write a prompt over the record of the last turn's end.
	default:
		if err := f.restart(file, o); err != nil {
			return err
		}
	}
	listener := &aca.Listener{}
	listener.Hear = func(e aca.Event) { o.hear(listener.Place, e) }
	f.session.Listen(listener)
	err = eachLine(file, max(f.last.end, o.from), func(l line) bool {
		listener.Place = l.start
		f.take(l)
		return l.end < file.size && ctx.Err() == nil
	})
	o.noteBase(&f.session)
	if err == nil {
		err = ctx.Err()
	}
	return err
}

func (f *fileRecording) restart(file source, o *outline) error {
	var from int64
	if file.size > max(o.reach, o.wholeUpTo) {
		from = gap{file: file}.lineStart(file.size - o.reach)
	}
	f.reach = o.reach
	o.restart(from)
	return f.seek(file, from)
}

// replay gives a new reader the lines before the start too, since one may hold the prompt of the next.
func (f *fileRecording) replay(lead, start, end int64, results bool, hear func(int64, aca.Event)) error {
	t := f.sibling(f.path)
	file, err := openSource(f.path, wholeFile)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := t.begin(); err != nil {
		return err
	}
	listener := &aca.Listener{Results: results}
	listener.Hear = func(e aca.Event) {
		if listener.Place >= start {
			hear(listener.Place, e)
		}
	}
	t.session.Listen(listener)
	return eachLine(file, max(lead, 0), func(l line) bool {
		if l.start > lead || l.start == start {
			listener.Place = l.start
			t.take(l)
		}
		return l.end < end
	})
}

func (f *fileRecording) find(text string, start, end int64) (int64, bool) {
	file, err := openSource(f.path, wholeFile)
	if err != nil {
		return 0, false
	}
	defer func() { _ = file.Close() }()
	l, ok := gap{file, start, end - int64(len(text))}.lastLineWith(text)
	return l.start, ok
}

// heldRecording keeps the events of a transcript that can only be read whole: a session in a database,
// or a packed file.
type heldRecording struct {
	cli        *aca.CLI
	transcript rpc.Transcript
	events     []placedEvent
	// read is when they were read.
	read time.Time
}

type placedEvent struct {
	place int64
	aca.Event
}

func (h *heldRecording) advance(_ context.Context, o *outline) error {
	info, err := os.Stat(h.transcript.Path)
	if err != nil {
		return err
	}
	modified := info.ModTime()
	if wal, err := os.Stat(h.transcript.Path + walSuffix); err == nil {
		modified = latest(modified, wal.ModTime())
	}
	if h.read.After(modified.Add(commitLag)) {
		return nil
	}
	began := time.Now()
	var events []placedEvent
	listener := &aca.Listener{Results: true}
	listener.Hear = func(e aca.Event) {
		if e.Kind == aca.EventResult && len(e.Text) > toolBytes {
			e.Text = strings.Clone(e.Text[:toolBytes+1])
		}
		events = append(events, placedEvent{listener.Place, e})
		if h.cli.Transcripts.NewReader == nil {
			listener.Place++ // A database has no lines, so its events are counted.
		}
	}
	session, _, err := ReadEvents(h.cli, h.transcript, "", listener)
	if err != nil {
		return err
	}
	h.events, h.read = events, began
	o.restart(0)
	for _, e := range events {
		o.hear(e.place, e.Event)
	}
	o.noteBase(&session)
	return nil
}

func (h *heldRecording) replay(_, start, end int64, _ bool, hear func(int64, aca.Event)) error {
	first := sort.Search(len(h.events), func(i int) bool { return h.events[i].place >= start })
	for _, e := range h.events[first:] {
		if e.place >= end {
			break
		}
		hear(e.place, e.Event)
	}
	return nil
}

func (h *heldRecording) find(string, int64, int64) (int64, bool) { return 0, false }
