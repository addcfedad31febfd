package review

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"agentd/rpc"
	"agentd/store"
)

func write(t *testing.T, root, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func add(t *testing.T, review *store.Review, root string, params rpc.CommentParams) {
	t.Helper()
	if _, err := Add(review, root, params, time.Time{}); err != nil {
		t.Fatal(err)
	}
}

func TestACommentFollowsItsLines(t *testing.T) {
	// Each word is a line. A want of 0 is outdated.
	cases := map[string]struct {
		was, is         string
		line, end, want int
	}{
		"lines come above":             {"a b c", "x y a b c", 2, 3, 4},
		"lines go above":               {"a b c", "c", 3, 3, 1},
		"it moves":                     {"a b c d", "c d a b", 1, 2, 3},
		"it changes":                   {"a b c", "a B c", 2, 2, 0},
		"a line comes into it":         {"a b c", "a x b c", 1, 2, 0},
		"a twin takes its number":      {"a } b } c", "x y a } b } c", 4, 4, 6},
		"it goes and its twin stays":   {"a } b } c", "a } b c", 4, 4, 0},
		"its twin goes":                {"a } b } c", "a b } c", 4, 4, 3},
		"twins swap":                   {"a } b c } d", "c } d a } b", 2, 2, 5},
		"a copy appears at its number": {"a b c", "x b y a b c", 2, 2, 5},
		"all around twins changes":     {"a } b } c", "x A } B } C", 4, 4, 5},
		"line ends and a BOM come":     {"a b", "\ufeffa\r b\r", 1, 2, 1},
		"it is not UTF-8":              {"a \xe9", "x a \xe9", 2, 2, 3},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			root, review := t.TempDir(), store.Review{}
			write(t, root, "f", strings.ReplaceAll(c.was, " ", "\n")+"\n")
			add(t, &review, root, rpc.CommentParams{Path: "f", Line: c.line, EndLine: c.end, Text: "why?"})
			want := Show(review, root)[0]
			if want.Line != c.line || want.Outdated {
				t.Fatalf("the new comment is %+v", want)
			}
			if want.Outdated = c.want == 0; c.want != 0 {
				want.Line, want.EndLine = c.want, c.want+c.end-c.line
			}
			write(t, root, "f", strings.ReplaceAll(c.is, " ", "\n")+"\n")
			if got := Show(review, root)[0]; got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestTheMessageHasEachCommentWithItsCode(t *testing.T) {
	root, review := t.TempDir(), store.Review{}
	write(t, root, "a.md", "one\n```\nthree\n")
	add(t, &review, root, rpc.CommentParams{Path: "gone\n.go", Line: 7, Text: "why?", Code: new("unsaved\r\n")})
	add(t, &review, root, rpc.CommentParams{Path: "a.md", Line: 9, Text: "keep", Code: new("one"), Old: true})
	add(t, &review, root, rpc.CommentParams{Path: "a.md", Line: 5, EndLine: 6, Text: "two\nlines", Code: new("```\nthree")})
	want := "Nearly.\n\nPlease address these 3 review comments. Paths are from /work.\n\n" +
		"1. a.md:2-3\n~~~\n```\nthree\n~~~\ntwo\nlines\n\n" +
		"2. a.md:9 (as it was before your change)\n```\none\n```\nkeep\n\n" +
		"3. \"gone\\n.go\":7 (these lines have changed since)\n```\nunsaved\n```\nwhy?"
	if got := Message("Nearly.", Show(review, root), "/work"); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestBadCommentsAreRefused(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	write(t, root, "f", "a\nb\n")
	write(t, root, "binary", "a\x00")
	write(t, root, "long", strings.Repeat("a", maxCodeBytes+1))
	write(t, outside, "f", "a\n")
	if os.Symlink(outside, root+"/link") != nil || syscall.Mkfifo(root+"/pipe", 0o600) != nil {
		t.Fatal("cannot make a link or a pipe")
	}
	for _, c := range []struct {
		params rpc.CommentParams
		reason string
	}{
		{rpc.CommentParams{Path: "f", Line: 0, Text: "t"}, "badLines"},
		{rpc.CommentParams{Path: "f", Line: 3, Text: "t"}, "badLines"},
		{rpc.CommentParams{Path: "f", Line: 2, EndLine: 1, Text: "t"}, "badLines"},
		{rpc.CommentParams{Path: "f", Line: 1, Old: true, Text: "t"}, "badLines"},
		{rpc.CommentParams{Path: "long", Line: 1, Text: "t"}, "badLines"},
		{rpc.CommentParams{Path: "f", Line: 1, Text: " \n"}, "emptyComment"},
		{rpc.CommentParams{Path: "f", Line: 1, Text: strings.Repeat("t", maxBytes)}, "reviewFull"},
		{rpc.CommentParams{Path: "none", Line: 1, Text: "t"}, "noFile"},
		{rpc.CommentParams{Path: "binary", Line: 1, Text: "t"}, "notText"},
		{rpc.CommentParams{Path: "pipe", Line: 1, Text: "t"}, "notText"},
		{rpc.CommentParams{Path: ".", Line: 1, Text: "t"}, "notText"},
		{rpc.CommentParams{Path: "link/f", Line: 1, Text: "t"}, "notText"},
	} {
		if _, err := Add(&store.Review{}, root, c.params, time.Time{}); err == nil || rpc.AsError(err).Reason != c.reason {
			t.Errorf("%.80v gave %v, want %s", c.params, err, c.reason)
		}
	}
}

func TestAFullReviewFitsInAMessage(t *testing.T) {
	root, review := t.TempDir(), store.Review{}
	write(t, root, "f", strings.Repeat("`", 1500))
	params := rpc.CommentParams{Path: "f", Line: 1, Text: "t"}
	for range maxComments {
		add(t, &review, root, params)
	}
	if _, err := Add(&review, root, params, time.Time{}); err == nil || !strings.Contains(err.Error(), "limit of 500 comments") {
		t.Errorf("one more gave %v", err)
	}
	if size := len(Message("", Show(review, root), root)); size > rpc.MaxMessageBytes {
		t.Errorf("the message has %d bytes", size)
	}
}
