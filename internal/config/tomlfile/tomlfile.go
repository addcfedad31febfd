// Package tomlfile reads a TOML file strictly, and names the line of every mistake in it.
package tomlfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// MaxBytes is the largest file that is read.
const MaxBytes = 1 << 20

// Error is a mistake in a file. Line is 0 when it concerns the whole file.
type Error struct {
	Path  string
	Line  int
	Cause string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %s", e.Path, e.Cause)
	}
	return fmt.Sprintf("%s:%d: %s", e.Path, e.Line, e.Cause)
}

// Key is the way to a value, such as {"hosts", "lab", "ssh"}. Arrays count from "0".
type Key []string

// File is a file that has been decoded. It collects the mistakes that its reader finds.
type File struct {
	path     string
	text     []byte
	lines    map[string]int
	mistakes []*Error
}

// Read decodes the file at path into v, as Decode does.
func Read(path string, v any) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	text, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, err
	}
	return Decode(path, text, v)
}

// Decode decodes text, which came from path, into the struct that v points to. Fields are
// named by their toml tags, in any letter case, and keep their values if the text has none.
// Bad syntax, unknown keys and wrong types are errors. CRLF and a BOM change nothing.
func Decode(path string, text []byte, v any) (*File, error) {
	if len(text) > MaxBytes {
		return nil, &Error{Path: path, Cause: "the file is over the limit of 1 MiB"}
	}
	text = bytes.ReplaceAll(bytes.TrimPrefix(text, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	var tree map[string]any
	if err := toml.Unmarshal(text, &tree); err != nil {
		mistake := &Error{Path: path, Cause: strings.TrimPrefix(err.Error(), "toml: ")}
		if located, ok := errors.AsType[*toml.DecodeError](err); ok {
			mistake.Line, _ = located.Position()
			mistake.Cause += lookalikeHint(text, mistake.Line)
		}
		if strings.Contains(mistake.Cause, "escape") {
			mistake.Cause += "; put text with backslashes in 'single quotes'"
		}
		return nil, mistake
	}
	f := &File{path: path, text: text}
	f.bind(nil, tree, reflect.ValueOf(v).Elem())
	if err := f.Err(); err != nil {
		return nil, err
	}
	return f, nil
}

// lookalikeHint names a character on a line that the eye takes for syntax, as pasted text has them.
func lookalikeHint(text []byte, line int) string {
	lines := bytes.Split(text, []byte("\n"))
	switch bad := lines[min(max(line, 1), len(lines))-1]; {
	case bytes.ContainsRune(bad, '\u00a0'):
		return "; the line has a no-break space, where TOML needs a plain one"
	case bytes.ContainsAny(bad, "“”‘’"):
		return "; the line has curly quotes, where TOML needs straight ones"
	}
	return ""
}
