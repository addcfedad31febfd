package aca

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzNothingCanEndAPaste(f *testing.F) {
	for _, seed := range []string{"a\r\nb\tc", "\x1b[201~\r", "\x1b\x1b[0m[201~", "\xc2\x00\x9b201~", "\x1b]0;title\a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		clean := Clean(text)
		if !utf8.ValidString(clean) || strings.ContainsFunc(clean, func(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }) {
			t.Errorf("%q is cleaned to %q", text, clean)
		}
		// The holder cleans what the daemon may already have, and both must look for the same text.
		if again := Clean(clean); Squeeze(again) != Squeeze(clean) {
			t.Errorf("%q is cleaned again to %q", clean, again)
		}
	})
}
