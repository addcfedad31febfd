package holder

import (
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

// inbox takes one offer at a time.
type inbox struct {
	// withdrawn asks the running delivery to give up if it still can.
	withdrawn bool
	// interruptedFor is the message for which the interrupt keys have been pressed.
	interruptedFor string
	// submitted is the latest text for which Enter has been pressed.
	submitted *pasted
}

// accept starts a delivery, whose outcome later reports tell. An offer that has been
// acted on is never acted on again.
func (h *holder) accept(offer Offer) error {
	last := h.report.Delivery
	if last.ID == offer.ID && last.Outcome != OutcomeRefused {
		return nil
	}
	if last.Outcome == OutcomePending {
		return rpc.Errorf(rpc.CodeRefused, "busy", "another message is going in")
	}
	h.inbox.withdrawn, h.watch.trace = false, trace{}
	h.report.Delivery = Delivery{ID: offer.ID, Outcome: OutcomePending}
	h.publish()
	go func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.awaitPersonsTurn(func() bool { return h.inbox.withdrawn })
		h.takeKeyboard()
		d := delivery{holder: h, offer: offer}
		outcome, reason := OutcomeUnconfirmed, "the holder failed while the message went in"
		// The agent must outlive even a fault of ours.
		_ = aca.Contain(func() { outcome, reason = d.run() })
		h.report.Delivery.Outcome, h.report.Delivery.Reason = outcome, reason
		if h.hasExited() {
			h.saveLastReport()
		}
		if d.abandoned {
			h.publish()
			d.takeBack()
		}
		h.releaseKeyboard()
	}()
	return nil
}

// withdraw asks for a delivery to be given up, and waits a moment for its outcome.
func (h *holder) withdraw(id string) {
	if h.report.Delivery.ID != id {
		return
	}
	h.inbox.withdrawn = true
	h.publish()
	h.await(2*redrawLimit, func() bool { return h.report.Delivery.Outcome != OutcomePending })
}

// holdOn returns what keeps a message from going in at this instant, if anything does.
func (h *holder) holdOn(inTurnToo bool) rpc.Hold {
	h.awaitListening()
	current := h.awaitScreen(redrawLimit, func(aca.Reading) bool { return true })
	h.checkForeground()
	h.refreshReport()
	verdict := state.Merge(state.Evidence{Process: h.report.Process, View: h.report.View})
	switch {
	case !verdict.Ready && (!inTurnToo || !verdict.ReadyInTurn):
		return verdict.HeldBy
	case !current || !h.watch.current() || h.pty.hasUnreadInput():
		return rpc.HoldUnknown
	case h.watch.cli != nil && h.watch.cli.Input.Raw && h.pty.echoes():
		return rpc.HoldUnknown
	}
	return ""
}

// insert adds text to the person's draft.
func (h *holder) insert(text string) error {
	if err := h.borrowKeyboard(); err != nil {
		return err
	}
	defer h.releaseKeyboard()
	if err := h.checkListening(); err != nil {
		return err
	}
	if hold := h.holdOn(true); hold != "" && hold != rpc.HoldDraft && hold != rpc.HoldTurn || !h.boxHasKeys() {
		return rpc.Errorf(rpc.CodeRefused, "noInputBox", "the input box does not have the keys (held by %s); attach to see why", hold)
	}
	if err := h.checkPastable(text); err != nil {
		return err
	}
	before, pastes := h.watch.reading, []string{text}
	if before.Box == state.BoxEmpty && strings.IndexAny(strings.TrimSpace(text), "!/") == 0 {
		var err error
		if pastes, err = Compose(h.watch.cli, text, false); err != nil {
			return err
		}
	}
	h.paste(pastes...)
	h.keyboard.typedAt = time.Now()
	h.leftover.yield(before)
	switch {
	case h.awaitScreen(pasteLimit, func(now aca.Reading) bool { return now.Text != before.Text }):
		return nil
	case !h.awaitListening():
		return errActsLater("the text")
	}
	return rpc.Errorf(rpc.CodeFailed, "notShown", "the text was pasted but the input box does not show it; attach to look")
}

func (h *holder) boxHasKeys() bool {
	reading := h.watch.reading
	return h.watch.current() && reading.Box != state.BoxAbsent && !reading.Menu
}

// Compose returns the pastes by which a CLI takes a text, or an error that says why it cannot.
func Compose(cli *aca.CLI, text string, command bool) ([]string, error) {
	text = aca.Clean(text)
	if aca.Squeeze(text) == "" {
		return nil, rpc.Errorf(rpc.CodeInvalidParams, "emptyMessage", "the message is empty")
	}
	if cli.Input.Compose == nil {
		return []string{text}, nil
	}
	pastes, err := cli.Input.Compose(text, command)
	if err != nil {
		return nil, rpc.Errorf(rpc.CodeRefused, "notSendable", "%s cannot take this message: %v", cli.Name, err)
	}
	return pastes, nil
}
