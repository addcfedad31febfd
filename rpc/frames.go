package rpc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync/atomic"
)

const (
	maxHeaderBytes = 4 << 10
	// maxSkippedBytes is the largest refused body that is read to its end to keep the stream in step.
	maxSkippedBytes = 64 << 20
	byteOrderMark   = "\xef\xbb\xbf"
)

// frameError is a fault in the framing. It is answered, and unless it is fatal reading goes on.
type frameError struct {
	answer *Error
	fatal  bool
}

func (e *frameError) Error() string { return e.answer.Message }

// frameReader cuts a stream into messages in bounded memory. The first byte picks the
// framing: one message a line after { or [, and otherwise Content-Length headers.
type frameReader struct {
	in      *bufio.Reader
	limit   int
	started bool
	// lines is also read by writers, which answer in the peer's framing.
	lines atomic.Bool
	// skipRest discards what is left of a refused frame. It waits until the refusal has gone out.
	skipRest func() error
}

func newFrameReader(r io.Reader, limit int) *frameReader {
	return &frameReader{in: bufio.NewReaderSize(r, maxHeaderBytes), limit: limit}
}

// next returns the next message, which the caller may keep.
func (r *frameReader) next() ([]byte, error) {
	if skip := r.skipRest; skip != nil {
		r.skipRest = nil
		if err := skip(); err != nil {
			return nil, err
		}
	}
	first, err := r.skipBlanks()
	if err != nil {
		return nil, err
	}
	if !r.started {
		r.started = true
		r.lines.Store(first == '{' || first == '[')
	}
	if r.lines.Load() {
		return r.line()
	}
	length, err := r.header()
	if err != nil {
		return nil, err
	}
	return r.body(length)
}

// skipBlanks returns the first byte of the next frame without consuming it.
func (r *frameReader) skipBlanks() (byte, error) {
	for {
		b, err := r.in.ReadByte()
		if err != nil {
			return 0, err
		}
		if strings.IndexByte(" \t\r\n"+byteOrderMark, b) < 0 {
			return b, r.in.UnreadByte()
		}
	}
}

func (r *frameReader) line() ([]byte, error) {
	var line []byte
	for {
		part, err := r.in.ReadSlice('\n')
		more := errors.Is(err, bufio.ErrBufferFull)
		if err != nil && !more && !errors.Is(err, io.EOF) {
			return nil, err
		}
		line = append(line, part...)
		if len(line) > r.limit+len("\r\n") || !more && len(bytes.TrimRight(line, "\r\n")) > r.limit {
			if more {
				r.skipRest = r.skipLine
			}
			return nil, &frameError{answer: frameTooLarge(r.limit)}
		}
		if !more {
			return bytes.TrimRight(line, "\r\n"), nil
		}
	}
}

func (r *frameReader) skipLine() error {
	for {
		if _, err := r.in.ReadSlice('\n'); !errors.Is(err, bufio.ErrBufferFull) {
			return err
		}
	}
}

// header reads up to the blank line and returns the Content-Length.
func (r *frameReader) header() (uint64, error) {
	var length uint64
	found := false
	for size := 0; ; {
		raw, err := r.in.ReadSlice('\n')
		if size += len(raw); size >= maxHeaderBytes {
			return 0, badHeader("the header is over the limit of 4 KiB")
		}
		if err != nil {
			return 0, err
		}
		line := strings.TrimSpace(string(raw))
		if line == "" && found {
			return length, nil
		}
		name, value, ok := strings.Cut(line, ":")
		if !ok {
			return 0, badHeader("the header has no Content-Length")
		}
		if strings.EqualFold(strings.TrimSpace(name), "Content-Length") {
			// Out of range gives the largest number, which is refused as too large.
			length, err = strconv.ParseUint(strings.TrimSpace(value), 10, 64)
			if errors.Is(err, strconv.ErrSyntax) {
				return 0, badHeader("Content-Length is not a number of bytes")
			}
			found = true
		}
	}
}

func (r *frameReader) body(length uint64) ([]byte, error) {
	if length > uint64(r.limit) {
		r.skipRest = func() error {
			_, err := r.in.Discard(int(length))
			return err
		}
		return nil, &frameError{answer: frameTooLarge(r.limit), fatal: length > maxSkippedBytes}
	}
	// Memory follows the bytes that arrive, not the length that is claimed.
	var body bytes.Buffer
	body.Grow(min(int(length), 256<<10) + bytes.MinRead)
	_, err := io.CopyN(&body, r.in, int64(length))
	return body.Bytes(), err
}

// wrap frames an outgoing message as the peer frames its own.
func (r *frameReader) wrap(message []byte) []byte {
	if r.lines.Load() {
		return append(message, '\n')
	}
	frame := make([]byte, 0, len(message)+32)
	return append(fmt.Appendf(frame, "Content-Length: %d\r\n\r\n", len(message)), message...)
}

func frameTooLarge(limit int) *Error {
	return Errorf(CodeInvalidRequest, "frameTooLarge", "the frame is over the limit of %d MiB; send less at a time", limit>>20)
}

func badHeader(cause string) *frameError {
	return &frameError{fatal: true, answer: Errorf(CodeParse, "badHeader",
		"%s; start each message with Content-Length: N and a blank line, or send one JSON object a line", cause)}
}
