package holder

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/screen"
)

func TestATextThatTheCLITakesForAShellLineIsClearedAndFails(t *testing.T) {
	cli := &aca.CLI{Kind: "toy", Input: aca.Input{Clear: func(aca.Reading) string { return aca.CtrlU }}}
	cli.Read = func(s *screen.Snapshot) (r aca.Reading) {
		if text, isShell := strings.CutPrefix(s.Rows[0].Text, "shell"); isShell {
			r.Box, r.Mode, r.Text = state.BoxDraft, aca.ModeShell, text
		} else if text == "box" {
			r.Box = state.BoxEmpty
		}
		return r
	}
	// One key clears the text, and a second leaves the mode.
	log := filepath.Join(t.TempDir(), "input")
	h := running(t, cli, `stty raw -echo; printf box
		take() { dd bs=1 count=$1 >>`+log+` 2>/dev/null; printf '\033[2J\033[H%s' "$2"; }
		take 3 'shell !ls'; take 1 shell; take 1 box; cat >>`+log)
	if err := h.accept(Offer{ID: "m", Kind: "toy", Text: "!ls"}); err != nil {
		t.Fatal(err)
	}
	h.await(time.Minute, func() bool { return h.report.Delivery.Outcome != OutcomePending })
	input, _ := os.ReadFile(log)
	if got := h.report.Delivery; got.Outcome != OutcomeFailed || !strings.Contains(got.Reason, "as a shell command") ||
		string(input) != "!ls"+aca.CtrlU+aca.CtrlU || !h.watch.verdict().Ready {
		t.Errorf("got %+v after the input %q", got, input)
	}
}

// With the lock held, output piles up as it does while the holder is frozen.
func TestAReadingIsNotCurrentWhileOutputWaits(t *testing.T) {
	h := echoing(t, toy)
	h.pty.write([]byte("ask Sure?\n"))
	for limit := time.Now().Add(time.Minute); !readable(h.pty.fd) && time.Now().Before(limit); {
		time.Sleep(time.Millisecond)
	}
	h.awaitScreen(time.Minute, func(aca.Reading) bool { return true })
	if h.watch.reading.Box != state.BoxAbsent {
		t.Error("the old screen counted")
	}
}
