package aca

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Resembles reports whether shown can be what a screen has made of text, or of its end if
// clipped. Where a CLI and a terminal disagree on a character's width, what follows it is
// overwritten, or cells keep what they held before. So each such character in the text excuses
// a few that are missing or stray. A text without any must be shown exactly, and so must the
// start of every text, where a person's draft would be.
func Resembles(shown, text string, clipped bool) bool {
	const perUnsure = 2
	excused := 0
	for _, r := range text {
		if hasUnsureWidth(r) {
			excused += perUnsure
		}
	}
	got, want := decomposed(shown), decomposed(text)
	if excused == 0 {
		return slices.Equal(got, want) || (clipped && len(got) > 0 && strings.HasSuffix(string(want), string(got)))
	}
	if len(got) > len(want) && strings.HasSuffix(string(got), string(want)) {
		return false
	}
	if clipped && len(got) > 0 && len(got) < len(want) {
		stray, _ := difference(got, want[max(0, len(want)-2*len(got)):])
		return stray <= min(excused, len(got)/3)
	}
	stray, missing := difference(got, want)
	excused = min(excused, max(len(want)/3, perUnsure))
	return stray <= excused && missing <= excused && opensAlike(got, want)
}

// hasUnsureWidth knows marks, joiners, emoji and other symbols, and the letters that join others.
func hasUnsureWidth(r rune) bool {
	return r > unicode.MaxLatin1 && (unicode.In(r, unicode.M, unicode.Cf, unicode.So, unicode.Sk, unicode.Lm, unicode.Co) ||
		!unicode.IsGraphic(r) || // newer than this build's tables
		r == 0x0e33 || r == 0x0eb3 || // the vowel AM of Thai and Lao
		r >= 0x1100 && r <= 0x11ff || r >= 0xa960 && r <= 0xa97f || r >= 0xd7b0 && r <= 0xd7ff) // Hangul jamo
}

// decomposed also undoes the other spellings that a CLI draws for a terminal's sake.
func decomposed(text string) []rune { return []rune(norm.NFKD.String(Squeeze(text))) }

// difference counts the characters that only got has, and those that only want has.
func difference(got, want []rune) (stray, missing int) {
	counts := map[rune]int{}
	for _, r := range want {
		counts[r]++
	}
	for _, r := range got {
		if counts[r]--; counts[r] < 0 {
			stray++
		}
	}
	return stray, len(want) - (len(got) - stray)
}

// opensAlike compares up to the first character of unsure width, before which nothing can have
// slipped. A symbol may itself be overwritten, so a text may also open with what follows one.
func opensAlike(got, want []rune) bool {
	first := slices.IndexFunc(want, hasUnsureWidth)
	switch {
	case first < 0:
		first = min(1, len(want))
	case first == 0:
		return len(got) == 0 || slices.Contains(want[:leadingUnsure(want)], got[0])
	}
	return len(got) >= first && slices.Equal(got[:first], want[:first])
}

// leadingUnsure counts the characters up to and with the first of sure width.
func leadingUnsure(text []rune) int {
	if sure := slices.IndexFunc(text, func(r rune) bool { return !hasUnsureWidth(r) }); sure >= 0 {
		return sure + 1
	}
	return len(text)
}
