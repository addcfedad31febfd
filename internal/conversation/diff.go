package conversation

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"agentd/aca"
	"agentd/internal/system/regular"
	"agentd/rpc"
)

// maxDiff bounds the text of one question's diff, which must fit in a frame with much else.
const maxDiff = 1 << 20

func absolute(session *aca.Session, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(session.Cwd, path)
}

func apply(session *aca.Session, edits []aca.Edit) []rpc.FileDiff {
	var diffs []rpc.FileDiff
	size := 0
	for _, edit := range edits {
		path := absolute(session, edit.Path)
		i := slices.IndexFunc(diffs, func(diff rpc.FileDiff) bool { return diff.Path == path })
		if i < 0 {
			data, err := regular.Read(path, maxDiff)
			if !filepath.IsAbs(path) || err != nil && !errors.Is(err, fs.ErrNotExist) || !utf8.Valid(data) || slices.Contains(data, 0) {
				return nil
			}
			i, size = len(diffs), size+2*len(data)
			diffs = append(diffs, rpc.FileDiff{Path: path, Before: string(data), After: string(data)})
		}
		var after string
		var fits bool
		_ = contain(func() { after, fits = edit.Apply(diffs[i].After) })
		if size += len(after) - len(diffs[i].After); !fits || size > maxDiff {
			return nil
		}
		diffs[i].After = after
	}
	return diffs
}

// minStart is the least of a file's name that must stand before or after an ellipsis.
const minStart = 6

// names reports whether a text names a file: by a word that is its path or an end of it, perhaps
// wrapped over several rows or shortened with an ellipsis.
func names(text, path string) bool {
	words := strings.Fields(strings.NewReplacer("...", "…", "(", "( ").Replace(text))
	path = aca.Squeeze(path)
	for first := range words {
		// A row may break anywhere and a path may hold spaces, so words are joined.
		joined := ""
		for _, word := range words[first:] {
			if joined += aca.Squeeze(word); len(joined) > len(path)+minStart {
				break
			}
			if spells(joined, path) {
				return true
			}
		}
	}
	return false
}

// spells reports whether a word, less the punctuation around it, stands for a path.
func spells(word, path string) bool {
	word = strings.TrimLeft(strings.TrimRight(word, ".,:;?)]'\"`"), "([`'\"")
	start, end, shortened := strings.Cut(word, "…")
	for _, relative := range []string{"~/", "./"} {
		start = strings.TrimPrefix(start, relative)
	}
	for strings.HasPrefix(start, "../") {
		start = start[len("../"):]
	}
	if !strings.HasPrefix(start, "/") {
		start = "/" + start
	}
	if !shortened {
		return strings.HasSuffix(path, start)
	}
	name := filepath.Base(path)
	before, found := strings.CutSuffix(path, end)
	ofName := min(len(end), len(name))
	if inName := strings.LastIndexByte(start, '/') + 1; strings.HasPrefix(name, start[inName:]) {
		ofName += len(start) - inName
	}
	return found && strings.Contains(before, start) && ofName >= min(len(name), minStart)
}
