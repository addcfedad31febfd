package tomlfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

const maxReported = 10

// Reject notes a mistake at the line of key or, if the file lacks key, of its table.
func (f *File) Reject(key Key, format string, args ...any) {
	if f.lines == nil {
		f.lines = locateKeys(f.text)
	}
	for len(key) > 0 && f.lines[key.id()] == 0 {
		key = key[:len(key)-1]
	}
	f.mistakes = append(f.mistakes, &Error{Path: f.path, Line: f.lines[key.id()], Cause: fmt.Sprintf(format, args...)})
}

// Err returns the first few mistakes in the order of their lines, or nil.
func (f *File) Err() error {
	slices.SortFunc(f.mistakes, func(a, b *Error) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Cause, b.Cause))
	})
	var all []error
	for _, mistake := range f.mistakes[:min(len(f.mistakes), maxReported)] {
		all = append(all, mistake)
	}
	return errors.Join(all...)
}

// With returns a longer key.
func (k Key) With(parts ...string) Key { return slices.Concat(k, parts) }

func (k Key) id() string { return strings.ToLower(strings.Join(k, "\x00")) }

// locator finds the line on which each key first appears.
type locator struct {
	newlines []int
	lines    map[string]int
	// tables counts the [[tables]] of each name so far.
	tables map[string]int
}

func locateKeys(text []byte) map[string]int {
	l := locator{lines: map[string]int{}, tables: map[string]int{}}
	for offset, b := range text {
		if b == '\n' {
			l.newlines = append(l.newlines, offset)
		}
	}
	var parser unstable.Parser
	var table Key
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			l.value(l.key(table, node), node.Value())
		} else {
			table = l.key(nil, node)
		}
	}
	return l.lines
}

// key notes each part of node's dotted key, and returns the whole.
func (l *locator) key(key Key, node *unstable.Node) Key {
	for parts := node.Key(); parts.Next(); {
		key = key.With(string(parts.Node().Data))
		l.note(key, parts.Node())
		if node.Kind == unstable.ArrayTable && parts.IsLast() {
			l.tables[key.id()]++
		}
		if count := l.tables[key.id()]; count > 0 {
			key = key.With(strconv.Itoa(count - 1))
			l.note(key, parts.Node())
		}
	}
	return key
}

func (l *locator) value(key Key, node *unstable.Node) {
	for index, children := 0, node.Children(); children.Next(); index++ {
		if child := children.Node(); child.Kind == unstable.KeyValue {
			l.value(l.key(key, child), child.Value())
		} else {
			element := key.With(strconv.Itoa(index))
			l.note(element, child)
			l.value(element, child)
		}
	}
}

func (l *locator) note(key Key, node *unstable.Node) {
	if node.Raw.Length > 0 && l.lines[key.id()] == 0 {
		l.lines[key.id()] = sort.SearchInts(l.newlines, int(node.Raw.Offset)) + 1
	}
}
