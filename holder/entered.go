package holder

import (
	"time"

	"agentd/aca"
)

// turnShowsWithin is how long a CLI may look ready after a prompt has left its box. Several empty the box first.
const turnShowsWithin = 2 * time.Second

// enteredWithin reports whether a person has pressed Enter within that time, and no turn has followed their draft.
func (h *holder) enteredWithin(span time.Duration) bool {
	return h.watch.cli != nil && h.watch.cli.ShowsTurns && !h.watch.draftAt.IsZero() && time.Since(h.keyboard.enteredAt) < span
}

// awaitPersonsTurn gives a prompt that a person has just entered the time to show as a turn.
// It is called without the keyboard, so that the person can go on typing.
func (h *holder) awaitPersonsTurn(giveUp func() bool) {
	if wait := time.Until(h.keyboard.enteredAt.Add(turnShowsWithin)); wait > 0 {
		h.awaitScreen(wait, func(aca.Reading) bool { return giveUp() || !h.enteredWithin(turnShowsWithin) })
	}
}

// personsTurnMayFollow reports whether a screen that looks ready may be about to show a person's turn.
// Over a long prompt, or on a slow machine, that takes for as long as the CLI keeps using the CPU.
func (h *holder) personsTurnMayFollow() bool {
	return h.enteredWithin(turnShowsWithin) || (h.enteredWithin(takingFor) && !h.watch.view.Still && h.isBusy())
}
