package landing

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Quote writes a path so that it stands on one line, and as text.
func Quote(path string) string {
	if utf8.ValidString(path) && !strings.ContainsFunc(path, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return path
	}
	return strconv.Quote(path)
}

// List writes paths on a line each, up to a limit.
func List(paths []string, limit int) string {
	var lines []string
	for _, path := range paths[:min(len(paths), limit)] {
		lines = append(lines, "  "+Quote(path))
	}
	if len(paths) > limit {
		lines = append(lines, fmt.Sprintf("  and %d more, which git status shows", len(paths)-limit))
	}
	return strings.Join(lines, "\n")
}
