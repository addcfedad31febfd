package holder

import (
	"strings"
	"time"
	"unicode/utf8"

	"agentd/aca"
	"agentd/internal/state"
)

// redrawLimit is how long a key of ours may take to show.
const redrawLimit = 2 * time.Second

// pasted is text that the holder has put in the input box.
type pasted struct {
	input *aca.Input
	text  string
	// squeezed is the text in the form in which boxes are compared.
	squeezed string
	command  bool
}

// fills reports whether the box holds this text and nothing else: all of it, its tail
// where the start is out of sight, or paste labels that stand for parts of it.
func (p *pasted) fills(reading aca.Reading) bool {
	shown := aca.Squeeze(reading.Text)
	if reading.Box != state.BoxDraft || shown == "" {
		return false
	}
	// A command's sign may have turned into the box's own mark.
	if shown == p.squeezed || (p.command && shown == p.squeezed[1:]) {
		return true
	}
	parts := []string{shown}
	if p.input.PasteLabel != nil {
		parts = p.input.PasteLabel.Split(shown, -1)
	}
	if len(parts) == 1 {
		return reading.Clipped && strings.HasSuffix(p.squeezed, shown)
	}
	return strings.HasSuffix(p.squeezed, parts[len(parts)-1]) && (reading.Clipped || strings.HasPrefix(p.squeezed, parts[0]))
}

// fillsRoughly is fills for a screen on which characters of unsure width may have slipped.
func (p *pasted) fillsRoughly(reading aca.Reading) bool {
	return p.fills(reading) || (reading.Box == state.BoxDraft && aca.Resembles(reading.Text, p.text, reading.Clipped))
}

// after returns the other text that stands before this one in the box, if that is all there is.
func (p *pasted) after(reading aca.Reading) (other string, ok bool) {
	return strings.CutSuffix(aca.Squeeze(reading.Text), p.squeezed)
}

// awaitTurnToType waits until the CLI has taken all its input and the screen has been read.
func (h *holder) awaitTurnToType() bool {
	return h.awaitEffect(redrawLimit, func(aca.Reading) bool { return h.listens() })
}

// clearBox empties the box. The caller knows that no person's text is in it.
func (h *holder) clearBox() bool {
	const maxRounds = 5000
	for range maxRounds {
		if !h.awaitTurnToType() {
			return false
		}
		before := h.watch.reading
		if before.Box != state.BoxDraft {
			return before.Box == state.BoxEmpty
		}
		clearing := h.keys().Clear
		if clearing == nil {
			return false
		}
		pressedAt := time.Now()
		h.press(clearing(before))
		if !h.awaitEffect(redrawLimit, func(now aca.Reading) bool {
			// The tail of a tall draft may look the same after a part has gone.
			return now.Box != before.Box || now.Text != before.Text || now.Mode != before.Mode || now.Normal != before.Normal ||
				(now.Clipped && h.watch.lastOutput.After(pressedAt))
		}) {
			return false
		}
	}
	return false
}

// backOut takes our text off the end of a person's, and never more than ours.
func (h *holder) backOut(theirs string) bool {
	// A backspace may take a whole cluster, so each round stays well short of what is left.
	const runesPerCluster, roundsWithoutChange = 8, 40
	for unchanged := 0; unchanged < roundsWithoutChange; {
		if !h.awaitTurnToType() {
			return false
		}
		shown := aca.Squeeze(h.watch.reading.Text)
		ours, ok := strings.CutPrefix(shown, theirs)
		if !ok || ours == "" || h.watch.reading.Box != state.BoxDraft {
			return ok && ours == ""
		}
		pressedAt := time.Now()
		h.press(strings.Repeat(h.keys().Erase, max(1, utf8.RuneCountInString(ours)/runesPerCluster)))
		if !h.awaitEffect(redrawLimit, func(aca.Reading) bool { return h.watch.lastOutput.After(pressedAt) }) {
			return false
		}
		h.pauseUntil(pressedAt.Add(echoQuiet))
		if unchanged++; aca.Squeeze(h.watch.reading.Text) != shown {
			unchanged = 0
		}
	}
	return false
}

// leftover is text that is not a person's, and is to be cleared when it shows in the box.
type leftover struct {
	// text is a paste that was given up while the box was out of sight, or whose turn we have interrupted.
	text *pasted
	// restored is true from our interrupt, which may bring its prompt back, until a person types or the screen is still.
	restored bool
	// deaf is true while a paste has had no output after it.
	deaf bool
}

func (l *leftover) shows(reading aca.Reading) bool {
	return reading.Box == state.BoxDraft && (l.restored || (l.text != nil && l.text.fillsRoughly(reading)))
}

// yield gives the box to a person who types. What then comes into an empty one may be theirs.
func (l *leftover) yield(reading aca.Reading) {
	l.restored = false
	if reading.Box == state.BoxEmpty {
		l.text = nil
	}
}

// sweep starts clearing the box if it shows a leftover.
func (h *holder) sweep() {
	// A new size outdates the reading, so it comes first.
	h.fit()
	if h.keyboard.taken || !h.watch.current() || h.hasExited() {
		return
	}
	if !h.leftover.shows(h.watch.reading) {
		h.leftover.restored = h.leftover.restored && !h.watch.view.Still
		return
	}
	if time.Since(h.keyboard.typedAt) < echoQuiet {
		time.AfterFunc(echoQuiet, h.tick)
		return
	}
	h.keyboard.taken, h.leftover = true, leftover{}
	go func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		h.clearBox()
		h.releaseKeyboard()
	}()
}
