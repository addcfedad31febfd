package claude

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/clipperhouse/uax29/v2/graphemes"

	"agentd/aca"
)

// A paste past either of the first two limits collapses to a label, and reaches the model in a
// wrapper. Typing in pieces gets slower with each, so past the last two that is the lesser evil.
const (
	pieceBytes    = 780
	pieceNewlines = 2
	piecedBytes   = 256 << 10
	piecedLines   = 5000
)

var (
	pasteLabel = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pasteLabelPattern) })
	// imageName matches where Claude Code would stop to look for an image, and insert the paste late.
	imageName = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)\.(png|jpe?g|gif|webp)['"]?[ \t]*($| /)`)
	})
)

func compose(text string, command bool) ([]string, error) {
	text = closed(text)
	start := strings.TrimLeftFunc(text, unseen)
	word, _, _ := strings.Cut(strings.Join(strings.Fields(start[:min(len(start), pieceBytes)]), " "), " ")
	switch {
	case start == "":
		return nil, errors.New("the text has nothing that Claude Code would show")
	case command:
		text = start
	case word[0] == '/' && !strings.Contains(word[1:], "/"):
		return nil, errors.New("a leading /word is always a command to Claude Code: put a word before it, or send it with --command")
	case slices.Contains([]string{"exit", "quit", ":q", ":q!", ":wq", ":wq!"}, strings.ToLower(aca.Squeeze(start))):
		return nil, errors.New("this word alone makes Claude Code exit: add another, or send it with --command")
	case word[0] == '!':
		text = " " + start // keeps the box out of shell mode
	}
	if len(text) <= piecedBytes && strings.Count(text, "\n") <= piecedLines {
		return pieces(text), nil
	}
	if imageName().MatchString(text) {
		return nil, errors.New("a text this long cannot have a line that ends in an image's name, which Claude Code would move: send it in parts")
	}
	return []string{text}, nil
}

// closed drops the invisible characters for which Claude Code would hold the text back, and
// ends it with a space, after which Enter neither completes a word nor adds a line.
func closed(text string) string {
	return strings.TrimRightFunc(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Bidi_Control, r) || strings.ContainsRune("\u00ad\u200b\u2060\ufeff", r) {
			return -1
		}
		return r
	}, text), unicode.IsSpace) + " "
}

func unseen(r rune) bool {
	return unicode.IsSpace(r) || unicode.In(r, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// pieces cuts text into pastes that Claude Code inserts at once and as they are.
func pieces(text string) []string {
	var all []string
	start, size, newlines := 0, 0, 0
	for cluster := graphemes.FromString(text); cluster.Next(); {
		value := cluster.Value()
		width := len(value)
		if value == "\t" {
			width = 4 // it becomes spaces
		}
		if size > 0 && (size+width > pieceBytes || value == "\n" && newlines == pieceNewlines || endsInTrap(text[start:cluster.End()])) {
			all, start, size, newlines = append(all, text[start:cluster.Start()]), cluster.Start(), 0, 0
		}
		size += width
		if value == "\n" {
			newlines++
		}
	}
	return append(all, text[start:])
}

// endsInTrap reports whether a paste must not end like this: in an image's name, or in what
// Claude Code takes for the rest of a focus report and drops.
func endsInTrap(piece string) bool {
	hasSuffix := func(suffix string) bool { return strings.EqualFold(piece[max(0, len(piece)-len(suffix)):], suffix) }
	return slices.ContainsFunc([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", "[I", "[O"}, hasSuffix)
}

const (
	ctrlK = "\x0b"
	// A much longer burst of keys would be taken for a paste.
	longestBurst = 30
)

// clearDraft removes a row, or a line's end, with each key. Ctrl+K takes the character on which
// Vim's cursor rests. Ctrl+C would interrupt a turn.
func clearDraft(reading aca.Reading) string {
	if reading.Mode == aca.ModeShell && reading.Text == "!" {
		return aca.Backspace
	}
	return strings.Repeat(aca.CtrlU, longestBurst) + ctrlK
}
