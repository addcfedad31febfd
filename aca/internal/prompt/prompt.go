// Package prompt knows the ways in which CLIs commonly treat a message's text.
package prompt

import (
	"strings"
	"unicode"
)

// IsCommand reports whether text starts like a slash command, and not like a path.
func IsCommand(text string) bool {
	name, slash := strings.CutPrefix(strings.TrimSpace(text), "/")
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name = name[:end]
	}
	return slash && !strings.Contains(name, "/")
}

// Close adds a space where Enter would otherwise not submit the text: after a backslash
// it starts a new line, and after an @word it picks a file.
func Close(text string) string {
	lastWord := text[strings.LastIndexAny(text, " \t\n")+1:]
	if strings.HasSuffix(lastWord, `\`) || strings.HasPrefix(lastWord, "@") {
		return text + " "
	}
	return text
}

// Unwrap returns what lies inside the outermost <tag> of a transcript's entry.
func Unwrap(text, tag string) (inside string, ok bool) {
	_, inside, ok = strings.Cut(text, "<"+tag+">")
	if end := strings.LastIndex(inside, "</"+tag+">"); end >= 0 {
		inside = inside[:end]
	}
	return strings.TrimSpace(inside), ok
}
