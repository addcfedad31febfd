package tomlfile

import (
	"strings"
	"testing"
)

type list struct {
	Parallel int `toml:"parallel"`
	Tasks    []struct {
		Name  string   `toml:"name"`
		After []string `toml:"after"`
		Quiet bool     `toml:"quiet"`
	} `toml:"task"`
}

func TestRejectFindsTheLineInArraysOfTables(t *testing.T) {
	const text = `parallel = 2
[[task]]
name = """
[[task]]
"""
[[task]]
quiet = true
after = [
  "a",
  "b",
]`
	var got list
	file, err := Decode("plan.toml", []byte(text), &got)
	if err != nil || got.Parallel != 2 || len(got.Tasks) != 2 || !got.Tasks[1].Quiet {
		t.Fatalf("got %+v, %v", got, err)
	}
	file.Reject(Key{"task", "1", "after", "1"}, "an item")
	file.Reject(Key{"task", "1", "name"}, "a missing key")
	file.Reject(Key{"task", "0", "name"}, "a key")
	file.Reject(nil, "the file")
	want := "plan.toml: the file\nplan.toml:3: a key\nplan.toml:6: a missing key\nplan.toml:10: an item"
	if err := file.Err(); err == nil || err.Error() != want {
		t.Fatalf("got %v, want %s", err, want)
	}
}

func TestLookalikesAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"\nparallel =\u00a02": "no-break space", "[[task]]\nname = “a”": "curly quotes", "[[task]]\nname = \"\\d+\"": "single quotes",
	} {
		if _, err := Decode("f", []byte(text), new(list)); err == nil || !strings.HasPrefix(err.Error(), "f:2: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}

func TestWrongTypes(t *testing.T) {
	for text, want := range map[string]string{
		"parallel = 1.5":                           "f:1: parallel must be a whole number",
		"\n[task]\nname = 'a'":                     "f:2: task must be a list of tables",
		"task = [\n{name = 'a'},\n{quiet = 1},\n]": "f:3: quiet must be true or false",
		"[[task]]\nafter = [1979-05-27]":           "f:2: each item of after must be a string",
		"parallel = 1\nParallel = 2":               "f:1: parallel is given twice",
	} {
		if _, err := Decode("f", []byte(text), new(list)); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q gave %v, want %s", text, err, want)
		}
	}
}
