package search

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// maxTerms is enough to narrow any search. The passages that are left are checked against all the words.
	maxTerms = 32
	// minStart is how many letters a word needs to stand for the start of a longer one.
	minStart = 3
	// A snippet has so many characters before the word, and so many in all.
	snippetLead, snippetLength = 40, 160
)

// pattern is the words that a text must all hold.
type pattern struct {
	// words are folded, and phrase is all of them in a row.
	words  []string
	phrase string
	// starts lets a word stand for the start of a longer one.
	starts bool
}

func newPattern(text string) pattern {
	words := strings.Fields(fold(norm.NFC.String(text)))
	return pattern{words: words, phrase: strings.Join(words, " ")}
}

// mayGoOn reports whether a word may be the start of a longer one. A number never is.
func mayGoOn(word string) bool {
	rest := strings.TrimRightFunc(word, func(r rune) bool { return inWord(r) && !unicode.IsDigit(r) })
	return utf8.RuneCountInString(word[len(rest):]) >= minStart
}

// expression returns the FTS5 query for the passages that may match. Each term is quoted and holds no sign of ASCII.
func (p pattern) expression() string {
	var terms []string
	for _, word := range p.words {
		eachTerm(word, func(first, second string, end int) {
			term := `"` + string(appendUnit(appendUnit(nil, first), second)) + `"`
			if p.starts && end == len(word) && mayGoOn(word) {
				term += "*"
			}
			terms = append(terms, term)
		})
	}
	// Long terms are the rare ones.
	slices.Sort(terms)
	terms = slices.Compact(terms)
	slices.SortStableFunc(terms, func(a, b string) int { return len(b) - len(a) })
	return strings.Join(terms[:min(len(terms), maxTerms)], " AND ")
}

// find returns the offset of a word in a folded text, from an offset on, or -1.
func (p pattern) find(text, word string, from int) int {
	first, _ := utf8.DecodeRuneInString(word)
	last, _ := utf8.DecodeLastRuneInString(word)
	for {
		i := strings.Index(text[from:], word)
		if i < 0 {
			return -1
		}
		at := from + i
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+len(word):])
		begins, ends := !inWord(first) || !inWord(before), !inWord(last) || !inWord(after)
		if begins && (ends || p.starts && mayGoOn(word)) {
			return at
		}
		from = at + 1
	}
}

// score is 0 for a text that lacks a word. As in BM25, it grows ever less with each repeat and falls
// with the text's length. It doubles where the words stand in a row.
func (p pattern) score(text string) (score float64) {
	const usualLength, enoughRepeats = 400, 8
	text = fold(text)
	damping := 0.3 + 0.9*float64(len(text))/usualLength
	for _, word := range p.words {
		count := 0.0
		for at := p.find(text, word, 0); at >= 0 && count < enoughRepeats; at = p.find(text, word, at+len(word)) {
			count++
		}
		if count == 0 {
			return 0
		}
		score += count / (count + damping)
	}
	if len(p.words) > 1 && p.find(text, p.phrase, 0) >= 0 {
		score *= 2
	}
	return score
}

// snippet returns one line of a text that matches, round the words in a row or else the first of them.
func (p pattern) snippet(text string) string {
	text = strings.Join(strings.FieldsFunc(text, func(r rune) bool { return foldRune(r) == ' ' }), " ")
	folded := fold(text)
	at := p.find(folded, p.phrase, 0)
	if at < 0 {
		at = max(p.find(folded, p.words[0], 0), 0)
	}
	// Folding changes the lengths of characters, and drops some.
	letters, found := []rune(text), 0
	for skip := utf8.RuneCountInString(folded[:at]); skip > 0; found++ {
		if foldRune(letters[found]) >= 0 {
			skip--
		}
	}
	start := max(found-snippetLead, 0)
	if space := slices.Index(letters[start:found], ' '); start > 0 && space >= 0 {
		start += space + 1
	}
	end := min(start+snippetLength, len(letters))
	snippet := string(letters[start:end])
	if start > 0 {
		snippet = "…" + snippet
	}
	if end < len(letters) {
		snippet += "…"
	}
	return snippet
}
