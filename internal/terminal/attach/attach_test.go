package attach

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/terminal/screen"
)

const fullscreen = "␛[?1049h␛[>1u␛[>4;2m␛[?1;1000;1002;1003;1004;1006;2004;2031h␛[?25l␛[5 q␛[H␛[1;35m" + greeting

func TestAttachShowsHistoryAndFollows(t *testing.T) {
	h := greeted(t)
	for n := range 100 {
		h.print(fmt.Sprintf("␛[3%dmline %d 日本␛[m\r\n", n%8, n))
	}
	h.print("␛[2mprompt ␛[3") // The attach comes in the middle of a sequence.
	c := h.attach(usual)
	h.print("1mred")
	h.awaitShown(c.Window)
	var want string
	h.WithScreen(func(term *screen.Terminal) { want = term.Export(true, true) })
	c.Await("the history", func(term *screen.Terminal) bool { return term.Export(true, true) == want })
}

func TestTheTerminalIsRestoredHoweverItEnds(t *testing.T) {
	for name, end := range map[string]struct {
		do      func(*host, client)
		outcome Outcome
		err     error
	}{
		"the detach key":          {do: func(_ *host, c client) { c.Type("\x1c") }},
		"in kitty's encoding":     {do: func(_ *host, c client) { c.Type(esc("␛[92;5u")) }},
		"in modifyOtherKeys'":     {do: func(_ *host, c client) { c.Type(esc("␛[27;5;92~")) }},
		"a signal":                {do: func(_ *host, c client) { c.cancel() }},
		"the agent exits":         {do: func(h *host, _ client) { h.hub.Exited(3); h.hub.Close() }, outcome: Outcome{true, 3}},
		"the holder dies":         {do: func(h *host, _ client) { h.die() }, err: errHolderGone},
		"it dies in a half frame": {do: func(h *host, _ client) { h.print("␛[?2026h␛]0;ha"); h.die() }, err: errHolderGone},
	} {
		t.Run(name, func(t *testing.T) {
			h := greeted(t)
			h.print(fullscreen)
			c := h.attach(usual)
			h.awaitShown(c.Window)
			end.do(h, c)
			if outcome, err := c.wait(); outcome != end.outcome || !errors.Is(err, end.err) {
				t.Errorf("got %+v, %v", outcome, err)
			}
			c.AwaitRestored()
			h.await("no viewers", func() bool { return h.viewers == 0 })
			h.awaitTyped("")
		})
	}
}

func TestAFullscreenAgentLeavesThePersonsTextInPlace(t *testing.T) {
	h := newHost(t)
	h.print("␛[?2004h")
	window := attachtest.NewWindow(t, usual)
	const own = "$ ls\nnotes\n$ attach\n"
	_, _ = window.TTY.WriteString(own)
	awaitOwn := func(want string) {
		t.Helper()
		window.Await("the person's text", func(term *screen.Terminal) bool { return term.Export(false, false) == want })
	}

	c := h.attachIn(window)
	c.Await("the mode", func(term *screen.Terminal) bool { return term.Modes().BracketedPaste })
	h.print("␛7␛[r␛8" + fullscreen + "␛[2;5r")
	h.awaitShown(window)
	c.cancel()
	_, _ = c.wait()
	window.AwaitRestored()
	_, _ = window.TTY.WriteString("$ again\n")
	awaitOwn(own + "$ again")

	h.awaitShown(h.attachIn(window).Window)
	h.print("␛[r␛[?1049lgoodbye")
	h.awaitShown(window)
	window.AwaitText(own + "$ again\ngoodbye")
}

func TestInputArrivesAsTyped(t *testing.T) {
	h := greeted(t)
	h.print("␛[?1004;2004h")
	c := h.attach(usual)
	keys := "aé\r\x03␛[13;2u␛[<0;5;5M␛OA␛[200~" + strings.Repeat("pasted \x1c␛[92;5u␛[I\n", 100_000) + "␛[201~"
	c.Type(esc("␛[O" + keys + "␛"))
	h.awaitTyped(keys + "␛")
	c.Type("z\x1cnot this")
	_, _ = c.wait()
	h.awaitTyped(keys + "␛z")
	h.await("the focus reports", func() bool { return h.reported == esc("␛[I␛[O␛[O") })
}

func TestQueriesAreAnsweredOnceWithTwoAttached(t *testing.T) {
	h := greeted(t)
	clients := []client{h.attach(usual), h.attach(usual)}
	if replies := h.print("␛[c␛[6n␛[>q␛]11;?\a␛[?2026$pdone"); strings.Count(replies, "\x1b") != 6 {
		t.Errorf("the holder replied %q", replies)
	}
	for i, c := range clients {
		c.AwaitText("done")
		c.Type("x") // An answer from the window would have come before this.
		h.awaitTyped(strings.Repeat("x", i+1))
	}
	h.await("no reports", func() bool { return h.reported == "" })
}

