package conversation

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"time"

	"agentd/aca"
)

const (
	// A first look reads minHead bytes from the start, and up to maxHead to find the directory.
	minHead, maxHead = 8 << 10, 128 << 10
	// step is how much of one file is read before other files get their turn.
	step = 256 << 10
	// markSize is how much of a line a mark covers.
	markSize = 512
)

var bom = []byte("\ufeff")

// depth says how much of a file's end a first look reads. It starts with least bytes and widens
// until it has met a turn, and then up to most bytes until it has enough.
type depth struct {
	least, most int64
	enough      func(*aca.Session) bool
}

var (
	// glance is enough for a list.
	glance = depth{8 << 10, 256 << 10, func(s *aca.Session) bool {
		return len(s.Turns) > 1 || len(s.Calls) > 0 || s.Latest().Reply != "" || len(s.Latest().Prompts) > 0
	}}
	// study finds the latest turn's prompts and reply.
	study = depth{256 << 10, 16 << 20, func(s *aca.Session) bool {
		return len(s.Branch()) > 1 || len(s.Current().Prompts) > 0
	}}
)

// tail is a place in a JSONL file, and what the lines before it say.
type tail struct {
	path     string
	cli      *aca.CLI
	problems *problems
	depth    depth
	// titleReach is how far back into a gap the title is looked for.
	titleReach int64
	// bases counts the files that go on from this one, where it is read for their sake.
	bases int

	reader  aca.Reader
	session aca.Session
	// The marks of the first line and the last two show whether the file has only grown.
	first, previous, last mark
	// untimed is true if the entries carry no times.
	untimed bool
	// partial is true if the first look skipped lines.
	partial bool
}

// mark recognises the end of a line that has been read.
type mark struct {
	end  int64
	size int
	sum  uint32
}

func markOf(l line) mark {
	covered := l.text[max(len(l.text)-markSize, 0):]
	return mark{l.end, len(covered), crc32.ChecksumIEEE(covered)}
}

func (m mark) holds(file io.ReaderAt, size int64) bool {
	covered := make([]byte, m.size)
	_, err := file.ReadAt(covered, m.end-int64(m.size))
	return m.end <= size && err == nil && crc32.ChecksumIEEE(covered) == m.sum
}

// read takes in what is new in the file, and reports whether there is more to come.
func (t *tail) read() (more bool, err error) {
	file, err := openSource(t.path, wholeFile)
	if err != nil {
		return false, err
	}
	defer func() { _ = file.Close() }()
	size := file.size
	if size == 0 {
		return false, nil // new, or about to be written again
	}
	if t.untimed {
		t.session.LastActivity = time.Time{}
	}
	defer t.fillTimes(file.info.ModTime())

	sameStart := t.last.end > 0 && t.first.holds(file, size)
	switch {
	case sameStart && t.last.holds(file, size):
	case sameStart && t.previous.end > 0 && t.previous.holds(file, size):
		// Only the last line has been replaced. What it said, such as a turn's end, stays true.
		t.last, t.previous = t.previous, mark{}
	default:
		return false, t.look(file, size)
	}
	limit, lost := t.last.end+step, t.lostBranch()
	err = eachLine(file, t.last.end, func(l line) bool {
		t.take(l)
		return l.end < limit
	})
	if err == nil && !lost && t.lostBranch() {
		return false, t.look(file, size)
	}
	return t.last.end >= limit, err
}

// lostBranch reports whether a rewind has gone back to lines that may not have been read.
func (t *tail) lostBranch() bool {
	return t.partial && t.session.Rewound() && !study.enough(&t.session)
}

// begin makes a new reader.
func (t *tail) begin() error {
	t.session, t.first, t.previous, t.last = aca.Session{}, mark{}, mark{}, mark{}
	return contain(func() { t.reader = t.cli.Transcripts.NewReader(t.path) })
}

// look starts afresh from the file's first and last lines.
func (t *tail) look(file io.ReaderAt, size int64) error {
	t.problems.solved(t.path)
	for width := t.depth.least; ; width *= 4 {
		if err := t.begin(); err != nil {
			return err
		}
		err := eachLine(file, 0, func(l line) bool {
			t.take(l)
			return l.end < minHead || t.session.Cwd == "" && l.end < maxHead && !t.depth.enough(&t.session)
		})
		if err != nil {
			return err
		}
		// Reading from the byte before makes the first line one to drop, even where a line starts at the cut.
		head, headEnd, from := t.session, t.last.end, t.last.end
		if t.partial = size-width > headEnd; t.partial {
			from = size - width - 1
			t.session.ForgetTurns()
			t.session.Model, t.session.Title, t.session.Context.Used = "", "", unsaid
		}
		err = eachLine(file, from, func(l line) bool {
			if !t.partial || l.start > from {
				t.take(l)
			}
			return l.end < size
		})
		known := len(t.session.Turns) > 0 && (width >= t.depth.most || t.depth.enough(&t.session))
		if err != nil || !t.partial || known {
			if t.partial {
				t.recall(gap{file, headEnd, from + 1}, &head)
			}
			t.inherit()
			return err
		}
	}
}

// take gives one line to the reader. A bad one costs only itself.
func (t *tail) take(l line) {
	t.previous, t.last = t.last, markOf(l)
	if l.start == 0 {
		t.first = t.last
	}
	if l.text == nil {
		t.problems.warn(t.path, "skipped a transcript line over 64 MiB")
		return
	}
	text := bytes.TrimSpace(bytes.TrimPrefix(l.text, bom))
	if len(text) == 0 {
		return
	}
	var err error
	switch {
	case contain(func() { err = t.reader(text, &t.session) }) != nil, errors.Is(err, aca.ErrPanic):
		t.problems.warn(t.path, "skipped a transcript line on which the reader panicked")
	case err != nil:
		t.problems.warn(t.path, "skipped a transcript line that is not JSON")
	}
}

// fillTimes gives the file's time to whatever the reader left without one.
func (t *tail) fillTimes(modified time.Time) {
	t.untimed = t.session.LastActivity.IsZero()
	fillTimes(&t.session, modified)
}

func fillTimes(s *aca.Session, at time.Time) {
	fill := func(field *time.Time) {
		if field.IsZero() {
			*field = at
		}
	}
	fill(&s.StartedAt)
	fill(&s.LastActivity)
	for i := range s.Turns {
		fill(&s.Turns[i].StartedAt)
		if s.Turns[i].State.Ended() {
			fill(&s.Turns[i].EndedAt)
		}
	}
}
