package search

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// Whatever the check of a passage would accept, the index must offer.
func FuzzTheIndexOffersEveryMatch(f *testing.F) {
	for _, seed := range [][2]string{
		{"port it to C++.", "c++"}, {"call foo(), then", "foo()"}, {"a.b. c", "b."}, {"Go言語です", "go言"}, {"x -> y", "->"},
		{"authentication failed", "auth"}, {"src/" + strings.Repeat("é", 50), "/" + strings.Repeat("e", 40)}, {"İ\u200dẞ\u0301 x", "x"},
	} {
		f.Add(seed[0], seed[1])
	}
	f.Fuzz(func(t *testing.T, text, query string) {
		text = clean(text)
		p := newPattern(query)
		for _, p.starts = range []bool{false, true} {
			if len(p.words) == 0 || p.score(text) == 0 {
				continue
			}
			terms := strings.Split(termsOf(text), " ")
			for quoted := range strings.SplitSeq(p.expression(), " AND ") {
				quoted, start := strings.CutSuffix(quoted, "*")
				want := strings.Trim(quoted, `"`)
				if !slices.ContainsFunc(terms, func(term string) bool { return term == want || start && strings.HasPrefix(term, want) }) {
					t.Errorf("%q matches %q, whose terms %q lack %s", query, text, terms, quoted)
				}
			}
			if snippet := p.snippet(text); !utf8.ValidString(snippet) || strings.ContainsAny(snippet, "\n\x1b") {
				t.Errorf("the snippet is %q", snippet)
			}
		}
	})
}
