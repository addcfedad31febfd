package claude

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

func TestCompose(t *testing.T) {
	for _, c := range []struct {
		text    string
		command bool
		// want is nil for a refusal.
		want []string
	}{
		{"hello", false, []string{"hello "}},
		{"ends in \\\n", false, []string{`ends in \ `}},
		{"a\nb\nc\nd", false, []string{"a\nb\nc", "\nd "}},
		{"logo.PNG\nnext", false, []string{"logo.PN", "G\nnext "}},
		{"!ls", false, []string{" !ls "}},
		{"\u200d\n!ls", false, []string{" !ls "}},
		{"!ls", true, []string{"!ls "}},
		{" /clear", true, []string{"/clear "}},
		{"/etc/hosts is it", false, []string{"/etc/hosts is it "}},
		{"a\u200eb 👩‍💻", false, []string{"ab 👩‍💻 "}},
		{"/compact is slow", false, nil},
		{"\u00a0\u3164\n/compact a/b", false, nil},
		{"exit\n", false, nil},
		{"\u200b", false, nil},
		{strings.Repeat("x", piecedBytes), false, []string{strings.Repeat("x", piecedBytes) + " "}},
		{strings.Repeat("a.png\n", piecedLines+2), false, nil},
	} {
		got, err := compose(c.text, c.command)
		if !slices.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%.40q: %.40q, %v; want %.40q", c.text, got, err, c.want)
		}
	}
}

func TestNoPieceCollapsesOrComesLate(t *testing.T) {
	words := rapid.SampledFrom([]string{"\n", "\t", " ", " /", "'", ".png", ".jpeg", "[I", "日本", "👩‍💻", strings.Repeat("x", 390)})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(words).Draw(t, "words"), "")
		all := pieces(text)
		if strings.Join(all, "") != text {
			t.Fatalf("the pieces %q are not the text", all)
		}
		for _, piece := range all {
			units := utf16.Encode([]rune(strings.ReplaceAll(piece, "\t", "    ")))
			if len(units) > 800 || strings.Count(piece, "\n") > 2 || imageName().MatchString(piece) || strings.HasSuffix(piece, "[I") {
				t.Fatalf("Claude Code would change %q", piece)
			}
		}
	})
}
