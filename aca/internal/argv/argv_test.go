package argv

import (
	"slices"
	"testing"
)

func TestFlagsKeepTheirValues(t *testing.T) {
	list := Parse([]string{"-c", "hello", "--dir=a", "--new", "value", "--rule", "- be brief", "--dir", "b", "--", "--dir"}, "-c")
	if dir, _ := list.Find("--dir"); dir != "b" {
		t.Errorf("--dir is %q, want the last value before --", dir)
	}
	if list.Has("--old") || !list.Has("--old", "-c") {
		t.Error("Has is wrong")
	}
	want := []string{"-c", "--new", "value", "--rule", "- be brief"}
	if got := list.Without(Word, "--dir"); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