func TestKittyKeysOnlyWhereTheTerminalHasThem(t *testing.T) {
	for _, c := range []struct {
		options attachtest.Options
		want    bool
	}{
		{usual, true},
		{attachtest.Options{Cols: 40, Rows: 10, NoKittyKeys: true}, false},
		{attachtest.Options{Cols: 40, Rows: 10, Mute: true}, true},
	} {
		h := greeted(t)
		h.print("␛[>1u")
		window := h.attach(c.options)
		window.Type("x") // The answers have been read once this arrives.
		h.awaitTyped("x")
		h.print("␛[>5udone")
		window.AwaitText("done")
		if got := strings.Contains(window.Received(), "\x1b[>5u"); got != c.want {
			t.Errorf("%+v: the flags were sent: %v", c.options, got)
		}
	}
}

func TestTheAgentGetsThePersonsTheme(t *testing.T) {
	h := greeted(t)
	h.print("␛[?2031h")
	light := screen.Theme{Background: screen.RGB(0xfd, 0xf6, 0xe3), Palette: [16]screen.Color{3: screen.RGB(1, 2, 3)}}
	c := h.attach(attachtest.Options{Cols: 40, Rows: 10, Theme: light})
	h.await("news of a light theme", func() bool { return h.reported == esc("␛[?997;2n") })
	if got := h.print("␛]11;?\a␛]4;3;?\a"); got != esc("␛]11;rgb:fdfd/f6f6/e3e3\a␛]4;3;rgb:0101/0202/0303\a") {
		t.Errorf("answered %q", got)
	}
	h.awaitShown(c.Window)
	c.SetTheme(screen.Theme{Background: screen.RGB(0, 0x2b, 0x36)})
	h.await("news of a dark theme", func() bool { return h.reported == esc("␛[?997;2n␛[?997;1n") })
	if got := h.print("␛]11;?\a"); got != esc("␛]11;rgb:0000/2b2b/3636\a") {
		t.Errorf("answered %q", got)
	}
	h.awaitTyped("")
}

func TestTheSizeFollowsTheOneLastTypedIn(t *testing.T) {
	h := greeted(t)
	wide := h.attach(attachtest.Options{Cols: 60, Rows: 20})
	narrow := h.attach(attachtest.Options{Cols: 20, Rows: 5})
	h.awaitSize(20, 5)
	h.print(strings.Repeat("x", 25))
	wide.AwaitText(strings.Repeat("x", 20) + "\nxxxxx") // It wraps where the agent's terminal does.

	wide.Type("a")
	h.awaitSize(60, 20)
	h.awaitShown(wide.Window)
	h.print("␛[20H" + strings.Repeat("y", 30) + "\r")
	narrow.Await("the bottom left", func(term *screen.Terminal) bool {
		return term.Export(false, false) == "          ↑ Alt+PgUp\n\n\n\n"+strings.Repeat("y", 20)
	})

	wide.Resize(70, 22)
	_ = syscall.Kill(syscall.Getpid(), syscall.SIGWINCH)
	h.awaitSize(70, 22)
	h.awaitShown(wide.Window)

	wide.Type("\x1c")
	h.awaitSize(20, 5)
	h.awaitShown(narrow.Window)
}

func TestAHugeWindowIsClamped(t *testing.T) {
	h := greeted(t)
	c := h.attach(attachtest.Options{Cols: 1200, Rows: 10})
	h.awaitSize(1000, 10)
	c.AwaitText("this window is 1200x10 cells; an agent's terminal is limited to 1000x500")
}

func TestAStalledClientHoldsUpNobody(t *testing.T) {
	h := greeted(t)
	stalled, live := h.attach(usual), h.attach(usual)
	resume := stalled.Stall()
	const total = 8 * maxBacklog
	chunk := strings.Repeat("a line of the agent's output...\n", 1024)
	for range total / len(chunk) {
		h.print(chunk)
	}
	h.print(fullscreen)
	h.awaitShown(live.Window)
	h.hub.each(func(f *feed) {
		if len(f.backlog) > maxBacklog+2*len(chunk) {
			t.Errorf("a backlog of %d bytes", len(f.backlog))
		}
	})
	resume()
	h.awaitShown(stalled.Window)
	if n := len(stalled.Received()); n > total/2 {
		t.Errorf("the stalled window was sent %d bytes", n)
	}
}

func TestASignalEndsAStalledClient(t *testing.T) {
	h := greeted(t)
	c := h.attach(usual)
	c.Stall()
	h.print(strings.Repeat("more than a PTY holds\n", 20_000))
	c.cancel()
	if _, err := c.wait(); err != nil {
		t.Error(err)
	}
	h.await("no viewers", func() bool { return h.viewers == 0 })
}

func TestALateClientGetsTheLastScreen(t *testing.T) {
	h := greeted(t)
	h.hub.Exited(7)
	if outcome, err := h.attach(usual).wait(); outcome != (Outcome{true, 7}) || err != nil {
		t.Errorf("got %+v, %v", outcome, err)
	}
}
