package holder

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

const (
	// pasteLimit is how long a paste may go without any sign of progress.
	pasteLimit = 8 * time.Second
	// An Enter that leaves the text in the box is pressed again, up to maxEnters in all:
	// after enterAgainAfter if the CLI has drawn since, and otherwise after redrawLimit.
	enterAgainAfter = 600 * time.Millisecond
	maxEnters       = 3
)

// delivery is one guarded attempt to submit a message. It runs with the holder's lock and
// the keyboard, and pastes at most once.
type delivery struct {
	*holder
	offer   Offer
	program int
	text    pasted
	// empty is the screen before the paste.
	empty []string

	pastedAt, firstEnteredAt time.Time
	enters                   int
	// shown is true once the box has held our text.
	shown bool
	// exposed is true if a person could have submitted or changed our text.
	exposed bool
	// abandoned is true if the outcome is told while our text is still in the CLI, or on its way there.
	abandoned bool
	// earlier is what was left over before the paste, and may yet turn up in front of it.
	earlier *pasted
}

func (d *delivery) run() (Outcome, string) {
	if outcome, reason := d.pasteIfSafe(); outcome != OutcomePending {
		return outcome, reason
	}
	for {
		if outcome, reason := d.advance(); outcome != OutcomePending {
			return outcome, reason
		}
	}
}

func (d *delivery) pasteIfSafe() (Outcome, string) {
	if d.offer.When == rpc.WhenInterrupt && d.inbox.interruptedFor != d.offer.ID && d.holdOn(true) == "" && !d.personsTurnMayFollow() {
		d.inbox.interruptedFor = d.offer.ID
		d.interruptTurn()
	}
	d.report.Delivery.Interrupted = d.inbox.interruptedFor == d.offer.ID
	hold := d.holdOn(d.offer.When == rpc.WhenNow && d.watch.cli != nil && d.watch.cli.Input.SendsInTurn)
	switch {
	case d.inbox.withdrawn:
		return OutcomeWithdrawn, ""
	case hold != "":
		return OutcomeRefused, string(hold)
	case d.personsTurnMayFollow():
		return OutcomeRefused, string(rpc.HoldTurn)
	case d.watch.cli.Kind != d.offer.Kind:
		return OutcomeRefused, "another program is in the foreground"
	}
	pastes, err := Compose(d.watch.cli, d.offer.Text, d.offer.Command)
	whole := strings.Join(pastes, "")
	keys := d.keys()
	if err == nil {
		err = cmp.Or(keys.unsendable, d.checkPastable(whole))
	}
	if err != nil {
		return OutcomeFailed, err.Error()
	}
	d.program = d.foreground.changes
	d.text = pasted{input: &keys.Input, text: whole, squeezed: aca.Squeeze(whole), command: d.offer.Command}
	d.report.Delivery.Turnless = d.offer.Command || (d.watch.reading.Mute && d.watch.cli.Transcripts == nil)
	d.empty = d.watch.texts()
	d.earlier, d.leftover = d.leftover.text, leftover{}
	d.pastedAt = time.Now()
	if d.watch.reading.Normal && keys.Insert != "" {
		d.press(keys.Insert)
	}
	d.paste(pastes...)
	d.awaitPaste()
	return OutcomePending, ""
}

// awaitPaste waits until the box shows our text or a dialog has taken its place, for as
// long as the CLI goes on reading or the box goes on changing. A terminal passes a long paste
// on in parts, of 1 kB on macOS, and on a busy machine the CLI may work on one for seconds.
func (d *delivery) awaitPaste() {
	const workLimit = 30 * time.Second
	written, _ := d.pty.progress()
	var readAt time.Time
	over := func() bool {
		return d.oursAlone() || d.dialogHasKeys() || d.programGone() || (d.inbox.withdrawn && !d.abandoned)
	}
	for {
		d.awaitRead(echoLimit, over)
		before := d.watch.reading.Text
		limit := pasteLimit
		if before != "" && d.personJustTyped() {
			limit = redrawLimit
		}
		d.awaitScreen(limit, func(now aca.Reading) bool { return over() || now.Text != before })
		if d.hasExited() || over() {
			return
		}
		if now, _ := d.pty.progress(); now != written {
			written, readAt = now, time.Now()
		} else if d.watch.reading.Text == before && (time.Since(readAt) > workLimit || !d.isBusy()) {
			return
		}
	}
}

