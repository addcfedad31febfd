package screen

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hinshun/vt10x"
)

// written returns a terminal of 10 by 4 cells after the output, in which ␛ stands for ESC.
func written(output string) *Terminal {
	term := New(10, 4)
	term.tokenize([]byte(esc(output)))
	return term
}

func esc(text string) string { return strings.ReplaceAll(text, "␛", "\x1b") }

// edgeCases have "|" between the rows of the text that they want.
var edgeCases = []struct{ name, output, want string }{
	{"wraps at the margin", "0123456789ab", "0123456789|ab"},
	{"a full line then a line end", "0123456789\r\na", "0123456789|a"},
	{"erasing after a full line spares it", "0123456789␛[K␛[Ja", "0123456789|a"},
	{"no autowrap", "␛[?7l0123456789abc", "012345678c"},
	{"wide characters take two columns", "日本␛[5Gx", "日本x"},
	{"a wide character at the margin wraps whole", "012345678日", "012345678|日"},
	{"a wide character without autowrap", "␛[?7l012345678日", "01234567日"},
	{"overwriting the left half", "日本\rx", "x 本"},
	{"overwriting the right half", "日本␛[2Gx", " x本"},
	{"erasing half", "日本語␛[2G␛[2X", "    語"},
	{"deleting half", "日本␛[2G␛[P", " 本"},
	{"inserting pushes half off the line", "01234567日\r␛[@", " 01234567"},
	{"a combining mark takes no column", "e\u0301x␛[2Gy", "e\u0301y"},
	{"a mark on the last column", "012345678e\u0301a", "012345678e\u0301|a"},
	{"a mark with nothing before it", "\u0301a", "a"},
	{"a family is one wide cell", "👨‍👩‍👧␛[3Gx", "👨‍👩‍👧x"},
	{"a skin tone", "👍🏽␛[3Gx", "👍🏽x"},
	{"two flags", "🇫🇷🇯🇵␛[5Gx", "🇫🇷🇯🇵x"},
	{"emoji presentation widens", "❤\ufe0fab␛[3Gx", "❤\ufe0fxb"},
	{"invalid UTF-8", "a\xff\xe2\x82b", "a���b"},
	{"C1 controls are not text", "a\u009b\u0085b", "ab"},
	{"kitty sequences leave the cursor", "␛7ab␛[>1u␛[?u␛[=3u␛[<uc", "abc"},
	{"save and restore", "a␛[s\r\nb␛[uc", "ac|b"},
	{"leaving the alternate screen twice", "a␛[?1049l␛[?1049lb", "ab"},
	{"the main screen comes back", "a␛[?1049h\r\nalt␛7␛[?1049lb", "ab"},
	{"the alternate screen starts blank", "␛[?1049hold␛[?1049l␛[?1049h␛[?1049hn", "n"},
	{"mode 47", "a␛[?47hb␛[?47l", "a"},
	{"an absent first parameter", "␛[;5Hx", "    x"},
	{"zero means one", "abc␛[0D␛[0Px", "abx"},
	{"REP", "a␛[3b", "aaaa"},
	{"RIS clears a wide screen", "0123456789\r\n\n\n0123456789␛cx", "x"},
	{"erase above from row 2", "aaa\r\nbbb␛[2G␛[1J", "|  b"},
	{"G1 is not text", "␛)0a\x0eq\x0fq", "a─q"},
	{"line drawing", "␛(0lqk␛(Bq", "┌─┐q"},
	{"insert mode", "abc\r␛[4hx日␛[4ly", "x日ybc"},
	{"up stops at the margin", "␛[2;3r␛[3H␛[9Ax", "|x"},
	{"down stops at the margin", "␛[2;3r␛[2H␛[9Bx", "||x"},
	{"a region scrolls alone", "a\r\nb\r\nc\r\nd␛[2;3r␛[3H\nx", "a|c|x|d"},
	{"reverse index", "a␛M\rb", "b|a"},
	{"origin mode", "␛[2;3r␛[?6hx␛[9Hy", "|x|y"},
	{"an inverted region is ignored", "a␛[3;2rb", "ab"},
	{"insert and delete lines", "a\r\nb\r\nc␛[2H␛[L␛[H␛[M", "|b|c"},
	{"negative counts", "ab␛[-1@␛[-1Pc", "abc"},
	{"huge counts", "a␛[99999999999999999999I␛[99999999Z␛[99999999@b", "b"},
	{"tabs", "a\tb\r\n␛[3g␛[4G␛H\r\tc", "a       b|   c"},
	{"a control inside a sequence", "abc␛[\r1Cx", "axc"},
	{"cancel ends a sequence", "␛[3\x18a␛]0;t\x1ab", "ab"},
	{"an escape ends a string", "␛]0;never ended␛[3Gx", "  x"},
	{"a title with 0x9c in its UTF-8", "␛]0;✳ Claude\aa", "a"},
	{"pictures are swallowed", "␛_Gi=31,a=q;AAAA␛\\␛Pq#0~~\a~␛\\a", "a"},
	{"tmux passthrough is swallowed", "␛Ptmux;␛␛]11;?\a␛␛[c␛\\a", "a"},
	{"an endless sequence is dropped", "␛[" + strings.Repeat("1;", 500) + "Ha", "a"},
	{"unknown controls under line drawing", "␛(0\x01␛(Ba", "a"},
}

