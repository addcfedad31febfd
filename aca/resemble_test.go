package aca

import "testing"

func TestResembles(t *testing.T) {
	const hindi = "कृपया टेस्ट ठीक करें"
	for _, c := range []struct {
		name, shown, text string
		clipped, want     bool
	}{
		{"whole", hindi, hindi, false, true},
		{"a stale cell", "कृपया टेस्टo ठीक करेंt", hindi, false, true},
		{"an overwritten mark", "कृपय टेस्ट ठक करें", hindi, false, true},
		{"an overwritten emoji", " thanks", "❤\ufe0f thanks", false, true},
		{"another spelling", "ทํา", "ทำ", false, true},
		{"its end", "ठीकx करें", hindi, true, true},
		{"only its end", "ठीक करें", hindi, false, false},
		{"behind a draft", "x" + hindi, hindi, false, false},
		{"behind a draft, and damaged", "xकृपय टेस्ट ठीक करें", hindi, false, false},
		{"behind its own first letter", "क" + hindi, hindi, false, false},
		{"an emoji behind a draft", "a thanks", "❤\ufe0f thanks", false, false},
		{"before a draft", hindi + " and a draft", hindi, false, false},
		{"another text", "कुछ और ही बात है", hindi, false, false},
		{"another text's end", "a person's words", hindi, true, false},
		{"nothing", "", hindi, true, false},
		{"plain text is exact", "fix the test!", "fix the test", false, false},
		{"so is Chinese", "修复测", "修复测试", false, false},
	} {
		if got := Resembles(c.shown, c.text, c.clipped); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
