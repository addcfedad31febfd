package rows

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
)

func TestUnwrap(t *testing.T) {
	for wrapped, want := range map[string]string{
		"one two|three":     "one two three",
		"one|two":           "one\ntwo",
		"one two||three":    "one two\n\nthree",
		"cat /a/lon|g/path": "cat /a/long/path",
		"one two to|fourth": "one two to fourth",
		"日本語 です|one":        "日本語 です one",
		"if a:|  b":         "if a:\n  b",
		"|one|":             "one",
	} {
		if got := Unwrap(strings.Split(wrapped, "|"), 10); got != want {
			t.Errorf("%q: got %q, want %q", wrapped, got, want)
		}
	}
}

func TestFillNeverSubmitsAPersonsText(t *testing.T) {
	const text = "please use the second fix"
	label, enter := regexp.MustCompile(`\[paste\]`), Decide(aca.Enter)
	for field, want := range map[string]aca.Step{
		"": {Paste: text}, text: enter, "the second fix": enter, "[paste]": enter, "fix": {}, "mine [paste]": {},
	} {
		if got, err := Fill(field, text, label, enter); got != want || (err != nil) != (want == aca.Step{}) {
			t.Errorf("%q: got %+v, %v", field, got, err)
		}
	}
}

func TestSplitPaths(t *testing.T) {
	for text, want := range map[string][]string{
		"./src":                     {"./s", "rc"},
		"été.png":                   {"é", "té.png"},
		"a":                         {"a"},
		"look at the file shot.png": {"look at the file shot.png"},
	} {
		if got := SplitPaths(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
