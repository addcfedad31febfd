package screen

import "testing"

func TestGraphemesAreAsWideAsTheirProgramCounts(t *testing.T) {
	for text, want := range map[string][2]int{
		"या": {2, 1}, "क्षत्रि": {5, 2}, "ক্ষা": {2, 1}, "น้ำ": {2, 1}, "ｶﾞ": {2, 1},
		"\u1112\u1161\u11ab": {2, 2}, "👩🏽\u200d💻": {2, 2}, "🇯🇵🇩🇪🇺": {5, 5},
	} {
		for i, narrow := range []bool{false, true} {
			term := New(20, 2)
			term.NarrowGraphemes(narrow)
			term.Write([]byte(text))
			if s := term.Snapshot(); s.Cursor.X != want[i] || s.Rows[0].Text != text {
				t.Errorf("narrow %v: %q takes %d columns as %q, want %d", narrow, text, s.Cursor.X, s.Rows[0].Text, want[i])
			}
		}
	}
}
