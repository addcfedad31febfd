package conversation

import (
	"bytes"
	"cmp"
	"io"
	"math"

	"agentd/aca"
)

// searchBlock is how much of a gap is searched at a time. It leaves room in a buffer for a mark that lies across its end.
const searchBlock = bufferSize / 2

// maxBases bounds a chain of files that go on from one another, which may be a circle.
const maxBases = 256

// gap is the part of a file that a first look has skipped.
type gap struct {
	file       io.ReaderAt
	start, end int64
}

// recall finds what the lines after a gap do not say, as after a very long turn. The latest
// word on it is in the gap, or else in head, which is what the lines before the gap said.
func (t *tail) recall(g gap, head *aca.Session) {
	s, marks := &t.session, t.cli.Transcripts.Marks
	if s.Model == "" {
		found := t.lastSaid(g, marks.Model, func(s *aca.Session) bool { return s.Model != "" })
		s.Model, s.Context.Limit = cmp.Or(found.Model, head.Model), cmp.Or(s.Context.Limit, found.Context.Limit)
		if s.Cwd == "" {
			s.Cwd = found.Cwd
		}
	}
	if s.Context.Used == unsaid {
		found := t.lastSaid(g, marks.Context, func(s *aca.Session) bool { return s.Context.Used != 0 })
		s.Context.Used, s.Context.Limit = found.Context.Used, cmp.Or(found.Context.Limit, s.Context.Limit)
	}
	if s.Title == "" {
		// Many sessions have no title, so this search has a bound.
		g.start = max(g.start, g.end-t.titleReach)
		s.Title = cmp.Or(t.lastSaid(g, marks.Title, func(s *aca.Session) bool { return s.Title != "" }).Title, head.Title)
	}
}

// unsaid stands for a count that no line has given. Zero is what a compaction gives.
const unsaid = math.MinInt

// lastSaid reads the lines of a gap that hold a mark, a block at a time from its end, until they say enough.
func (t *tail) lastSaid(g gap, mark string, enough func(*aca.Session) bool) aca.Session {
	if mark == "" {
		return aca.Session{}
	}
	block := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(block)
	for end := g.end; end > g.start; end -= searchBlock {
		start := max(g.start, end-searchBlock)
		n, _ := g.file.ReadAt(block[:end-start+int64(len(mark))], start) // a short read only finds less
		first := bytes.Index(block[:n], []byte(mark))
		if first < 0 {
			continue
		}
		scratch := t.sibling(t.path)
		if scratch.begin() != nil {
			break
		}
		_ = eachLine(g.file, g.lineStart(start+int64(first)), func(l line) bool {
			if bytes.Contains(l.text, []byte(mark)) {
				scratch.take(l)
			}
			return l.end < end
		})
		if enough(&scratch.session) {
			return scratch.session
		}
	}
	return aca.Session{}
}

// lineStart returns where the line that holds an offset begins.
func (g gap) lineStart(offset int64) int64 {
	block := make([]byte, readAhead)
	for offset > 0 {
		start := max(0, offset-readAhead)
		n, _ := g.file.ReadAt(block[:offset-start], start)
		if i := bytes.LastIndexByte(block[:n], '\n'); i >= 0 {
			return start + int64(i) + 1
		}
		offset = start
	}
	return 0
}

// inherit gives a session that has no turn of its own those of the file that it goes on from.
func (t *tail) inherit() {
	s := &t.session
	if s.Base == nil || len(s.Turns) > 0 || s.Sidechain || t.bases == maxBases {
		return
	}
	base := t.sibling(s.Base.Find())
	base.depth, base.bases = study, t.bases+1
	text, err := openSource(base.path, s.Base.End)
	if err != nil {
		s.Rewind(nil, s.StartedAt)
		return
	}
	defer func() { _ = text.Close() }()
	_ = base.look(text, text.size) // what was read before an error still holds
	old := &base.session
	s.Turns, s.Model, s.Context = old.Turns, cmp.Or(s.Model, old.Model), old.Context
	s.Rewind(old.Branch(), s.StartedAt)
}

// sibling returns a new tail of the same CLI.
func (t *tail) sibling(path string) *tail {
	return &tail{path: path, cli: t.cli, problems: t.problems}
}
