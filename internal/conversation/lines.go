package conversation

import (
	"bytes"
	"errors"
	"io"
	"sync"
)

const (
	// maxLine is the longest line that is read.
	maxLine = 64 << 20
	// bufferSize holds all but the rarest lines.
	bufferSize = 256 << 10
	// readAhead is the least that one read asks for.
	readAhead = 16 << 10
)

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// line is one complete line with its line end.
type line struct {
	start, end int64
	// text is nil for a line over maxLine.
	text []byte
}

// eachLine calls use with the complete lines from an offset on, until it returns false.
// A line's text is valid only during the call.
func eachLine(file io.ReaderAt, start int64, use func(line) bool) error {
	buffer := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buffer)
	// held is the start of the next line, for as long as that fits in the buffer.
	held, position := 0, start
	for {
		if held == bufferSize {
			held = 0
		}
		n, err := file.ReadAt(buffer[held:min(2*held+readAhead, bufferSize)], position)
		position += int64(n)
		rest := buffer[:held+n]
		for length := bytes.IndexByte(rest, '\n') + 1; length > 0; length = bytes.IndexByte(rest, '\n') + 1 {
			next := line{start, position - int64(len(rest)-length), rest[:length]}
			if err := next.complete(file); err != nil {
				return err
			}
			if !use(next) {
				return nil
			}
			start, rest = next.end, rest[length:]
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		held = copy(buffer[:], rest)
	}
}

// complete reads a line again if its start did not fit in the buffer.
func (l *line) complete(file io.ReaderAt) (err error) {
	switch length := l.end - l.start; {
	case length > maxLine:
		l.text = nil
	case length > int64(len(l.text)):
		l.text = make([]byte, length)
		_, err = file.ReadAt(l.text, l.start)
	}
	return err
}
