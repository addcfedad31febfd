package holder

import (
	"cmp"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

const (
	interruptLimit = 5 * time.Second
	// restoreWithin is how soon after an interrupt a CLI puts the prompt back in its box.
	restoreWithin = 200 * time.Millisecond
)

// interrupt ends the running turn. With no turn it presses nothing, because the same
// keys then open menus or quit.
func (h *holder) interrupt() error {
	h.awaitPersonsTurn(func() bool { return h.watch.reading.Question != nil })
	if err := h.borrowKeyboard(); err != nil {
		return err
	}
	defer h.releaseKeyboard()
	if err := h.checkListening(); err != nil {
		return err
	}
	switch hold := h.holdOn(false); {
	case hold == rpc.HoldQuestion:
		return rpc.Errorf(rpc.CodeRefused, "question", "the agent asks a question, which the interrupt keys would answer; answer it instead")
	case hold == rpc.HoldExited || hold == rpc.HoldShell:
		return rpc.Errorf(rpc.CodeRefused, string(hold), "no agent is running there (%s)", hold)
	case hold != rpc.HoldTurn:
		return nil
	case len(h.keys().Interrupt) == 0:
		return rpc.Errorf(rpc.CodeRefused, "noInterrupt", "no interrupt key is known for %s; use agentd keys", h.watch.cli.Name)
	case h.interruptTurn():
		return nil
	case !h.awaitListening():
		return errActsLater("the keys that were pressed")
	}
	return rpc.Errorf(rpc.CodeFailed, "noEffect", "the interrupt keys were pressed but the turn goes on; attach to look")
}

// interruptTurn presses the CLI's interrupt keys, and reports whether the turn is over.
func (h *holder) interruptTurn() bool {
	input := h.keys()
	inTurn := func() bool { return h.watch.verdict().HeldBy == rpc.HoldTurn }
	if h.watch.cli.ShowsTurns && h.watch.reading.Box == state.BoxEmpty {
		// A CLI may signal a turn before it can be interrupted, and take the keys for something else.
		h.awaitScreen(redrawLimit, func(now aca.Reading) bool { return now.Turn || !inTurn() })
	}
	// Whatever comes back to the box is then only the interrupted prompt.
	nothingOfAPerson := h.watch.reading.Box == state.BoxEmpty && h.keyboard.queuedIn != h.watch.turns
	if !inTurn() {
		return true
	}
	if h.watch.reading.Inserting {
		h.press(aca.Escape)
		h.awaitScreen(redrawLimit, func(now aca.Reading) bool { return !now.Inserting })
		h.pauseUntil(time.Now().Add(input.InterruptGap))
	}
	press := func() (ended bool) {
		for i, key := range input.Interrupt {
			if i > 0 && h.awaitListening() {
				// The gap starts once the key before has been read. A slow CLI would else take two Escapes for one key.
				h.pauseUntil(time.Now().Add(input.InterruptGap))
			}
			if !h.awaitListening() {
				break
			}
			if inTurn() {
				h.press(key)
				h.report.Interrupted = true
			}
		}
		return h.awaitScreen(interruptLimit, func(aca.Reading) bool { return !inTurn() })
	}
	shown, turn := h.watch.reading.Turn, h.watch.turns
	ended := press()
	if !ended && !shown && h.watch.reading.Turn && h.watch.turns == turn && h.listens() {
		// The keys came before the CLI had drawn its turn, as they can on a busy machine.
		ended = press()
	}
	if ended && nothingOfAPerson && input.NotesInterrupts {
		h.awaitScreen(redrawLimit, func(now aca.Reading) bool { return now.Ended != "" || now.Box == state.BoxDraft })
	}
	if h.leftover.restored = false; nothingOfAPerson {
		h.clearRestored()
	}
	return ended
}

// clearRestored clears the prompt that an interrupt brings back to the box, or leaves that to a later sweep.
func (h *holder) clearRestored() {
	if h.awaitScreen(restoreWithin, func(now aca.Reading) bool { return now.Box == state.BoxDraft }) && h.clearBox() {
		return
	}
	// On a busy machine it may come after the screen has long been still. Then only its words tell that it is ours.
	h.leftover.restored, h.leftover.text = true, cmp.Or(h.leftover.text, h.inbox.submitted)
}
