package review

import (
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"agentd/rpc"
	"agentd/store"
)

// contextLines is how far an anchor reaches on each side.
const contextLines = 8

// readLines returns a text file's lines. It follows no link out of root.
func readLines(root, path string) ([]string, error) {
	data, err := readFile(root, path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, rpc.Errorf(rpc.CodeNotFound, "noFile", "there is no file %.200q in %s", path, root)
	case err != nil:
		return nil, rpc.Errorf(rpc.CodeInvalidParams, "notText", "%.200q cannot be read: %v", path, err)
	case len(data) > rpc.MaxContentBytes:
		return nil, rpc.Errorf(rpc.CodeInvalidParams, "notText", "%.200q is over the limit of %d MiB", path, rpc.MaxContentBytes>>20)
	case slices.Contains(data, 0):
		return nil, rpc.Errorf(rpc.CodeInvalidParams, "notText", "%.200q is a binary file, which has no lines to comment on", path)
	}
	return strings.Split(strings.TrimSuffix(normalized(string(data)), "\n"), "\n"), nil
}

func readFile(root, path string) ([]byte, error) {
	dir, err := os.OpenRoot(root)
	if err != nil {
		return nil, err
	}
	defer func() { _ = dir.Close() }()
	// Without the flag, opening a named pipe would wait for a writer.
	file, err := dir.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	return io.ReadAll(io.LimitReader(file, rpc.MaxContentBytes+1))
}

// normalized makes a text read the same from a file, an editor and the store.
func normalized(text string) string {
	return strings.ReplaceAll(strings.TrimPrefix(strings.ToValidUTF8(text, "\ufffd"), "\ufeff"), "\r\n", "\n")
}

// placesOf returns each index of lines at which code starts.
func placesOf(lines, code []string) (places []int) {
	for at := 0; at+len(code) <= len(lines); at++ {
		if slices.Equal(lines[at:at+len(code)], code) {
			places = append(places, at)
		}
	}
	return places
}

// checksum stands for a line. The edges of the file count as lines too.
func checksum(lines []string, at int) uint32 {
	if at < 0 || at >= len(lines) {
		return 1
	}
	return crc32.ChecksumIEEE([]byte(lines[at]))
}

func anchorAt(lines, code []string, at int) (anchor store.Anchor) {
	for i := range contextLines {
		anchor.Above = append(anchor.Above, checksum(lines, at-1-i))
		anchor.Below = append(anchor.Below, checksum(lines, at+len(code)+i))
	}
	places := placesOf(lines, code)
	anchor.Twins, anchor.Rank = len(places)-1, slices.Index(places, at)
	for _, twin := range places {
		if twin != at {
			anchor.Rival = max(anchor.Rival, likeness(anchor, lines, twin, len(code)))
		}
	}
	return anchor
}

// likeness counts the lines around a place that match an anchor's, up to the first on each side that does not.
func likeness(anchor store.Anchor, lines []string, at, length int) int {
	above, below := 0, 0
	for above < len(anchor.Above) && anchor.Above[above] == checksum(lines, at-1-above) {
		above++
	}
	for below < len(anchor.Below) && anchor.Below[below] == checksum(lines, at+length+below) {
		below++
	}
	return above + below
}

// locate finds a comment's lines. It finds none rather than take a twin, such as another "return err", for them.
func locate(lines []string, c store.Comment) (at int, found bool) {
	code := strings.Split(c.Code, "\n")
	places, best := placesOf(lines, code), -1
	distance := func(place int) int { return max(place+1-c.Line, c.Line-1-place) }
	for _, place := range places {
		if like := likeness(c.Anchor, lines, place, len(code)); like > best || (like == best && distance(place) < distance(at)) {
			at, best = place, like
		}
	}
	switch {
	case c.Anchor.Twins == 0 || best > c.Anchor.Rival:
		return at, len(places) > 0
	case len(places) == c.Anchor.Twins+1:
		// The surroundings do not tell, but the lines are there as often as they were.
		return places[c.Anchor.Rank], true
	}
	return 0, false
}
