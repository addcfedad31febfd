package script

import (
	"strings"
	"testing"
	"unicode/utf8"
)

func TestOutputComesInWholeCharactersAndEndsItsLine(t *testing.T) {
	const text = "a€😀é"
	var got string
	out := output{show: func(piece string) {
		if got += piece; !utf8.ValidString(piece) {
			t.Errorf("%q splits a character", piece)
		}
	}}
	for _, b := range []byte(text) {
		_, _ = out.Write([]byte{b})
	}
	if out.flush(); got != text+"\n" {
		t.Errorf("got %q", got)
	}
}

func TestFloodIsCutButItsEndIsKept(t *testing.T) {
	shown := 0
	err := Run(t.Context(), "yes | head -c 5000000; echo the end; false", t.TempDir(), nil, func(piece string) { shown += len(piece) })
	if err == nil || !strings.HasSuffix(err.Error(), "y\nthe end") || shown < maxShown/2 || shown > maxShown+100 {
		t.Errorf("showed %d bytes, and gave %v", shown, err)
	}
}

func TestWhatACommandLeavesRunningStaysAndDoesNotHoldItUp(t *testing.T) {
	dir := t.TempDir()
	if err := Run(t.Context(), "mkfifo in out; cat in 4>&1 > out &", dir, nil, nil); err != nil {
		t.Fatal(err)
	}
	if err := Run(t.Context(), "echo alive > in & grep alive out", dir, nil, nil); err != nil {
		t.Error(err)
	}
}
