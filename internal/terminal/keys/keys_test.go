package keys

import "testing"

func TestParse(t *testing.T) {
	for name, want := range map[string]string{
		"Enter": "\r", "ESC": "\x1b", "space": " ", "Backspace": "\x7f", "a": "a", "A": "A", "é": "é", "-": "-",
		"C-c": "\x03", "c-C": "\x03", "Ctrl+c": "\x03", `C-\`: "\x1c", "C-Space": "\x00",
		"M-m": "\x1bm", "M--": "\x1b-", "M-Enter": "\x1b\r", "C-M-a": "\x1b\x01",
		"S-Tab": "\x1b[Z", "S-Enter": "\x1b[13;2u", "Down": "\x1b[B", "C-Left": "\x1b[1;5D",
		"PageUp": "\x1b[5~", "S-Delete": "\x1b[3;2~", "F1": "\x1bOP", "F12": "\x1b[24~",
	} {
		if got, err := Parse(name, false); got != want || err != nil {
			t.Errorf("%s gave %q, %v; want %q", name, got, err, want)
		}
	}
	if got, _ := Parse("Down", true); got != "\x1bOB" {
		t.Errorf("Down with application cursor keys gave %q", got)
	}
	for _, name := range []string{"", "hello", "C-", "C-é", "X-a", "F13", "\xff"} {
		if got, err := Parse(name, false); err == nil {
			t.Errorf("%q gave %q", name, got)
		}
	}
}
