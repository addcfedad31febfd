package conversation

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"

	"agentd/internal/system/regular"
)

const (
	packedSuffix = ".zst"
	// Of a packed file, only this much of the start and at least this much of the end is kept.
	packedHead, packedTail = 1 << 20, 16 << 20
	wholeFile              = math.MaxInt64
	// unpackingKeeps is more than all but the rarest lines.
	unpackingKeeps = 4 << 20
)

// source is the text of a transcript.
type source struct {
	io.ReaderAt
	io.Closer
	info fs.FileInfo
	size int64
}

// openSource opens the first limit bytes of a transcript's text.
func openSource(path string, limit int64) (source, error) {
	file, info, err := regular.Open(path)
	if err != nil {
		return source{}, err
	}
	if !strings.HasSuffix(path, packedSuffix) {
		return source{io.NewSectionReader(file, 0, limit), file, info, min(info.Size(), limit)}, nil
	}
	text, err := unpack(file, limit)
	if err != nil {
		return source{}, errors.Join(err, file.Close())
	}
	return source{text, file, info, text.size}, nil
}

// unpacked holds the two ends of a packed file's text, since zstd cannot seek and the whole
// may be huge. What lies between them reads as one blank line.
type unpacked struct {
	head, tail []byte
	size       int64
}

func unpack(file io.Reader, limit int64) (*unpacked, error) {
	decoder, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	text := new(unpacked)
	_, err = io.Copy(text, io.LimitReader(decoder, limit))
	return text, err
}

func (u *unpacked) Write(data []byte) (int, error) {
	inHead := min(len(data), packedHead-len(u.head))
	u.head = append(u.head, data[:inHead]...)
	if len(u.tail) >= 2*packedTail {
		u.tail = append(u.tail[:0], u.tail[len(u.tail)-packedTail:]...)
	}
	u.tail = append(u.tail, data[inHead:]...)
	u.size += int64(len(data))
	return len(data), nil
}

func (u *unpacked) ReadAt(into []byte, offset int64) (n int, err error) {
	tailStart := u.size - int64(len(u.tail))
	for n < len(into) {
		switch at := offset + int64(n); {
		case at >= u.size:
			return n, io.EOF
		case at >= tailStart:
			n += copy(into[n:], u.tail[at-tailStart:])
		case at < int64(len(u.head)):
			n += copy(into[n:], u.head[at:])
		default:
			into[n] = ' '
			n++
		}
	}
	return n, nil
}

// openWhole opens all of a transcript's text, for reading it in order. A packed file's size is not known.
func openWhole(path string) (source, error) {
	if !strings.HasSuffix(path, packedSuffix) {
		return openSource(path, wholeFile)
	}
	file, info, err := regular.Open(path)
	if err != nil {
		return source{}, err
	}
	decoder, err := zstd.NewReader(file, zstd.WithDecoderConcurrency(1))
	if err != nil {
		return source{}, errors.Join(err, file.Close())
	}
	text := &unpacking{file: file, decoder: decoder}
	return source{text, text, info, wholeFile}, nil
}

// unpacking reads a packed file as it goes. It keeps the latest text, so that a long line can be read
// again. To go further back it has to start over.
type unpacking struct {
	file    *os.File
	decoder *zstd.Decoder
	// recent is the text that ends at position.
	recent   bytes.Buffer
	position int64
}

func (u *unpacking) ReadAt(into []byte, offset int64) (int, error) {
	if offset < u.position-int64(u.recent.Len()) {
		u.recent.Reset()
		u.position = 0
		if err := u.decoder.Reset(io.NewSectionReader(u.file, 0, wholeFile)); err != nil {
			return 0, err
		}
	}
	var err error
	for end := offset + int64(len(into)); u.position < end && err == nil; {
		u.recent.Next(max(u.recent.Len()-max(unpackingKeeps, len(into)), 0))
		var n int64
		n, err = io.CopyN(&u.recent, u.decoder, min(end-u.position, bufferSize))
		u.position += n
	}
	if offset >= u.position {
		return 0, err
	}
	return copy(into, u.recent.Bytes()[int64(u.recent.Len())-(u.position-offset):]), err
}

func (u *unpacking) Close() error {
	u.decoder.Close()
	return u.file.Close()
}
