package search

import (
	"bytes"
	"hash/maphash"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Text is cut into units: words, and single characters that are part of no word. Those are signs,
// and the letters of scripts that have no spaces. The index has each unit, and each pair of units that
// touch. That narrows a search for "C++" or "世界" to a few passages, which are then read to be sure.

// maxUnit is how many bytes of a word the index keeps.
const maxUnit = 32

// fold returns a text without case, accents, and differences of white space.
func fold(text string) string {
	folded := make([]byte, 0, len(text))
	for _, r := range text {
		// Most of any text is small letters and spaces.
		if 'a' <= r && r <= 'z' || r == ' ' {
			folded = append(folded, byte(r))
		} else if r = foldRune(r); r >= 0 {
			folded = utf8.AppendRune(folded, r)
		}
	}
	return string(folded)
}

// foldRune returns -1 for a character that makes no difference.
func foldRune(r rune) rune {
	switch {
	case 'A' <= r && r <= 'Z':
		return r + 'a' - 'A'
	case ' ' <= r && r <= '~':
		return r
	case r < 0xa0 || unicode.IsSpace(r):
		return ' '
	case 0x300 <= r && r <= 0x36f, unicode.In(r, unicode.Variation_Selector, unicode.Cf):
		return -1
	case '！' <= r && r <= '～':
		return foldRune(r - '！' + '!')
	case r == '’':
		return '\''
	case r < 0x500, 0x1e00 <= r && r < 0x2000:
		if parts := norm.NFD.PropertiesString(string(r)).Decomposition(); len(parts) > 0 {
			r, _ = utf8.DecodeRune(parts)
		}
	}
	return unicode.ToLower(unicode.ToUpper(r))
}

// inWord reports whether a folded character joins its neighbours in a word.
func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || '0' <= r && r <= '9'
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unspaced(r)
}

// unspaced is true for Thai, Lao, Burmese, Khmer, Chinese and Japanese, and for Korean, whose words take endings.
func unspaced(r rune) bool {
	return 0xe00 <= r && r < 0xf00 || 0x1000 <= r && r < 0x10a0 || 0x1780 <= r && r < 0x1800 ||
		0x2e80 <= r && r < 0xa000 || 0xac00 <= r && r < 0xd800 || 0xf900 <= r && r < 0xfb00 ||
		0xff66 <= r && r < 0xffe0 || 0x20000 <= r && r < 0x40000
}

// eachTerm calls use with the units and pairs of a folded text, and the offset at which each ends.
func eachTerm(text string, use func(first, second string, end int)) {
	previous := ""
	for start := 0; start < len(text); {
		if text[start] == ' ' {
			previous, start = "", start+1
			continue
		}
		end := unitEnd(text, start)
		unit := cut(text[start:end], maxUnit)
		use(unit, "", end)
		// The sign that ends a clause would only make the index larger.
		endsClause := (end == len(text) || text[end] == ' ') && strings.IndexByte(".,;:!?)", unit[0]) >= 0
		if previous != "" && !endsClause {
			use(previous, unit, end)
		}
		previous, start = unit, end
	}
}

func unitEnd(text string, start int) int {
	for i, r := range text[start:] {
		if !inWord(r) {
			if i == 0 {
				_, i = utf8.DecodeRuneInString(text[start:])
			}
			return start + i
		}
	}
	return len(text)
}

// cut returns at most so many bytes of a text, and no part of a character.
func cut(text string, most int) string {
	if len(text) <= most {
		return text
	}
	for most > 0 && !utf8.RuneStart(text[most]) {
		most--
	}
	return text[:most]
}

// appendUnit spells a unit for FTS5, to which ASCII's signs are syntax or separators, and all
// beyond ASCII is a letter.
func appendUnit(terms []byte, unit string) []byte {
	if len(unit) == 1 && !inWord(rune(unit[0])) {
		return utf8.AppendRune(terms, 0x100+rune(unit[0]))
	}
	return append(terms, unit...)
}

var seed = maphash.MakeSeed()

// termsOf returns what the index keeps of a text.
func termsOf(text string) string {
	terms := make([]byte, 0, len(text)+len(text)/2)
	// FTS5 works on one core, so it is spared most repeats. Of terms with the same hash, the latest is remembered.
	var recent [1 << 10]struct{ start, end int32 }
	eachTerm(fold(text), func(first, second string, _ int) {
		start := len(terms)
		terms = appendUnit(appendUnit(terms, first), second)
		earlier := &recent[maphash.Bytes(seed, terms[start:])%uint64(len(recent))]
		if bytes.Equal(terms[earlier.start:earlier.end], terms[start:]) {
			terms = terms[:start]
			return
		}
		earlier.start, earlier.end = int32(start), int32(len(terms))
		terms = append(terms, ' ')
	})
	return string(terms)
}