func TestEdgeCases(t *testing.T) {
	for _, c := range edgeCases {
		t.Run(c.name, func(t *testing.T) {
			if got := strings.ReplaceAll(textOf(written(c.output)), "\n", "|"); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			checkOutput(t, 10, 4, esc(c.output))
		})
	}
}

func TestStyles(t *testing.T) {
	for sgr, want := range map[string]Cell{
		"2":                       {Attrs: Faint},
		"1;2;3m␛[22":              {Attrs: Italic},
		"1;31":                    {Attrs: Bold, FG: Palette(1)},
		"7;31;102":                {Attrs: Inverse, FG: Palette(1), BG: Palette(10)},
		"4:3;9":                   {Attrs: Underline | Strike},
		"4m␛[4:0":                 {},
		"38:2::1:2:3;48:5:200;1":  {FG: RGB(1, 2, 3), BG: Palette(200), Attrs: Bold},
		"38;2;0;0;5":              {FG: RGB(0, 0, 5)},
		"58;2;1;2;3":              {},
		"38;5;999;38;2;1":         {},
		"1m␛[>4;2":                {Attrs: Bold},
		"1m␛[>4;?":                {Attrs: Bold},
		"1;31;;3":                 {Attrs: Italic},
		"31m␛7␛[32m␛8␛]8;;u\a␛[1": {FG: Palette(1), Attrs: Bold},
	} {
		want.Rune = 'x'
		if got := written("␛[" + sgr + "mx").Snapshot().Rows[0].Cells[0]; got != want {
			t.Errorf("%s: got %+v, want %+v", sgr, got, want)
		}
	}
	if got, want := written("␛[4;7;31;44m␛[K").Snapshot().Rows[0].Cells[9], (Cell{Rune: ' ', BG: Palette(4)}); got != want {
		t.Errorf("an erased cell is %+v, want %+v", got, want)
	}
	if cells := written("日e\u0301").Snapshot().Rows[0].Cells; cells[0].Rune != '日' || cells[1].Rune != 0 || cells[2].Rune != 'e' {
		t.Errorf("got the cells %+v", cells[:3])
	}
}

func TestEachQueryGetsOneAnswerAndIsNotForwarded(t *testing.T) {
	for _, c := range []struct{ before, query, want string }{
		{"", "␛[c␛[0c", "␛[?62;22c␛[?62;22c"},
		{"", "␛[>c", "␛[>1;10;0c"},
		{"", "␛[>0q", "␛P>|agentd␛\\"},
		{"", "␛[5n", "␛[0n"},
		{"\n日", "␛[6n", "␛[2;3R"},
		{"␛[2;4r␛[?6h\n", "␛[?6n", "␛[?2;1R"},
		{"", "␛[?2026$p", "␛[?2026;2$y"},
		{"␛[?2004h", "␛[?2004$p␛[?1016$p␛[8$p", "␛[?2004;1$y␛[?1016;0$y␛[8;0$y"},
		{"", "␛[?u", "␛[?0u"},
		{"␛[>1u␛[>5u␛[=2;2u", "␛[?u", "␛[?7u"},
		{"␛[>1u␛[>5u␛[<u", "␛[?u", "␛[?1u"},
		{"␛[>1u␛[<9u", "␛[?u", "␛[?0u"},
		{"␛[>1u␛[?1049h", "␛[?u", "␛[?0u"},
		{strings.Repeat("␛[>1u", 50) + "␛[>3u", "␛[?u", "␛[?3u"},
		{"␛[>4;2m", "␛[?4m", "␛[>4;2m"},
		{"", "␛]10;?\a␛]11;?␛\\", "␛]10;rgb:e5e5/e5e5/e5e5\a␛]11;rgb:0000/0000/0000␛\\"},
		{"", "␛]4;1;?;196;?;232;?\a", "␛]4;1;rgb:cdcd/0000/0000\a␛]4;196;rgb:ffff/0000/0000\a␛]4;232;rgb:0808/0808/0808\a"},
		{"", "␛[?996n", "␛[?997;1n"},
		{"", "␛]7501;?\a␛[c", "␛]7501;?␛\\␛[?62;22c"},
		{"", "␛[18t␛[14t␛[16t", "␛[8;4;10t␛[4;64;80t␛[6;16;8t"},
		{"", "␛P+q544e␛\\", "␛P0+r␛\\"},
		// A terminal without these features says nothing, and no attached one may speak for it.
		{"", "␛_Gi=31,a=q;AAAA␛\\␛]52;c;?\a␛]99;i=1:p=?;\a␛]1337;Capabilities\a␛[21t␛[?2048h\x05", ""},
	} {
		for _, cut := range []func() int{whole, byByte} {
			forward, replies := writeCut(written(c.before), esc("a\b"+c.query+"b"), cut)
			if replies != esc(c.want) || forward != "a\bb" {
				t.Errorf("%s: replied %q, want %q; forwarded %q", c.query, replies, esc(c.want), forward)
			}
		}
	}
}

