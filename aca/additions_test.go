package aca

import (
	"strings"
	"testing"
)

func TestARejectedAdditionIsTakenOut(t *testing.T) {
	cli := &CLI{Optional: []Optional{{Flag: "-c", Names: []string{"title"}}, {Flag: "--alone", Switch: true}, {Flag: "--settings"}}}
	for _, c := range []struct{ given, launched, complaint, want string }{
		{"go", "-c title=1 --alone go", "unexpected '--alone'\nUsage: cli -c <key>", "-c title=1 go"},
		{"-c a=1 go", "-c title=1 --alone -c a=1 go", "unexpected '-c'\nUsage: cli --alone", "--alone -c a=1 go"},
		{"", "resume 7 -c title=1 --alone", "invalid type in `tui.Title`", "resume 7 --alone"},
		{"", "-c title=1 --alone", "Unknown argument: alone", "-c title=1"},
		{"--settings mine go", "go --settings merged", "unknown option '--settings'", "go --settings mine"},
		{"--alone", "-c title=1 --alone", "unexpected '--alone'", "none"},
		{"-- --alone", "--alone -- --alone", "unexpected '--alone'", "-- --alone"},
		{"--color", "-c title=1 --color", "unexpected '--color' in a standalone build", "none"},
	} {
		launched, got := strings.Fields(c.launched), "none"
		additions := cli.Additions(strings.Fields(c.given), launched)
		if i := Rejected(additions, c.complaint); i >= 0 {
			got = strings.Join(additions[i].TakeFrom(launched), " ")
		}
		if got != c.want {
			t.Errorf("%q after %q: got %q, want %q", c.launched, c.complaint, got, c.want)
		}
	}
}