// advance looks at the box and takes one step.
func (d *delivery) advance() (Outcome, string) {
	listening := d.awaitListening()
	current := d.awaitScreen(redrawLimit, func(aca.Reading) bool { return true })
	d.checkForeground()
	reading := d.watch.reading
	d.exposed = d.exposed || d.keyboard.enteredAt.After(d.pastedAt)
	ours := d.oursAlone()
	d.shown = d.shown || ours
	switch {
	case d.hasExited() || d.programGone():
		return d.afterProgramEnded()
	case d.enters > 0 && current && !ours && d.wentIn():
		return OutcomeSubmitted, ""
	case d.inbox.withdrawn && d.enters == 0 && !d.exposed:
		d.abandoned = true
		return OutcomeWithdrawn, ""
	case !listening && !d.shown && !d.exposed:
		d.abandoned = true
		return OutcomeFailed, stallWhy
	case !listening:
		withdrawn := d.inbox.withdrawn
		d.await(0, func() bool { return !d.stalled || d.inbox.withdrawn != withdrawn })
	case current && d.takenAs() != aca.ModePrompt && !d.exposed && (ours || !d.personJustTyped()):
		return d.giveUp(fmt.Sprintf("%s would run this text as %s; put a word before it, or send it with --command", d.watch.cli.Name, d.takenAs()))
	case !current || !d.watch.current() || reading.Box == state.BoxAbsent || (ours && !d.safeToEnter() && !reading.Menu):
		d.standBy()
	case ours && d.safeToEnter() && d.enters < maxEnters:
		d.enter()
	case ours && d.offer.Command:
		return d.giveUp("the CLI did not take the command; agentd peek may show why")
	case ours:
		return d.giveUp("the CLI did not take Enter")
	case reading.Box == state.BoxEmpty:
		return d.afterVanishing()
	default:
		return d.afterOtherText()
	}
	return OutcomePending, ""
}

func (d *delivery) oursAlone() bool {
	_, waiting := d.pty.progress()
	if d.exposed {
		// A small difference may then be a person's edit.
		return waiting == 0 && d.text.fills(d.watch.reading)
	}
	return waiting == 0 && d.text.fillsRoughly(d.watch.reading)
}

// personJustTyped reports whether a person's keys may have reached the box unseen before our text.
func (d *delivery) personJustTyped() bool {
	return d.keyboard.typedAt.After(d.pastedAt.Add(-pasteLimit))
}

// takenAs returns what Enter would make of a message, if not a prompt.
func (d *delivery) takenAs() aca.Mode {
	if d.offer.Command || d.watch.reading.Box != state.BoxDraft {
		return aca.ModePrompt
	}
	if sign := d.watch.reading.MayRun; sign != "" && strings.HasPrefix(d.text.squeezed, sign) {
		return aca.ModeShell
	}
	return d.watch.reading.Mode
}

func (d *delivery) programGone() bool { return d.foreground.changes != d.program }

func (d *delivery) dialogHasKeys() bool {
	reading := d.watch.reading
	return reading.Box == state.BoxAbsent && (reading.Question != nil || reading.Signal == state.SignalBlocked)
}

// safeToEnter reports whether Enter can only submit the box.
func (d *delivery) safeToEnter() bool {
	reading, verdict := d.watch.reading, d.watch.verdict()
	switch {
	case reading.Starting || (reading.Menu && !d.offer.Command) || d.takenAs() != aca.ModePrompt:
		return false
	case d.text.input.SendsInTurn:
		// Left in the box, our text would keep the question from its person.
		return true
	}
	// Our own paste may be the motion.
	return verdict.HeldBy != rpc.HoldQuestion && !reading.Turn && (!verdict.InTurn || reading.Signal == state.SignalNone)
}

func (d *delivery) enter() {
	if gapEnds := d.pastedAt.Add(d.text.input.SubmitGap); time.Now().Before(gapEnds) {
		d.pauseUntil(gapEnds)
		return
	}
	if !d.listens() {
		return
	}
	enteredAt := time.Now()
	if d.enters == 0 {
		d.firstEnteredAt, d.inbox.submitted = enteredAt, &d.text
		view := d.watch.view
		d.report.Delivery.Turns = d.watch.turns
		d.report.Delivery.Joined = d.watch.verdict().InTurn && !view.Moving
		if !d.report.Delivery.Turnless && !d.report.Delivery.Joined {
			d.watch.trace = traceOf(d.text.squeezed, d.empty, d.watch.texts())
		}
	}
	d.enters++
	d.press(d.text.input.Submit)
	left := func(aca.Reading) bool { return !d.oursAlone() }
	if !d.awaitEffect(enterAgainAfter, left) && (!d.watch.lastOutput.After(enteredAt) || d.turnStarted()) {
		d.awaitEffect(redrawLimit, left)
	}
}

func (d *delivery) turnStarted() bool { return d.watch.turns > d.report.Delivery.Turns }

