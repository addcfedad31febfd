package attach

import (
	"bytes"
	"io"
	"net"
	"strings"
	"testing"

	"agentd/internal/terminal/cast"
	"agentd/internal/terminal/screen"
)

func TestPeekChangesNothing(t *testing.T) {
	h := greeted(t)
	h.print(strings.Repeat("\n", 12) + "␛[?1004h␛[31mlast")
	for withHistory, want := range map[bool]string{false: strings.Repeat("\n", 9) + "last", true: greeting + strings.Repeat("\n", 13) + "last"} {
		term, err := Peek(t.Context(), h.dial(), withHistory)
		if err != nil {
			t.Fatal(err)
		}
		if got := term.Export(true, false); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	h.await("no sign of a viewer", func() bool { return h.reported == "" && h.viewers == 0 })
}

// record starts a recording that is written only as fast as the result is read.
func (h *host) record() (file io.Reader, gaps <-chan int) {
	file, out := io.Pipe()
	result, conn := make(chan int, 1), h.dial()
	go func() {
		n, err := Record(h.t.Context(), conn, out)
		result <- n
		out.CloseWithError(err)
	}()
	first := make([]byte, 1)
	if _, err := file.Read(first); err != nil {
		h.t.Fatal(err)
	}
	return io.MultiReader(bytes.NewReader(first), file), result
}

// checkReplay checks that a recording ends in the host's screen, and returns its input.
func (h *host) checkReplay(file io.Reader) (input string) {
	recording, err := cast.Read(file)
	if err != nil {
		h.t.Fatal(err)
	}
	got := screen.New(recording.Cols, recording.Rows)
	for _, event := range recording.Events {
		switch event.Code {
		case cast.Output:
			got.Write([]byte(event.Data))
		case cast.Resize:
			got.Resize(event.Size())
		case cast.Input:
			input += event.Data
		}
	}
	h.WithScreen(func(want *screen.Terminal) {
		g, w := got.Snapshot(), want.Snapshot()
		if got.Export(false, true) != want.Export(false, true) || g.Cols != w.Cols || g.Title != w.Title || g.Status != w.Status || g.Modes != w.Modes {
			h.t.Errorf("the recording ends in\n%s\nand the screen is\n%s", g.Text(), w.Text())
		}
	})
	return input
}

func TestARecordingReplaysToTheSameScreen(t *testing.T) {
	h := greeted(t)
	h.print("␛]0;title\a␛]7501;state=working\a␛[?2004h\xe6\x97")
	file, gaps := h.record()
	h.print("\xa5␛[32mgreen")
	h.Type([]byte("keys"))
	h.Resize(30, 8)
	h.hub.Exited(0)
	if input := h.checkReplay(file); input != "keys" || <-gaps != 0 {
		t.Errorf("the input is %q, or there is a gap", input)
	}
}

func TestASlowRecordingGoesOnAfterAGap(t *testing.T) {
	h := greeted(t)
	h.print(fullscreen)
	file, gaps := h.record()
	// An agent's input needs no emulating, which keeps this quick.
	for range 3 * maxRecordBacklog / maxPayload {
		h.change(func() { h.hub.Input(bytes.Repeat([]byte("k"), maxPayload)) })
	}
	h.print("␛[?1049l␛[?2004lafter")
	h.hub.Exited(0)
	if h.checkReplay(file); <-gaps != 1 {
		t.Error("no gap was reported")
	}
}

// Holders outlive upgrades, so these bytes must work with every later build.
const (
	clientOfVersion1 = "H\x00\x00\x00\x1b" + `{"version":1,"role":"peek"}`
	holderOfVersion1 = "H\x00\x00\x00\x0d" + `{"version":1}` + "B\x00\x00\x00\x14" + `{"cols":20,"rows":5}` +
		"?\x00\x00\x00\x03new" + "O\x00\x00\x00\x02hi" + "P\x00\x00\x00\x00"
)

func TestAHolderOfVersion1CanBeRead(t *testing.T) {
	ours, theirs := net.Pipe()
	go func() { _, _ = io.Copy(io.Discard, theirs) }()
	go func() { _, _ = io.WriteString(theirs, holderOfVersion1) }()
	if term, err := Peek(t.Context(), ours, false); err != nil || term.Export(false, false) != "hi" {
		t.Errorf("got %v", err)
	}
}

func TestTheHubAnswersEachKindOfHello(t *testing.T) {
	h := greeted(t)
	for sent, want := range map[string]string{
		clientOfVersion1: greeting,
		string(appendJSON(nil, kindHello, hello{Version: 2, Role: rolePeek})): "version 1 of the terminal stream, not 2",
		string(appendJSON(nil, kindHello, hello{Version: 1, Role: "dance"})):  `cannot "dance"`,
		"K\x00\x00\x00\x00":  "not a hello",
		"H\x00\x00\x00\x01{": "damaged",
		"H\xff\xff\xff\xff":  "over the limit",
	} {
		conn := h.dial()
		_, _ = io.WriteString(conn, sent)
		if got, _ := io.ReadAll(conn); !strings.Contains(string(got), want) {
			t.Errorf("%q got %q, want %q", sent, got, want)
		}
	}
}