func TestWhatOnlyAPersonCanUseIsForwarded(t *testing.T) {
	output := esc("\a␛]52;c;aGk=\a␛]9;done\a␛]777;notify;a;b\a␛[58;5;1m")
	if forward, _ := writeCut(New(10, 4), output, byByte); forward != output {
		t.Errorf("forwarded %q", forward)
	}
}

func TestTheme(t *testing.T) {
	term, light := New(10, 4), Theme{Foreground: RGB(1, 2, 3), Background: RGB(0xfd, 0xf6, 0xe3)}
	if report := term.SetTheme(Theme{Background: RGB(9, 9, 9)}); report != nil {
		t.Errorf("reported %q unasked", report)
	}
	term.Write([]byte(esc("␛[?2031h")))
	if first, again := term.SetTheme(light), term.SetTheme(light); string(first) != esc("␛[?997;2n") || again != nil {
		t.Errorf("reported %q, then %q", first, again)
	}
	if _, got := writeCut(term, esc("␛]10;?;?\a"), whole); got != esc("␛]10;rgb:0101/0202/0303\a␛]11;rgb:fdfd/f6f6/e3e3\a") {
		t.Errorf("answered %q", got)
	}
}

func TestFrames(t *testing.T) {
	for output, want := range map[string]bool{
		"␛[?2026ha␛[?2026l":                 true,
		"␛[?2026ha␛[?2026l␛[?25h␛]0;t\a":    true,
		"␛[?2026h␛[?2026ha␛[?2026l␛[?2026l": true,
		"␛[?2026ha␛[?2026lb":                false,
		"␛[?2026ha␛[?2026l␛[K":              false,
		"␛[?2026ha␛[?2026l␛[?2026h":         false,
		"a␛[?2026l":                         false,
	} {
		term := New(10, 4)
		if got := term.Write([]byte(esc(output))).FrameEnded; got != want {
			t.Errorf("%s: FrameEnded is %v", output, got)
		}
		if open := strings.HasSuffix(output, "2026h"); term.InFrame() != open || term.Write(nil).FrameEnded {
			t.Errorf("%s: InFrame is %v, or a later write ended a frame", output, term.InFrame())
		}
	}
}

func TestSignals(t *testing.T) {
	term := New(10, 4)
	for _, c := range []struct {
		report string
		want   Status
	}{
		{"state=idle:app=x", Status{State: "idle"}},
		{"state=working", Status{State: "working", Starts: 1}},
		{"state=working", Status{State: "working", Starts: 1}},
		{"state=done:id=task", Status{State: "working", Starts: 1}},
		{"state=blocked:kind=permission:msg=aGk=", Status{State: "blocked", Kind: "permission", Message: "hi", Starts: 1, Blocks: 1}},
		{"state=working", Status{State: "working", Starts: 1, Blocks: 1}},
		{"state=novel", Status{State: "working", Starts: 1, Blocks: 1}},
		{"state=clear", Status{Starts: 1, Blocks: 1}},
		{"state=working:msg=!", Status{State: "working", Starts: 2, Blocks: 1}},
	} {
		term.Write([]byte(esc("␛]7501;" + c.report + "␛\\")))
		if got := term.Snapshot().Status; got != c.want {
			t.Errorf("after %s: got %+v, want %+v", c.report, got, c.want)
		}
	}
	term.Write([]byte(esc("␛]0;a;b ✳\a␛]9;4;3;\a")))
	if s := term.Snapshot(); s.Title != "a;b ✳" || s.Progress != 3 {
		t.Errorf("the title is %q and the progress %d", s.Title, s.Progress)
	}
	term.ForgetSignals()
	term.IgnoreStatus()
	replies := term.Write([]byte(esc("␛]7501;?\a␛]7501;state=idle\a"))).Replies
	if s := term.Snapshot(); s.Title != "" || s.Progress != -1 || s.Status.State != "" || len(replies) > 0 {
		t.Errorf("left %q, %d and %+v, and replied %q", s.Title, s.Progress, s.Status, replies)
	}
}

