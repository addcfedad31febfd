package rows

import (
	"testing"

	"agentd/aca"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// row pairs a text with the first rune of each of its columns.
func row(text, columns string) screen.Row {
	r := screen.Row{Text: text}
	for _, first := range columns {
		r.Cells = append(r.Cells, screen.Cell{Rune: first})
	}
	return r
}

func TestCutKeepsClustersWhole(t *testing.T) {
	mixed := row("ae\u0301漢 z", "ae漢\x00 z  ")
	for _, c := range []struct {
		from, to int
		want     string
	}{{0, 99, "ae\u0301漢 z"}, {1, 2, "e\u0301"}, {2, 5, "漢"}, {4, 8, " z"}, {7, 8, ""}, {5, 2, ""}, {-1, 1, "a"}} {
		if got := Cut(mixed, c.from, c.to).Text; got != c.want {
			t.Errorf("Cut(%d, %d) = %q, want %q", c.from, c.to, got, c.want)
		}
	}
}

func TestUnframe(t *testing.T) {
	if inside, ok := Unframe(row(" │ a│b │", " │ a│b │ ")); !ok || inside.Text != " a│b" {
		t.Errorf("got %q, %v", inside.Text, ok)
	}
	for _, text := range []string{"", "│", "│ a", "x │ a │"} {
		if _, ok := Unframe(row(text, text+" ")); ok {
			t.Errorf("%q has no frame", text)
		}
	}
}

func TestParseNumbered(t *testing.T) {
	for text, want := range map[string]Numbered{
		" ❯ 1. Yes. Go": {Number: 1, Label: "Yes. Go", Selected: true, Column: 6},
		"  12.  No":     {Number: 12, Label: "No", Column: 7},
		"3.":            {Number: 3, Column: 2},
		"1.5 times":     {},
		"> 1. Quoted":   {},
		"":              {},
	} {
		if got, ok := ParseNumbered(text, "❯"); got != want || ok != (want.Number > 0) {
			t.Errorf("%q: got %+v, %v", text, got, ok)
		}
	}
}

func TestTowards(t *testing.T) {
	options := []rpc.Option{{}, {Selected: true}, {}}
	for want, key := range []string{aca.Up, "", aca.Down} {
		if step, moves := Towards(options, want); step.Key != key || moves != (key != "") {
			t.Errorf("towards %d: got %q, %v", want, step.Key, moves)
		}
	}
}
