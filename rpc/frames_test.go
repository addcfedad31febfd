package rpc

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

const testLimit = 10

// readAll returns each frame, or the reason for which it was refused.
func readAll(r io.Reader) (seen []string) {
	frames := newFrameReader(r, testLimit)
	for {
		frame, err := frames.next()
		if err == nil {
			seen = append(seen, string(frame))
			continue
		}
		bad, ok := errors.AsType[*frameError](err)
		if !ok {
			return seen
		}
		if bad.fatal {
			return append(seen, "fatal "+bad.answer.Reason)
		}
		seen = append(seen, bad.answer.Reason)
	}
}

var frameCases = []struct {
	name, input string
	want        []string
}{
	{"headers", "Content-Length: 2\r\n\r\n{}Content-Length: 3\r\n\r\n[1]", []string{"{}", "[1]"}},
	{"other headers, any case, bare line feeds", "Content-Type: x\ncontent-length:2\n\n{}\n", []string{"{}"}},
	{"lines", "{1}\n\n \r\n{2}\r\n{3}", []string{"{1}", "{2}", "{3}"}},
	{"a BOM and blanks come first", "\ufeff\r\n[1]\n", []string{"[1]"}},
	{"a body at the limit", "Content-Length: 10\r\n\r\n0123456789", []string{"0123456789"}},
	{"a body over it is skipped", "Content-Length: 11\r\n\r\n0123456789aContent-Length: 2\r\n\r\n{}", []string{"frameTooLarge", "{}"}},
	{"a line at the limit", "{12345678}\r\n", []string{"{12345678}"}},
	{"a line over it is skipped", "{123456789}\n{" + strings.Repeat("x", 9000) + "\n{}\n", []string{"frameTooLarge", "frameTooLarge", "{}"}},
	{"a huge length", "Content-Length: 999999999999999999999999\r\n\r\n", []string{"fatal frameTooLarge"}},
	{"a negative length", "Content-Length: -1\r\n\r\n", []string{"fatal badHeader"}},
	{"no length", "Content-Type: x\r\n\r\n{}", []string{"fatal badHeader"}},
	{"not a header", "hello\n", []string{"fatal badHeader"}},
	{"an endless header", strings.Repeat("x", 9000), []string{"fatal badHeader"}},
	{"endless headers", strings.Repeat("a: b\r\n", 9000), []string{"fatal badHeader"}},
	{"half a body", "Content-Length: 5\r\n\r\n{}", nil},
}

func TestFrames(t *testing.T) {
	for _, c := range frameCases {
		if got := readAll(strings.NewReader(c.input)); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func FuzzFrameReader(f *testing.F) {
	for _, c := range frameCases {
		if len(c.input) < 100 {
			f.Add([]byte(c.input))
		}
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		whole := readAll(bytes.NewReader(input))
		if cut := readAll(iotest.OneByteReader(bytes.NewReader(input))); !slices.Equal(whole, cut) {
			t.Fatalf("read whole: %q; a byte at a time: %q", whole, cut)
		}
		for _, frame := range whole {
			refusal := slices.Contains([]string{"frameTooLarge", "fatal frameTooLarge", "fatal badHeader"}, frame)
			if !refusal && (len(frame) > testLimit || !bytes.Contains(input, []byte(frame))) {
				t.Fatalf("frame %q is too long, or not in the input", frame)
			}
		}
	})
}
