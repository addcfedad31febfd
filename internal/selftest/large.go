package selftest

import (
	"fmt"
	"strings"
)

func largeChecks() []check {
	return []check{{name: "large message", run: largeMessage}, {name: "large answer", run: largeAnswer}}
}

// numbered repeats a phrase with characters of every length in UTF-8, so that some are split between two reads.
func numbered(count int, between string) string {
	phrases := make([]string, count)
	for i := range phrases {
		phrases[i] = fmt.Sprintf("part %d has é, 日本語 and 𠮷 in it", i+1)
	}
	return strings.Join(phrases, between)
}

func largeMessage(s *session) string {
	for _, text := range []string{numbered(30, " "), numbered(2500, "\n")} {
		s.checkReply(s.send(text))
	}
	return "a long line and 100 kB of lines arrived once and unchanged"
}

func largeAnswer(s *session) string { return s.answerInWords("ask for many words", numbered(80, " ")) }
