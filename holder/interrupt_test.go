package holder

import (
	"strings"
	"testing"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/screen"
)

// The program signals a turn, draws it only at the first key, and ends it at the second.
func TestKeysThatCameBeforeTheTurnWasDrawnArePressedAgain(t *testing.T) {
	t.Parallel()
	cli := *toy
	cli.Input.Interrupt = []string{"\n"}
	h := running(t, &cli, `stty -echo; printf 'box\033]7501;state=working\033\\'; read -r _
		printf '\rturn'; read -r _; printf '\rbox \033]7501;state=idle\033\\'; read -r _`)
	h.awaitScreen(time.Minute, func(now aca.Reading) bool { return now.Signal == state.SignalWorking })
	if !h.interruptTurn() {
		t.Errorf("the turn goes on: %+v", h.watch.verdict())
	}
}

// Claude Code gives an interrupted prompt back only once its request has wound down, which can take seconds.
func TestAPromptThatComesBackLateIsCleared(t *testing.T) {
	t.Parallel()
	cli := *toy
	cli.Input = aca.Input{Submit: aca.Enter, Interrupt: []string{aca.Escape}, Clear: func(aca.Reading) string { return aca.CtrlU }}
	cli.Read = func(s *screen.Snapshot) aca.Reading {
		reading := toy.Read(s)
		_, reading.Text, _ = strings.Cut(s.Rows[0].Text, " ")
		if s.Rows[0].Text == "turn" {
			reading.Box = state.BoxEmpty
		}
		return reading
	}
	h := running(t, &cli, `stty raw -echo; printf box
		take() { dd bs=1 count=$1 >/dev/null 2>&1; printf '\033[2J\033[H%s' "$2"; }
		take 2 'draft hi'; take 1 turn; take 1 box; take 1 'draft hi'; take 1 'box cleared'; cat`)
	if err := h.accept(Offer{ID: "m", Kind: "toy", Text: "hi"}); err != nil {
		t.Fatal(err)
	}
	h.await(time.Minute, func() bool { return h.report.Delivery.Outcome == OutcomeSubmitted && !h.keyboard.taken })
	if err := h.interrupt(); err != nil {
		t.Fatal(err)
	}
	h.await(time.Minute, func() bool { return h.watch.view.Still })
	h.pty.write([]byte("."))
	if !h.await(10*time.Second, func() bool { return h.watch.reading.Text == "cleared" }) {
		t.Errorf("the prompt was left in the box: %+v", h.watch.reading)
	}
}

// Two Escapes that a CLI reads one straight after the other are one key to it.
func TestTheGapBetweenInterruptKeysStartsOnceTheFirstIsRead(t *testing.T) {
	t.Parallel()
	const readAfter, gap = 300 * time.Millisecond, 300 * time.Millisecond
	cli := *toy
	cli.Input.Interrupt, cli.Input.InterruptGap = []string{aca.Escape, aca.Escape}, gap
	h := running(t, &cli, `stty raw -echo; printf box; take() { dd bs=1 count=$1 >/dev/null 2>&1; }
		take 1; printf '\rturn'; sleep 0.3; take 2; printf '\rbox '; cat`)
	began := time.Now()
	h.press(aca.Enter)
	h.awaitScreen(time.Minute, func(now aca.Reading) bool { return now.Turn })
	if !h.interruptTurn() || h.keyboard.wroteAt.Sub(began) < readAfter+gap {
		t.Errorf("the last key came after %v, and left %+v", h.keyboard.wroteAt.Sub(began), h.watch.verdict())
	}
}