func TestResize(t *testing.T) {
	for _, c := range []struct {
		name, output string
		cols, rows   int
		want         string
	}{
		{"narrower wraps", "01234567\r\nab", 5, 4, "01234|567|ab_"},
		{"wider joins", "0123456789ab", 20, 4, "0123456789ab_"},
		{"a wide character leaves no gap", "012345678日", 20, 4, "012345678日_"},
		{"a wide character is not cut", "0123日", 5, 4, "0123|日_"},
		{"a full line goes on", "0123456789", 12, 4, "0123456789_"},
		{"shorter keeps the top in the history", "a\r\nb\r\nc\r\nd", 10, 2, "a|b|c|d_"},
		{"shorter drops blank rows first", "a\r\nb", 10, 2, "a|b_"},
		{"the alternate screen is cut", "␛[?1049h0123日\r\n", 5, 4, "0123|_"},
	} {
		term := written(c.output)
		term.Resize(c.cols, c.rows)
		term.Write([]byte("_"))
		if got := strings.ReplaceAll(term.Export(true, false), "\n", "|"); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
	term := written("a\r\nb␛[?1049h␛[4H")
	term.Resize(5, 2)
	if term.Write([]byte(esc("␛[?1049l_"))); textOf(term) != "a\nb_" {
		t.Errorf("the hidden main screen came back as %q", textOf(term))
	}
}

func TestHistory(t *testing.T) {
	const scroll = "\r\n\n\n\nz"
	for _, c := range []struct{ name, output, want string }{
		{"keeps colours and links", "␛[31ma␛]8;;u\ab␛]8;;\a␛[m" + scroll, "␛[0;31ma␛]8;;u␛\\b␛]8;;␛\\␛[0m||||z"},
		{"joins wrapped lines", "0123456789ab" + scroll, "0123456789ab||||z"},
		{"takes lines from a region at the top", "␛[4Hz␛[1;2ra\r\nb\r\nc", "a|b|c||z"},
		{"takes none from a lower region", "␛[2;3r␛[2Ha\r\nb\r\nc", "|b|c"},
		{"takes none from the alternate screen", "␛[?1049ha" + scroll, "|||z"},
		{"can be erased", "a" + scroll + "␛[3J", "|||z"},
	} {
		if got := strings.ReplaceAll(written(c.output).Export(true, true), "\n", "|"); got != esc(c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, esc(c.want))
		}
	}
	if got := written("␛[31ma␛]8;;m\ab␛]8;;\a␛[mc").Export(true, false); got != "abc" {
		t.Errorf("without styles: got %q", got)
	}
}

func TestLinksAndClustersOutliveSweeps(t *testing.T) {
	term := written("␛]8;;kept\ae\u0301␛]8;;\a\r\n")
	for i := range 3 * tableSize {
		term.Write(fmt.Appendf(nil, esc("\r␛]8;;%d\a%c\u0301"), i, 0x4e00+i))
	}
	term.Write([]byte(esc("␛]8;;\a")))
	if got := term.Export(false, true); !strings.HasPrefix(got, esc("␛]8;;kept␛\\e\u0301␛]8;;␛\\\n")) {
		t.Errorf("got %q", got)
	}
	if len(term.links.texts) > tableSize || len(term.links.free) == 0 {
		t.Errorf("the table has %d entries, %d of them free", len(term.links.texts), len(term.links.free))
	}
}

func TestWriteSurvivesAPanic(t *testing.T) {
	term := New(10, 4)
	term.grid.cursor.Y = 99
	term.Write([]byte("lost"))
	if term.Write([]byte("back")); textOf(term) != "back" {
		t.Errorf("got %q", textOf(term))
	}
}

// field casts these blindly, so another version of vt10x must be looked at first.
func TestVT10xIsLaidOutAsExpected(t *testing.T) {
	vt := vt10x.New()
	state := reflect.ValueOf(vt).Elem()
	for _, name := range []string{"lines", "altLines"} {
		lines := state.FieldByName(name).Type()
		if lines.Kind() != reflect.Slice || !lines.Elem().AssignableTo(reflect.TypeFor[[]glyph]()) {
			t.Errorf("%s is a %v", name, lines)
		}
	}
	if state.FieldByName("cur").Type() != reflect.TypeFor[vt10x.Cursor]() || state.FieldByName("tabs").Type() != reflect.TypeFor[[]bool]() {
		t.Error("cur or tabs has another type")
	}
	if _, err := vt.Write([]byte(esc("␛[?6h␛[80Gx"))); err != nil || vt.Cursor().State != wrapPending|originMode {
		t.Errorf("the cursor's state is %b (%v)", vt.Cursor().State, err)
	}
}
