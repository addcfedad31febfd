// Package display renders agents, questions and messages for a terminal or a pipe.
// Text from an agent passes through Text or Line, so that it cannot steer the terminal.
package display

import (
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/clipperhouse/displaywidth"
)

// Text makes s safe to print. Line feeds and tabs stay; other control characters, and
// the marks that reorder text, become visible signs.
func Text(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\n' || r == '\t':
			return r
		case r < ' ':
			return '␀' + r
		case unicode.IsControl(r), 0x202a <= r && r <= 0x202e, 0x2066 <= r && r <= 0x2069:
			return unicode.ReplacementChar
		}
		return r
	}, strings.ReplaceAll(s, "\r\n", "\n"))
}

// Line is Text on one line, with each run of white space as one space.
func Line(s string) string { return Text(strings.Join(strings.Fields(s), " ")) }

// Width returns the number of cells that s takes.
func Width(s string) int { return displaywidth.String(s) }

// Fit cuts s to at most width cells, and marks the cut.
func Fit(s string, width int) string { return displaywidth.TruncateString(s, width, "…") }

// Age returns the time from then to now in its largest unit, or "" for the zero time.
func Age(then, now time.Time) string {
	switch age := max(now.Sub(then), 0); {
	case then.IsZero():
		return ""
	case age < time.Minute:
		return fmt.Sprintf("%ds", age/time.Second)
	case age < time.Hour:
		return fmt.Sprintf("%dm", age/time.Minute)
	case age < 48*time.Hour:
		return fmt.Sprintf("%dh", age/time.Hour)
	default:
		return fmt.Sprintf("%dd", age/(24*time.Hour))
	}
}

// Path writes the user's home directory as ~.
func Path(path string) string {
	home := strings.TrimSuffix(os.Getenv("HOME"), "/")
	if rest, ok := strings.CutPrefix(path, home); ok && home != "" && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return path
}

// Count returns a number with its noun, as in "1 agent" and "2 agents".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
