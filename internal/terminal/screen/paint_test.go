package screen

import (
	"reflect"
	"slices"
	"strings"
	"testing"
)

// checkSame fails unless a person could not tell the two terminals apart.
func checkSame(t *testing.T, name string, got, want *Terminal) {
	t.Helper()
	if g, w := got.Export(true, true), want.Export(true, true); g != w {
		t.Fatalf("%s: got\n%q, want\n%q", name, g, w)
	}
	if g, w := got.Snapshot(), want.Snapshot(); !reflect.DeepEqual(g.Rows, w.Rows) || g.Cursor != w.Cursor || g.Modes != w.Modes || g.Title != w.Title {
		t.Fatalf("%s: got\n%+v, want\n%+v", name, g, w)
	}
	if got.settings != want.settings {
		t.Fatalf("%s: the settings are %+v, want %+v", name, got.settings, want.settings)
	}
}

const everyMode = "␛[>1u␛[?1049h␛[>7u␛[?1;5;12;1000;1002;1003;1004;1006;1007;2004;2027;2031h␛[?7;25l␛[4h␛=" +
	"␛[>4;2m␛[3 q␛]12;red\a␛]22;pointer\a␛]9;4;1;50\a␛[3g␛[2;3r␛[?6h␛[1;31m␛]8;;u\a␛(0␛[?2026h"

func TestPaintCarriesWhatLaterOutputDependsOn(t *testing.T) {
	for _, c := range []struct{ name, before, after string }{
		{"the pen", "␛[4:3;38;2;1;2;3m␛]8;id=1;u\a␛)0\x0e", "q"},
		{"a pending wrap", "01234567日", "x"},
		{"the saved cursor", "␛[2;3H␛[1m␛7␛[m␛[H", "␛8x"},
		{"margins and origin", "a␛[2;3r␛[?6h", "␛[Hb\nc\nd"},
		{"tab stops", "␛[3g␛[4G␛H\r", "\tx"},
		{"the hidden main screen", "1\r\n2\r\n3\r\n4\r\n␛[32m5␛[?1049h␛[malt", "␛[?1049lx"},
		{"wrapped lines", "012345678日abcdefghij", "\r\n\n\n\n"},
		{"kitty flags of a screen that was left", "␛[?1049h␛[>1u␛[?1049l", "␛[?1049h"},
		{"the order of mouse modes", "␛[?1003;1000;1002h␛[?1000l", ""},
		{"every mode", "main" + everyMode, "x␛[?1049l"},
	} {
		// The view is new, or was left in any state by an earlier paint.
		for _, earlier := range []string{"", "old" + everyMode} {
			term, view := written(c.before), written(earlier)
			view.Write(term.Paint(View{Cols: 10, Rows: 4, Shown: view.Settings()}))
			view.history, view.settings.ownTabs = term.history, term.settings.ownTabs
			if term.settings.progress == "" {
				view.settings.progress = ""
			}
			checkSame(t, c.name, view, term)
			view.history = history{}
			term.history = history{}
			view.Write(term.Write([]byte(esc(c.after))).Forward)
			checkSame(t, c.name+", then more", view, term)
		}
	}
}

func TestAFreshPaintKeepsWhatTheTerminalHeld(t *testing.T) {
	term, view := written("1\r\n2\r\n3\r\n4\r\n5"), written("$ attach\r\n")
	view.Write(term.Paint(View{Cols: 10, Rows: 4, Fresh: true}))
	if got := view.Export(true, false); got != "$ attach\n1\n2\n3\n4\n5" {
		t.Errorf("got %q", got)
	}
}

func TestPaintOfAnotherSize(t *testing.T) {
	term := written("0123456789ab\r\n012日本\r\n> x")
	for _, c := range []struct {
		cols, rows int
		want       string
		cursor     Cursor
	}{
		{20, 6, "0123456789\nab\n012日本\n> x", Cursor{3, 3, true}},
		{4, 2, "012\n> x", Cursor{3, 1, true}},
	} {
		view := New(c.cols, c.rows)
		view.Write(term.Paint(View{Cols: c.cols, Rows: c.rows}))
		if got := view.Export(true, false); got != c.want || view.Snapshot().Cursor != c.cursor {
			t.Errorf("at %dx%d: got %q and %+v", c.cols, c.rows, got, view.Snapshot().Cursor)
		}
	}
}

func TestReleaseUndoesEverything(t *testing.T) {
	term, view := written("main"+everyMode+"alt"), written("main"+everyMode+"alt")
	view.Write(term.Release(View{Cols: 10, Rows: 4, Shown: view.Settings()}))
	view.Write([]byte("q\tq"))
	want := written("main\r\nq\tq␛]9;4;0\a")
	want.settings.ownTabs = true
	checkSame(t, "released", view, want)
	if g := view.grid; g.top != 0 || g.bottom != 3 || g.origin() {
		t.Errorf("the margins are %d and %d, and origin mode is %v", g.top, g.bottom, g.origin())
	}
}

func TestHiddenKittyKeysReachNoView(t *testing.T) {
	term := written("␛[>1u")
	term.HideKittyKeys(true)
	view := View{Cols: 10, Rows: 4, Shown: term.Settings()}
	sent := string(slices.Concat(term.Write([]byte(esc("␛[>5u␛[=1u␛[<u"))).Forward, term.Paint(view), term.Release(view)))
	if strings.Contains(sent, "u") {
		t.Errorf("sent %q", sent)
	}
}

func TestRawOutputCanFollowADumpAtAnyByte(t *testing.T) {
	output := esc("日␛[31m本␛]0;title␛\\␛]7501;state=blocked:kind=question:msg=aGk=\ax")
	for cut := range len(output) {
		term, copied := New(10, 4), New(10, 4)
		term.Write([]byte(output[:cut]))
		copied.Write(slices.Concat(term.Dump(false), term.Unfinished(), []byte(output[cut:])))
		term.Write([]byte(output[cut:]))
		checkSame(t, output[:cut], copied, term)
		if copied.status != term.status {
			t.Fatalf("the status is %+v, want %+v", copied.status, term.status)
		}
	}
}
