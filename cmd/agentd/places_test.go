package main

import (
	"testing"

	"agentd/rpc"
)

func FuzzAPlaceReadsAsItIsPrinted(f *testing.F) {
	for _, seed := range []string{"a.go:1", "a:1:2-3", "a:4-4", "a:3-2", ":1", "a:01", "a\n:1", "a:9999999999", "日本:１"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		place, err := parsePlace(text)
		if err != nil || rpc.PrintablePath(place.Path) != place.Path {
			return
		}
		printed := rpc.Comment{Path: place.Path, Line: place.Line, EndLine: place.EndLine}.Place()
		again, err := parsePlace(printed)
		if err != nil || again.Path != place.Path || again.Line != place.Line || max(again.Line, again.EndLine) != max(place.Line, place.EndLine) {
			t.Errorf("%q reads %+v, but %q reads %+v, %v", text, place, printed, again, err)
		}
	})
}
