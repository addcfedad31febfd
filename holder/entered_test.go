package holder

import (
	"testing"
	"time"

	"agentd/rpc"
)

func TestNothingIsPastedBetweenAPersonsEnterAndItsTurn(t *testing.T) {
	cli := *toy
	cli.ShowsTurns = true
	for _, when := range []rpc.When{rpc.WhenReady, rpc.WhenInterrupt} {
		h := echoing(t, &cli)
		h.await(time.Minute, func() bool { return h.holdOn(false) == "" })
		// An Enter in the future stays recent, however slowly the test runs.
		h.watch.draftAt, h.keyboard.enteredAt = time.Now(), time.Now().Add(time.Hour)
		d := delivery{holder: h, offer: Offer{ID: "m", Kind: cli.Kind, Text: "hello", When: when}}
		outcome, reason := d.run()
		if written, _ := h.pty.progress(); outcome != OutcomeRefused || reason != string(rpc.HoldTurn) || written != 0 {
			t.Errorf("%s: %s (%s) after %d bytes", when, outcome, reason, written)
		}
		if h.report.Delivery.Interrupted {
			t.Errorf("%s: the message has spent its interrupt before the turn", when)
		}
	}
}
