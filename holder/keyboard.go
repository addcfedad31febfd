package holder

import (
	"bytes"
	"strings"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

const (
	// A person's keys count as echoed once the text has changed and echoQuiet has passed,
	// or after echoLimit for keys that show nothing.
	echoQuiet = 60 * time.Millisecond
	echoLimit = 500 * time.Millisecond

	pasteStart, pasteEnd = "\x1b[200~", "\x1b[201~"
)

// keyboard decides who may type: people, or one guarded step at a time.
type keyboard struct {
	taken bool
	held  [][]byte
	// typedAt is when a person's keys last reached the agent.
	typedAt time.Time
	// wroteAt is when anybody's did.
	wroteAt time.Time
	// enteredAt is when a person last pressed an Enter that may have reached the input box.
	enteredAt time.Time
	// queuedIn is the turn count at which a person last pressed Enter during a turn.
	queuedIn int
	// bindings is nil until a CLI has started.
	bindings *bindings
}

// takeKeyboard holds people's keys back, and waits until their earlier ones show on the screen.
func (h *holder) takeKeyboard() {
	h.await(0, func() bool { return !h.keyboard.taken })
	h.keyboard.taken = true
	typedAt := h.keyboard.typedAt
	if wait := time.Until(typedAt.Add(echoLimit)); wait > 0 {
		h.awaitScreen(wait, func(aca.Reading) bool { return h.watch.motion.changedAt.After(typedAt) })
		h.pauseUntil(typedAt.Add(echoQuiet))
	}
}

// borrowKeyboard is takeKeyboard for a request, which must not wait for a stalled CLI.
func (h *holder) borrowKeyboard() error {
	if h.await(0, func() bool { return !h.keyboard.taken || h.stalled }) && h.keyboard.taken {
		return errStalled
	}
	h.takeKeyboard()
	return nil
}

func (h *holder) releaseKeyboard() {
	held := h.keyboard.held
	h.keyboard.taken, h.keyboard.held = false, nil
	for _, keys := range held {
		h.personTypes(keys)
	}
	h.publish()
}

func (h *holder) personTypes(keys []byte) {
	// Ctrl+C may be a person's only way to end a program that is stuck.
	if h.keyboard.taken && (!h.stalled || string(keys) != aca.CtrlC) {
		h.keyboard.held = append(h.keyboard.held, bytes.Clone(keys))
		return
	}
	h.pty.write(keys)
	h.hub.Input(keys)
	if navigation().Match(keys) && bytes.HasPrefix(keys, []byte("\x1b[<")) {
		// A mouse that passes over the terminal is not typing.
		return
	}
	now := time.Now()
	h.keyboard.typedAt, h.keyboard.wroteAt = now, now
	// An open question takes one Enter. What follows it finds the box, whatever the screen still shows.
	submits := bytes.Contains(keys, []byte(aca.Enter)) || bytes.Contains(keys, []byte(h.submitKey()))
	if submits && (string(keys) != aca.Enter || !h.watch.questions.takesKeys()) {
		h.keyboard.enteredAt = now
	}
	h.leftover.yield(h.watch.reading)
	if !h.watch.working {
		h.report.Looked = true
	} else if h.watch.reading.Text != "" || submits {
		h.keyboard.queuedIn = h.watch.turns
	}
	h.watch.personTyped(keys, now)
}

// press types keys of our own.
func (h *holder) press(keys string) {
	if h.watch.term.Modes().AppCursorKeys {
		for _, arrow := range [...]string{aca.Up, aca.Down, aca.Right, aca.Left} {
			keys = strings.ReplaceAll(keys, arrow, "\x1bO"+arrow[2:])
		}
	}
	h.send(keys)
}

// paste puts in text that has been through aca.Clean.
func (h *holder) paste(texts ...string) {
	if !h.watch.term.Modes().BracketedPaste {
		h.send(strings.Join(texts, ""))
		return
	}
	h.send(pasteStart + strings.Join(texts, pasteEnd+pasteStart) + pasteEnd)
}

// checkPastable refuses text that would act as keys in a program without bracketed paste.
func (h *holder) checkPastable(text string) error {
	// A terminal in line mode drops what is past its limit, which is 1,024 bytes on macOS.
	const maxPlainLine = 1000
	if !h.watch.term.Modes().BracketedPaste && (strings.ContainsAny(text, "\n\t") || len(text) > maxPlainLine) {
		return rpc.Errorf(rpc.CodeRefused, "notPastable",
			"the program has no bracketed paste, so it takes only one line of up to %d bytes, without tabs", maxPlainLine)
	}
	return nil
}

func (h *holder) send(input string) {
	h.pty.write([]byte(input))
	h.hub.Input([]byte(input))
	h.keyboard.wroteAt = time.Now()
	h.watch.typed(h.keyboard.wroteAt)
}
