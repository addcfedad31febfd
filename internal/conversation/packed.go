package conversation

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"strings"

	"github.com/klauspost/compress/zstd"
)

const (
	packedSuffix = ".zst"
	// Of a packed file, only this much of the start and at least this much of the end is kept.
	packedHead, packedTail = 1 << 20, 16 << 20
	wholeFile              = math.MaxInt64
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
	file, info, err := openRegular(path)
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
