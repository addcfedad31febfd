package holder

import (
	"cmp"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

const (
	defaultQuiet = 4 * time.Millisecond
	// readWithin bounds how stale a reading gets while output never pauses.
	readWithin = 50 * time.Millisecond
	// partialFor is how long a redraw that is plainly not whole may pause, as it does on a busy machine.
	partialFor = time.Second
	// muteStillFor is how long a screen that cannot show a turn must stand to count as finished.
	muteStillFor = 400 * time.Millisecond
	// A screen that no rule knows stops being "starting" once it has stood this long.
	unknownStartFor = 3 * time.Second
	blankStartFor   = 15 * time.Second
	// takingFor is the longest that a CLI is thought to work on a prompt before it shows the turn.
	takingFor = 2 * time.Minute
)

// watch turns a program's output into a View. It has no clock or timer of its own, so
// the holder and Replay drive it alike: they call tick when due says.
type watch struct {
	term *screen.Terminal
	// cli is nil while no agent is in the foreground.
	cli *aca.CLI
	// needsPasteMode distrusts a box until the CLI turns bracketed paste on. In a shell,
	// the box may be left over from an earlier run.
	needsPasteMode bool
	// busy reports whether the CLI is using the CPU. A replay cannot tell, and has none.
	busy func() bool

	reading  aca.Reading
	finished bool
	// partial is true while the latest output has left a redraw halfway.
	partial bool
	view    state.View
	started bool
	// hadBox is true once an input box has counted since the start.
	hadBox bool
	// turns counts the turns seen to start. One turn may count twice, but none is missed.
	turns int

	motion    motion
	cuts      cuts
	shape     shape
	questions questions
	trace     trace

	unreadSince, lastOutput time.Time
	readySince, now         time.Time
	working                 bool
	// rested is true from a ready screen for as long as only a draft has come since.
	rested bool
	// draftAt is when the box last held text, unless a turn has shown since.
	draftAt time.Time
	starts  int
}

func newWatch(cols, rows int, cli *aca.CLI, idPrefix string, now time.Time) *watch {
	w := &watch{term: screen.New(cols, rows), questions: questions{prefix: idPrefix}}
	w.follow(cli, now)
	return w
}

// follow starts reading the screen as another program's.
func (w *watch) follow(cli *aca.CLI, now time.Time) {
	w.cli = cli
	w.term.NarrowGraphemes(cli != nil && cli.NarrowGraphemes)
	w.reading, w.finished, w.view = aca.Reading{}, false, state.View{}
	w.started, w.hadBox = cli == nil || cli.Kind == aca.Generic, false
	w.trace, w.rested = trace{}, false
	w.motion.reset(now)
	w.questions.close()
	w.touch(now)
	w.update(now)
}

func (w *watch) output(p []byte, now time.Time) screen.Effects {
	effects := w.term.Write(p)
	w.touch(now)
	if effects.FrameEnded {
		w.read(now, true)
		w.update(now)
	}
	return effects
}

// typed notes input, whose echo is not motion.
func (w *watch) typed(now time.Time) { w.motion.expectEcho(now) }

// personTyped notes keys that may also have answered the open question, even one out of sight.
func (w *watch) personTyped(keys []byte, now time.Time) {
	w.typed(now)
	if mayDecide(keys, w.reading) || (w.reading.Question == nil && !navigation().Match(keys)) {
		w.questions.spend(w.motion.rows, now)
	}
}

func (w *watch) resize(cols, rows int, now time.Time) {
	w.term.Resize(cols, rows)
	w.motion.expectEcho(now)
	w.questions.redrawnAt = now
	w.touch(now)
}

func (w *watch) touch(now time.Time) {
	w.lastOutput, w.partial = now, false
	if w.unreadSince.IsZero() {
		w.unreadSince = now
	}
}

// current reports whether the reading is of the whole screen as it stands.
func (w *watch) current() bool { return w.finished && w.unreadSince.IsZero() }

// due returns when tick has something to do, or the zero time.
func (w *watch) due() time.Time {
	var next time.Time
	consider := func(at time.Time) {
		if !at.IsZero() && (next.IsZero() || at.Before(next)) {
			next = at
		}
	}
	if !w.unreadSince.IsZero() {
		consider(w.unreadSince.Add(readWithin))
		if !w.term.InFrame() {
			consider(w.quietAt())
		}
	}
	for _, at := range [...]time.Time{w.motion.stopsAt(), w.muteStillAt(), w.stillAt(), w.answeredAt(), w.startEndsAt(), w.shape.countsAt, w.questions.renewsAt(w.now)} {
		if at.After(w.now) {
			consider(at)
		}
	}
	return next
}

func (w *watch) tick(now time.Time) {
	if !w.unreadSince.IsZero() {
		finished := !w.term.InFrame() && !now.Before(w.quietAt())
		if finished || !now.Before(w.unreadSince.Add(readWithin)) {
			w.read(now, finished)
		}
	} else if w.shape.hidden && !now.Before(w.shape.countsAt) {
		w.read(now, w.finished)
	}
	w.update(now)
}

func (w *watch) quietAt() time.Time {
	if w.partial {
		return w.lastOutput.Add(partialFor)
	}
	if w.cli != nil && w.cli.Quiet > 0 {
		return w.lastOutput.Add(w.cli.Quiet)
	}
	return w.lastOutput.Add(defaultQuiet)
}

func (w *watch) muteStillAt() time.Time {
	if !w.reading.Mute {
		return time.Time{}
	}
	return w.motion.changedAt.Add(muteStillFor)
}

func (w *watch) stillAt() time.Time {
	if w.readySince.IsZero() {
		return time.Time{}
	}
	return w.readySince.Add(state.StillFor)
}

func (w *watch) answeredAt() time.Time {
	if !w.trace.answered {
		return time.Time{}
	}
	return w.motion.changedAt.Add(answeredFor)
}

func (w *watch) startEndsAt() time.Time {
	switch {
	case w.started:
		return time.Time{}
	case w.reading.Settle > 0:
		return w.motion.changedAt.Add(w.reading.Settle)
	case w.motion.blank:
		return w.motion.changedAt.Add(blankStartFor)
	}
	return w.motion.changedAt.Add(unknownStartFor)
}

func (w *watch) read(now time.Time, finished bool) {
	snapshot := w.term.Snapshot()
	reading := w.parse(snapshot)
	if reading.Partial && !w.term.InFrame() && now.Before(w.lastOutput.Add(partialFor)) {
		w.partial, w.finished, w.unreadSince = true, false, now
		return
	}
	w.unreadSince = time.Time{}
	if !finished && !w.term.InFrame() {
		// No frame end will come to prompt the reading of the finished redraw.
		w.unreadSince = now
	}
	w.finished = finished
	w.reading = reading
	w.shape.observe(&w.reading, now)
	if w.reading.Presumed && w.rested {
		w.reading.Turn = false
	}
	w.trace.answered = false
	if finished && w.trace.text != "" && snapshot.Status.State == "" {
		w.trace.observe(rows.Texts(snapshot.Rows), w.reading)
	}
	w.motion.observe(snapshot, now)
	if !w.reading.Mute && !w.reading.Turn && w.reading.Box != state.BoxAbsent {
		w.motion.rest()
	}
	if finished || w.reading.Question != nil {
		w.questions.observe(&w.reading, snapshot.Status.Blocks, now)
	}
	if finished {
		w.cuts.observe(w.cli, snapshot, &w.reading, now)
	}
	if starts := snapshot.Status.Starts; starts != w.starts {
		w.starts = starts
		w.turns++
		w.readySince, w.view.SignalAt = time.Time{}, now
	}
}

// texts returns the rows of the screen as it stands.
func (w *watch) texts() []string { return rows.Texts(w.term.Snapshot().Rows) }

func (w *watch) parse(snapshot *screen.Snapshot) (reading aca.Reading) {
	if w.cli == nil {
		return reading
	}
	if err := aca.Contain(func() { reading = w.cli.Read(snapshot) }); err != nil {
		reading.Why = err.Error()
	}
	if w.needsPasteMode && !snapshot.Modes.BracketedPaste && reading.Box != state.BoxAbsent {
		reading.Box, reading.Why = state.BoxAbsent, "the CLI has not turned bracketed paste on"
	}
	return reading
}

// update rebuilds the view from the latest reading and the time.
func (w *watch) update(now time.Time) {
	w.now = now
	read := w.reading.Screen
	w.questions.tick(w.motion.rows, now)
	if read.Question != nil {
		read.Question = w.questions.open()
	}
	// These may have scrolled away, or be covered by a dialog.
	read.Model, read.ContextLimit = cmp.Or(read.Model, w.view.Model), cmp.Or(read.ContextLimit, w.view.ContextLimit)
	view := state.View{
		Screen:   read,
		Finished: w.finished && !now.Before(w.muteStillAt()),
		Moving:   read.Mute && now.Before(w.motion.stopsAt()),
		SignalAt: w.view.SignalAt,
		Cut:      state.Cut(w.cuts.latest),
	}
	known := read.Box != state.BoxAbsent || read.Question != nil || read.Menu || read.Turn
	if was := w.view.Question; was != nil && was.Kind == rpc.QuestionTrust && read.Question == nil {
		// The start goes on after a trust dialog, and the first box must settle like any other.
		w.started = false
	}
	if !w.hadBox && w.reading.Settle > 0 {
		// The first box must settle also where it was so long in coming that the start had timed out.
		w.started = false
	}
	// A CLI may start again in place.
	w.started = !read.Starting && (w.started || (known && w.reading.Settle == 0) || !now.Before(w.startEndsAt()))
	w.hadBox = w.started && (w.hadBox || read.Box != state.BoxAbsent)

	verdict := state.Merge(state.Evidence{Process: w.process(), View: view})
	working := verdict.InTurn && (read.Signal != state.SignalBlocked || w.working) && verdict.HeldBy != rpc.HoldStarting
	// A turn goes on under its dialog, also in a CLI that shows no sign of it there.
	working = working || (w.working && read.Question != nil && read.Signal == state.SignalNone)
	if (working && !w.working) || (w.trace.answered && !now.Before(w.answeredAt())) {
		w.turns++
		w.trace = trace{}
	}
	w.working = working
	w.rested = verdict.Ready || (w.rested && !working && read.Box != state.BoxAbsent && read.Question == nil)
	if read.Signal != w.view.Signal {
		view.SignalAt = now
	}
	if working {
		w.draftAt = time.Time{}
	} else if verdict.Draft || w.view.Box == state.BoxDraft {
		w.draftAt = now
	}
	if !verdict.Ready {
		w.readySince = time.Time{}
	} else if w.readySince.IsZero() || w.takesPrompt(now) {
		w.readySince = now
	}
	view.Still = verdict.Ready && !now.Before(w.stillAt())
	w.view = view
}

// takesPrompt reports whether a screen that is about to count as still only stands because the CLI is
// at work on what left its box. Gemini CLI lays a long prompt out for seconds before it shows the turn.
func (w *watch) takesPrompt(now time.Time) bool {
	return !w.view.Still && !now.Before(w.stillAt()) && now.Before(w.draftAt.Add(takingFor)) && w.busy != nil && w.busy()
}

func (w *watch) process() rpc.Process {
	if w.started && !w.reading.Starting {
		return rpc.ProcessRunning
	}
	return rpc.ProcessStarting
}

// verdict is the state that the screen and the signals give by themselves.
func (w *watch) verdict() state.State {
	return state.Merge(state.Evidence{Process: w.process(), View: w.view})
}