// wentIn reports whether our text's absence after Enter means that the CLI has it.
// A dialog that merely covers the box does not.
func (d *delivery) wentIn() bool {
	if d.watch.reading.Box != state.BoxAbsent {
		return d.watch.reading.Box == state.BoxEmpty || d.offer.Command
	}
	return d.report.Delivery.Turnless || (d.turnStarted() && !d.report.Delivery.Joined)
}

// standBy gives the keyboard back, since a person may have a question to answer, until
// the box can be acted on.
func (d *delivery) standBy() {
	// Before the release, since the keys that were held back reach the box too.
	typedAt, withdrawn := d.keyboard.typedAt, d.inbox.withdrawn
	d.releaseKeyboard()
	visible := d.watch.reading.Box != state.BoxAbsent
	d.await(0, func() bool {
		reading := d.watch.reading
		d.exposed = d.exposed || (visible && d.keyboard.typedAt.After(typedAt))
		typedAt, visible = d.keyboard.typedAt, reading.Box != state.BoxAbsent
		switch {
		case d.programGone() || d.inbox.withdrawn != withdrawn:
			return true
		case !d.watch.current():
			return false
		case d.oursAlone():
			d.shown = true
			return d.safeToEnter() || (d.takenAs() != aca.ModePrompt && !d.exposed)
		}
		return visible || (d.enters > 0 && d.wentIn())
	})
	d.takeKeyboard()
}

func (d *delivery) afterProgramEnded() (Outcome, string) {
	switch {
	case d.enters > 0 && d.offer.Command:
		return OutcomeSubmitted, ""
	case d.enters > 0 || d.exposed:
		return OutcomeUnconfirmed, "the CLI ended while the message went in"
	}
	return OutcomeRefused, string(rpc.HoldExited)
}

// afterVanishing handles an empty box when we have not pressed Enter.
func (d *delivery) afterVanishing() (Outcome, string) {
	if !d.shown && !d.exposed && d.awaitScreen(redrawLimit, func(now aca.Reading) bool { return now.Box != state.BoxEmpty }) {
		return OutcomePending, ""
	}
	switch {
	case d.exposed:
		return OutcomeUnconfirmed, "a person typed while the message stood in the input box"
	case d.watch.questions.openedAt.After(d.pastedAt):
		// A dialog swallowed the paste, so nothing of it is in the CLI.
		return OutcomeRefused, string(rpc.HoldQuestion)
	case !d.shown:
		// It may show at any time, with a person's Enter right behind it.
		d.leftover = leftover{text: &d.text, deaf: !d.watch.lastOutput.After(d.pastedAt)}
		return OutcomeUnconfirmed, "the program read the text, but has not shown it"
	}
	d.leftover.text = &d.text
	return OutcomeFailed, "the input box did not keep the text"
}

// afterOtherText handles a box that holds something other than our text alone.
func (d *delivery) afterOtherText() (Outcome, string) {
	if d.exposed {
		return OutcomeUnconfirmed, "a person typed while the message stood in the input box"
	}
	theirs, onlyBefore := d.text.after(d.watch.reading)
	if onlyBefore && d.enters == 0 && d.backOut(theirs) {
		d.leftover.text = d.earlier
		return OutcomeRefused, string(rpc.HoldDraft)
	}
	if onlyBefore || d.personJustTyped() {
		return OutcomeUnconfirmed, "the message met a draft in the input box, and was left there"
	}
	return d.giveUp("the input box did not show the text as it was pasted")
}

// giveUp clears a box that holds only what we put there.
func (d *delivery) giveUp(reason string) (Outcome, string) {
	// With no sign of life after Enter, the CLI may yet act on it, and that too would empty the box.
	heard := d.watch.lastOutput.After(d.firstEnteredAt)
	if d.clearBox() && (d.enters == 0 || (heard && !d.await(enterAgainAfter, d.turnStarted))) {
		return OutcomeFailed, reason
	}
	d.leftover.text = &d.text
	return OutcomeUnconfirmed, reason
}

// takeBack clears an abandoned text once the CLI has taken it in. People's keys are held back
// until then, so that no Enter can follow it.
func (d *delivery) takeBack() {
	for awake := false; !awake && !d.hasExited(); awake = d.awaitListening() {
		d.await(0, func() bool { return !d.stalled })
		d.awaitPaste()
	}
	theirs, onlyBefore := d.text.after(d.watch.reading)
	switch {
	case d.hasExited() || d.programGone():
	case onlyBefore && theirs != "":
		d.backOut(theirs)
	case d.watch.reading.Box != state.BoxDraft || (d.personJustTyped() && !d.oursAlone()) || !d.clearBox():
		d.leftover.text = &d.text
	}
}
