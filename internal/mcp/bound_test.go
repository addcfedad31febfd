package mcp

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func FuzzPagesAddUpToTheText(f *testing.F) {
	f.Add("a line\n", uint16(9000))
	f.Add("語", uint16(20_000))
	f.Add("x", uint16(maxResultBytes))
	goesOn := regexp.MustCompile(`\n\[Cut short\. For the rest, call again with offset (\d+)\.\]$`)
	f.Fuzz(func(t *testing.T, piece string, times uint16) {
		text := strings.Repeat(strings.ToValidUTF8(clip(piece, 20), "?"), int(times)) + "."
		var whole strings.Builder
		for offset := 0; whole.Len() < len(text); {
			page, err := pageOf(text, offset)
			if next := goesOn.FindStringSubmatch(page); next != nil {
				offset, _ = strconv.Atoi(next[1])
				page = strings.TrimSuffix(page, next[0])
			}
			if err != nil || page == "" || len(page) > maxResultBytes || !utf8.ValidString(page) {
				t.Fatalf("the page before %d has %d bytes: %v", offset, len(page), err)
			}
			whole.WriteString(page)
		}
		if whole.String() != text {
			t.Error("the pages differ from the text")
		}
	})
}
