package attach

import (
	"slices"
	"testing"

	"agentd/internal/terminal/screen"
)

// sorted returns the input with each thing that is not typing replaced by its kind.
func sorted(k *keyboard, text string, readSize int) (out string) {
	var inputs []input
	for p := range slices.Chunk([]byte(text), readSize) {
		inputs = append(inputs, k.read(p)...)
	}
	if _, holding := k.patience(); holding {
		inputs = append(inputs, k.flush()...)
	}
	for _, in := range inputs {
		out += map[inputKind]string{typed: string(in.text), detach: "<detach>", focus: "<focus>", answer: "<answer>"}[in.kind]
	}
	return out
}

func TestKeyboardSortsInputHoweverItIsCut(t *testing.T) {
	const same = ""
	for _, c := range []struct{ name, text, want string }{
		{"plain", "a\x1cb", "a<detach>b"},
		{"kitty", "␛[92;5u␛[92;5:1u␛[92;133u␛[1098::92;5u", "<detach><detach><detach><detach>"},
		{"modifyOtherKeys", "␛[27;5;92~", "<detach>"},
		{"a release, other modifiers and other keys", "␛[92;5:3u␛[92;7u␛[92;6u␛[92u␛[93;5u␛[124;5u␛[60;5u␛[27;3;92~␛\x1c", same},
		{"Shift+Enter", "␛[13;2u␛[27;2;13~␛\r", same},
		{"in a paste", "␛[200~\x1c␛[92;5u␛[I␛[?1c␛[201~\x1c", "␛[200~\x1c␛[92;5u␛[I␛[?1c␛[201~<detach>"},
		{"an empty paste", "␛[200~␛[201~a", same},
		{"a paste that never ends", "␛[200~a", "␛[200~a␛[201~"},
		{"in an old mouse report", "␛[M \x1c\xff", same},
		{"Escape and Alt", "␛␛[A␛]␛[␛O␛", same},
		{"after Alt and a bracket", "␛]\x1c␛[\x1c", "␛]<detach>␛[<detach>"},
		{"focus", "a␛[I␛[Ob", "a<focus><focus>b"},
		{"answers among keys", "a␛]11;rgb:00/00/00␛\\b␛]10;rgb:f/f/f\a␛[?0u␛[?62;22cc", "a<answer>b<answer><answer><answer>c"},
	} {
		if c.want == same {
			c.want = c.text
		}
		for _, readSize := range []int{1, 3, 1000} {
			if got := sorted(&keyboard{detachKey: detachKey}, esc(c.text), readSize); got != esc(c.want) {
				t.Errorf("%s, in reads of %d: got %q, want %q", c.name, readSize, got, esc(c.want))
			}
		}
	}
}

func TestOtherDetachKeys(t *testing.T) {
	for text, key := range map[string]byte{"␛[113;5u": 0x11, "␛[45:95;6u": 0x1f, "␛[27;6;94~": 0x1e, "␛[32;5u": 0} {
		if got := sorted(&keyboard{detachKey: key}, esc(text), 1); got != "<detach>" {
			t.Errorf("%s: got %q", text, got)
		}
	}
}

func TestParseColor(t *testing.T) {
	for spec, want := range map[string]screen.Color{
		":fdfd/f6f6/e3e3": screen.RGB(0xfd, 0xf6, 0xe3),
		":f/80/000":       screen.RGB(0xff, 0x80, 0),
		"a:01/02/03/ff":   screen.RGB(1, 2, 3),
		":1/2":            0,
		":1//3":           0,
		":00000/0/0":      0,
	} {
		if got := parseColor(spec); got != want {
			t.Errorf("%s: got %x, want %x", spec, got, want)
		}
	}
}

func FuzzKeyboard(f *testing.F) {
	f.Add(esc("a␛[92;5u␛[200~b␛[201~␛]11;rgb:0/0/0␛\\␛[M!!!␛[27;5;92~"))
	f.Fuzz(func(t *testing.T, text string) {
		whole, cut := sorted(&keyboard{detachKey: detachKey}, text, len(text)+1), sorted(&keyboard{detachKey: detachKey}, text, 1)
		if whole != cut {
			t.Errorf("one read gives %q, and single bytes %q", whole, cut)
		}
	})
}
