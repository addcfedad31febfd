package screen

import (
	"math/rand/v2"
	"strings"
	"testing"
	"unicode"
)

// checkOutput checks what must hold for any output. It goes round Write, which would hide a panic.
func checkOutput(t *testing.T, cols, rows int, output string) {
	t.Helper()
	term, cut, view := New(cols, rows), New(cols, rows), New(cols, rows)
	term.tokenize([]byte(output))
	forward, replies := writeCut(cut, output, byByte)
	if forward != string(term.effects.Forward) || replies != string(term.effects.Replies) {
		t.Fatalf("%q: single bytes forward %q and reply %q; one write %q and %q", output, forward, replies, term.effects.Forward, term.effects.Replies)
	}
	checkSame(t, "cut into bytes", cut, term)
	if replies := view.Write([]byte(forward)).Replies; len(replies) > 0 || len(view.Unfinished()) > 0 {
		t.Fatalf("%q: forwarded a query or half a sequence in %q", output, forward)
	}
	checkSame(t, "forwarded", view, term)

	for _, size := range [][2]int{{cols, rows}, {cols/2 + 1, rows + 1}, {1, 1}, {cols, rows}} {
		term.Resize(size[0], size[1])
		for _, line := range append(term.mainLines()[:size[1]:size[1]], *term.grid.shown...) {
			for x, cell := range line {
				if cell.Char == wideTail && (x == 0 || line[x-1].Char == wideTail || line[x-1].Char == ' ') {
					t.Fatalf("%q: half a wide character at %v", output, size)
				}
			}
		}
		if text := term.Export(true, false); strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			t.Fatalf("%q: a control character in the text %q", output, text)
		}
		view.Write(term.Paint(View{Cols: cols, Rows: rows, Shown: view.Settings()}))
		term.tokenize([]byte(output))
	}
}

func FuzzWrite(f *testing.F) {
	for _, c := range edgeCases {
		f.Add(uint8(9), uint8(3), esc(c.output))
	}
	f.Add(uint8(0), uint8(0), esc(everyMode+"日本␛]7501;state=idle:msg=aGk=\a␛]4;1;?\a␛[38:2::1:2:3m␛[!p"))
	f.Fuzz(func(t *testing.T, cols, rows uint8, output string) {
		checkOutput(t, 1+int(cols%40), 1+int(rows%10), output)
	})
}

// Random bytes seldom make a sequence, so this draws whole ones.
func TestRandomSequences(t *testing.T) {
	pieces := strings.Split(esc("a bcd 日 👍 \u0301 \ufe0f \u200d 🏽 🇫 \r \n \b \t ␛7 ␛8 ␛M ␛H ␛c ␛(0 ␛(B ␛[!p ␛[4h ␛[4l ␛[44m ␛[m ␛[2;3r ␛[r "+
		"␛[?6h ␛[?6l ␛[?7l ␛[?7h ␛[?1049h ␛[?1049l ␛[?47h ␛]8;;u\a ␛[6n"), " ")
	random := rand.New(rand.NewPCG(3, 4))
	for range 3000 {
		var output strings.Builder
		for range 30 {
			if output.WriteString(pieces[random.IntN(len(pieces))]); random.IntN(3) == 0 {
				const finals = "@ABCDEFGHIJKLMPSTXZbdg"
				output.Write(appendCSI(nil, "", finals[random.IntN(len(finals))], random.IntN(5)))
			}
		}
		checkOutput(t, 1+random.IntN(7), 1+random.IntN(4), output.String())
	}
}
