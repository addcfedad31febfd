package landing

import (
	"slices"
	"strings"
	"testing"
)

func FuzzStatus(f *testing.F) {
	f.Add("a b.go", "1 .M\x00u\x00# branch.oid\x001 .M  a b c d e f")
	f.Add("? x\n1 ", "?")
	f.Fuzz(func(t *testing.T, name, noise string) {
		parseStatus(noise)
		if name == "" || strings.Contains(name, "\x00") {
			return
		}
		got := parseStatus("? " + name + "\x001 .D N... 100644 100644 000000 1 1 " + name + "\x00u UU N... 1 1 1 1 a b c " + name + "\x00")
		if want := []change{{path: name, untracked: true}, {path: name, deleted: true}, {path: name, unmerged: true}}; !slices.Equal(got, want) {
			t.Errorf("got %+v", got)
		}
		if quoted := Quote(name); strings.ContainsAny(quoted, "\n\r\x1b") {
			t.Errorf("%q is shown as %q", name, quoted)
		}
	})
}
