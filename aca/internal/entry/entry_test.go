package entry

import "testing"

func TestDecode(t *testing.T) {
	for line, want := range map[string]struct{ fits, fails bool }{
		"\ufeff{\"c\":\"a\"}\r": {fits: true},
		`{"c":[1,2]}`:           {fits: true},
		`{"c":"\ud83d"}`:        {fits: true},
		`{"c":{"new":"shape"}}`: {},
		" ":                     {},
		`{"c":"half`:            {fails: true},
	} {
		var into struct {
			C Content[int] `json:"c"`
		}
		if fits, err := Decode([]byte(line), &into); fits != want.fits || (err != nil) != want.fails {
			t.Errorf("%q: got %v, %v", line, fits, err)
		}
	}
}

func TestReplace(t *testing.T) {
	for _, c := range []struct {
		before string
		with   Replacement
		after  string
	}{
		{"a b", Replacement{Old: "a", New: "c"}, "c b"},
		{"a a", Replacement{Old: "a", New: "c"}, ""},
		{"a a", Replacement{Old: "a", New: "c", All: true}, "c c"},
		{"a", Replacement{Old: "x", New: "c", All: true}, ""},
		{"", Replacement{New: "new"}, "new"},
		{"there", Replacement{New: "new", All: true}, ""},
		{"a\r\nb\r\n", Replacement{Old: "a\nb", New: "c\nd"}, "c\r\nd\r\n"},
	} {
		if after, ok := Replace("f", c.with)[0].Apply(c.before); after != c.after || ok != (c.after != "") {
			t.Errorf("%q with %+v: got %q, %v", c.before, c.with, after, ok)
		}
	}
}
