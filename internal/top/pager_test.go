package top

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"

	"agentd/internal/client/display"
	"agentd/rpc"
)

func TestScrollingReachesAllOfAnyText(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"\n", " ", "word", "界", strings.Repeat("é", maxLineBytes/2+1) + "x"})
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(r, "text"), "")
		width, room := rapid.IntRange(40, 130).Draw(r, "width"), rapid.IntRange(1, 30).Draw(r, "room")
		var p pager
		p.lines.add(line{text: text})
		p.fit(display.Style{}, width, room)
		seen := p.view()
		for strings.Contains(p.more(), "↓") {
			p.move(1)
			p.fit(display.Style{}, width, room)
			seen = append(seen, p.view()[room-1])
		}
		if squeeze := func(s string) string { return strings.Join(strings.Fields(s), "") }; squeeze(strings.Join(seen, "")) != squeeze(text) {
			r.Fatalf("it showed %q", seen)
		}
	})
}

func TestTheWindowStaysOnItsTextWhenAnEarlierPageComes(t *testing.T) {
	var entries []rpc.LogEntry
	for i := range 60 {
		entries = append(entries, rpc.LogEntry{ID: fmt.Sprint(i), Role: rpc.RoleAgent, Text: fmt.Sprintf("reply %d\nand more", i)})
	}
	p := pager{lines: logLines(display.Style{}, entries[30:])}
	p.fit(display.Style{}, 40, 10)
	p.move(4)
	before := p.view()
	p.replace(logLines(display.Style{}, merge(slices.Clone(entries[:31]), entries[30:])))
	if p.fit(display.Style{}, 40, 10); !slices.Equal(before, p.view()) || len(p.lines) != 60*3-1 {
		t.Errorf("%q became %q, in %d lines", before, p.view(), len(p.lines))
	}
}

const oddPatch = `diff --git "a/caf\303\251\n.txt" "b/caf\303\251\n.txt"
--- "a/caf\303\251\n.txt"
+++ "b/caf\303\251\n.txt"
@@ -7,3 +9,4 @@ func
 kept
--- was a comment
+++ b/not a header
+diff --git a/nor b/this
 last` + "\r" + `
\ No newline at end of file
diff --git a/logo.png b/logo.png
GIT binary patch
literal 3
KcmZQzWC8#H2LJ>B

diff --git a/two words b/two words
deleted file mode 100644
--- a/two words` + "\t" + `
+++ /dev/null
@@ -1 +0,0 @@
-gone
`

func oddDiff() *rpc.Diff {
	return &rpc.Diff{Patch: &rpc.Content{Text: oddPatch}, Files: []rpc.FileChange{
		{Path: "café\n.txt", Status: rpc.FileModified}, {Path: "logo.png", Status: rpc.FileAdded, Binary: true}, {Path: "two words", Status: rpc.FileDeleted},
	}}
}

func TestEachLineOfAPatchKnowsItsFileAndNumber(t *testing.T) {
	var got []string
	for _, l := range diffLines(display.Style{}, oddDiff()) {
		if c, ok := l.about.(*code); ok {
			got = append(got, fmt.Sprintf("%.3s %d %c%.6s", c.file.Path, c.number, c.sign, c.text))
		}
	}
	want := []string{"caf 9  kept", "caf 8 --- was", "caf 10 +++ b/n", "caf 11 +diff -", "caf 12  last\r", "two 1 -gone"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestARangeIsOfOneSideOfOneHunk(t *testing.T) {
	bare := diffLines(display.Style{}, oddDiff())
	at := func(text string) int {
		return slices.IndexFunc(bare, func(l line) bool { return strings.HasPrefix(l.text, text) })
	}
	for _, c := range []struct{ from, to, want string }{
		{"last", "kept", "9-12 false \"kept\\n++ b/not a header\\ndiff --git a/nor b/this\\nlast\""},
		{"gone", "gone", "1-1 true \"gone\""},
		{"kept", "-- was", "refused"},
		{"-- was", "gone", "refused"},
	} {
		d := differ{pager: pager{lines: bare, cursor: place{line: at(c.to)}}, bare: bare, from: bare[at(c.from)].about.(*code)}
		got := "refused"
		if p, err := d.selection(); err == nil {
			got = fmt.Sprintf("%d-%d %v %q", p.Line, p.EndLine, p.Old, *p.Code)
		}
		if got != c.want {
			t.Errorf("from %q to %q: got %s", c.from, c.to, got)
		}
	}
}

func TestACommentStandsOnlyBelowItsOwnCode(t *testing.T) {
	ls := withComments(diffLines(display.Style{}, oddDiff()), []rpc.Comment{
		{ID: 1, Path: "café\n.txt", Line: 9, EndLine: 9, Code: "kept"},
		{ID: 2, Path: "café\n.txt", Line: 9, EndLine: 9, Code: "what is there now"},
	})
	above := func(id commentID) string {
		return ls[slices.IndexFunc(ls, func(l line) bool { return l.about == any(id) })-1].text
	}
	if above(1) != "kept" || above(2) != "Comments on other lines" {
		t.Errorf("they are below %q and %q", above(1), above(2))
	}
}

func TestAFileOfOnlyLineEndsIsCutOff(t *testing.T) {
	m := dashboard(t, 80, 24)
	ls, _ := fileLines(display.Style{}, rpc.ContentOf(strings.Repeat("\n", 2*maxLines)), 1)
	m.open(&pager{lines: ls})
	if m.Update(tea.KeyPressMsg{Code: tea.KeyEnd}); len(ls) != maxLines+1 || !strings.Contains(m.View().Content, "too long to show") {
		t.Errorf("%d lines end in:\n%s", len(ls), m.View().Content)
	}
}
