// Package entry holds what the readers of transcripts share.
package entry

import (
	"bytes"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
)

// errNotJSON leaves the decoder's words out, because they quote the line and warnings are logged.
var errNotJSON = errors.New("the line is not JSON")

// Decode reads one entry as leniently as JavaScript writes it. JSON of another shape, as a
// newer release may write, is no error: fits is then false.
func Decode(line []byte, into any) (fits bool, err error) {
	line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
	lenient := json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	if json.Unmarshal(line, into, lenient) == nil {
		return true, nil
	}
	if len(line) == 0 || jsontext.Value(line).IsValid(lenient) {
		return false, nil
	}
	return false, errNotJSON
}

// Time reads an RFC 3339 time. A bad one is the zero time.
func Time(text string) time.Time {
	at, _ := time.Parse(time.RFC3339Nano, text)
	return at
}

// Content is a message's content, which a file gives as one string or as a list of parts.
type Content[Part any] struct {
	Text  string
	Parts []Part
}

// UnmarshalJSONFrom reads either form.
func (c *Content[Part]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() == '"' {
		return json.UnmarshalDecode(decoder, &c.Text)
	}
	return json.UnmarshalDecode(decoder, &c.Parts)
}

// Path resolves a path from a CLI's arguments or environment. One from an unknown home is empty.
func Path(path, home, cwd string) string {
	if rest, ok := strings.CutPrefix(path, "~"); ok && (rest == "" || rest[0] == '/') {
		if home == "" {
			return ""
		}
		return filepath.Join(home, rest)
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(cwd, path)
}

// Write is the edit that gives a file this text.
func Write(path, text string) []aca.Edit {
	return edit(path, func(string) (string, bool) { return text, true })
}

// Replacement swaps one text for another. Unless All is set, Old must be there exactly once.
// An empty Old creates the file.
type Replacement struct {
	Old, New string
	All      bool
}

// Replace is the edit that makes the replacements in turn, and keeps the file's line ends.
func Replace(path string, replacements ...Replacement) []aca.Edit {
	return edit(path, func(text string) (string, bool) {
		for _, r := range replacements {
			if strings.Contains(text, "\r\n") && !strings.Contains(r.Old+r.New, "\r") {
				r.Old, r.New = strings.ReplaceAll(r.Old, "\n", "\r\n"), strings.ReplaceAll(r.New, "\n", "\r\n")
			}
			if found := strings.Count(text, r.Old); found != 1 && (found == 0 || !r.All || r.Old == "") {
				return "", false
			}
			text = strings.ReplaceAll(text, r.Old, r.New)
		}
		return text, true
	})
}

func edit(path string, apply func(string) (string, bool)) []aca.Edit {
	if path == "" {
		return nil
	}
	return []aca.Edit{{Path: path, Apply: apply}}
}
