package holder

import (
	"errors"
	"testing"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

func rebound(live bool, rebind func(*aca.Input, aca.User) error) *aca.CLI {
	cli := *toy
	cli.Input.Rebind, cli.Input.RebindsLive = rebind, live
	return &cli
}

func TestKeysAreReadAgainOnlyIfTheCLIDoesSo(t *testing.T) {
	for live, want := range map[bool]string{false: "\x13", true: "\x14"} {
		bound := "\x13"
		h := echoing(t, rebound(live, func(input *aca.Input, _ aca.User) error {
			input.Submit = bound
			return nil
		}))
		if !h.await(time.Minute, h.knowsBindings) {
			t.Fatal("the keys were not read at the start")
		}
		bound = "\x14"
		if got := h.keys().Submit; got != want {
			t.Errorf("live %v: the key is %q, want %q", live, got, want)
		}
		if h.personTypes([]byte(want)); h.keyboard.enteredAt.IsZero() {
			t.Errorf("live %v: a person's own key did not count as Enter", live)
		}
	}
}

func TestNothingIsPastedThatNoKeyCanSubmit(t *testing.T) {
	h := echoing(t, rebound(false, func(*aca.Input, aca.User) error { return errors.New("no key sends") }))
	h.await(time.Minute, func() bool { return h.holdOn(false) == "" })
	d := delivery{holder: h, offer: Offer{ID: "m", Kind: toy.Kind, Text: "hello", When: rpc.WhenReady}}
	outcome, reason := d.run()
	if written, _ := h.pty.progress(); outcome != OutcomeFailed || reason != "no key sends" || written != 0 {
		t.Errorf("%s (%s) after %d bytes", outcome, reason, written)
	}
}
