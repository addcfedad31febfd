package checkpoint

import (
	"strings"
	"testing"

	"agentd/internal/git"
)

const modified = ":100644 100644 1111 2222 M\x00"

// A file's name may look like anything else in git's output, and that may be cut short anywhere.
func FuzzListsOfChanges(f *testing.F) {
	f.Add("a.go", modified+"a\x00:100644 100644 1 2 R90\x00b\x00c\x001\t2\ta\x00-\t-\t\x00b\x00c\x00")
	f.Add(":100644 000000 1 0 D", "from to\n:")
	f.Add("1\t2\tfrom to\n", modified)
	spans := []Span{{From: "from", To: "to"}, {From: "from", To: "to"}}
	f.Fuzz(func(t *testing.T, name, noise string) {
		_, _ = parseFiles(git.Fields(noise))
		_, _ = parseSpans("from to\n"+noise, spans)
		if name == "" || strings.Contains(name, "\x00") {
			return
		}
		raw := modified + name + "\x00"
		files, err := parseFiles(git.Fields(raw + ":100644 100644 1 2 R90\x00" + name + "\x00" + name + "2\x00" + "3\t4\t" + name + "\x00-\t-\t\x00" + name + "\x00" + name + "2\x00"))
		if err != nil || len(files) != 2 || files[0].Path != name || files[0].Removed != 4 || files[1].OldPath != name || !files[1].Binary {
			t.Errorf("got %+v, %v", files, err)
		}
		lists, err := parseSpans(strings.Repeat("from to\n"+raw, 2), spans)
		if err != nil || len(lists[0]) != 1 || len(lists[1]) != 1 || lists[1][0].Path != name {
			t.Errorf("got %+v, %v", lists, err)
		}
	})
}
