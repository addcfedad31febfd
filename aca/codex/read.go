package codex

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// unsureStartFor is how long a first box must stand if nothing shows whether its session has begun.
const unsureStartFor = 10 * time.Second

// read is the screen parser. A reply can quote any of Codex's words but not their styles,
// nor take the cursor, so every rule rests on those.
func read(s *screen.Snapshot) aca.Reading {
	t := readTitle(s.Title)
	r := aca.Reading{Session: t.thread}
	r.Signal = cmp.Or(rows.Signal(s.Status), t.signal)
	if b, ok := findBox(s); ok {
		readBox(s, b, t, &r)
	} else if !readDialog(s, &r) {
		r.Menu, r.Why = isPanel(s), "the cursor is in no input box, and no known question is open"
	}
	return r
}

// isPanel knows a screen that a person opened by the keys at its foot. One with the shape of a
// dialog counts only by its title, or by a key that no question has.
func isPanel(s *screen.Snapshot) bool {
	last := rows.Last(s.Rows)
	if last < 0 {
		return false
	}
	keys := hintsIn(s.Rows[last : last+1])
	heading, _ := splitTitle(s.Rows[:last])
	if keys.offer(panelsOnlyDo...) || startsWithAny(heading, titlesPicker) {
		return true
	}
	_, asks := rows.ReadShape(s)
	return len(keys) > 0 && !asks
}

func readBox(s *screen.Snapshot, b box, t title, r *aca.Reading) {
	r.Box, r.Why = state.BoxEmpty, "the cursor is in the box, which shows its placeholder"
	if !b.empty {
		r.Box, r.Why = state.BoxDraft, "the cursor is in the box, which has no placeholder"
		r.Text, r.Clipped = b.draft()
		// Older versions run a ! even behind a space. The footer says so, if it has room and the version is not very old.
		if len(b.above) == 0 || !slices.ContainsFunc(b.footer, hasText) || (s.Status.State == "" && t.thread == "") {
			r.MayRun = string(shellMark)
		}
		r.Mode = b.mode(r)
	}
	// A person may have turned the spinner off, and streaming text hides the status line.
	if r.Signal == state.SignalNone && t.quiet && !mayBeStreaming(b.above) {
		r.Signal = state.SignalIdle
	}
	f := readFooter(b.footer)
	r.Model, r.Turn, r.Inserting, r.Normal = f.model, f.turn, f.inserting, f.normal
	r.Menu = f.overlay || (!b.empty && hasPopup(b.above))
	// The box is drawn before the session begins, and before a trust dialog. A draft of
	// several rows may have pushed out the footer that would tell.
	if s.Status.State == "" && (b.empty || len(b.inside) == 1) {
		unsure := !f.started && t.thread == ""
		r.Starting = t.starting || (unsure && f.bare) || (t.thread == "" && isLoading(b.above))
		if unsure {
			r.Settle = unsureStartFor
		}
	}
	readAbove(b.above, r)

	// A command in a turn is listed as background work too, and streaming text hides the turn.
	r.Background = r.Background && r.Signal != state.SignalWorking
	// With no interrupt key, only a signal tells streaming from rest. A new session's dots move at rest.
	r.Mute = r.Signal == state.SignalNone && !slices.ContainsFunc(s.Rows, func(row screen.Row) bool {
		return strings.ContainsFunc(row.Text, rows.IsBraille)
	})
	if r.Question == nil && !b.empty && s.Status.State == string(state.SignalBlocked) {
		// Codex keeps a dialog back while a person types.
		r.Question = &rpc.Question{Kind: rpc.QuestionOther, Text: "Codex will ask a question once the typing stops.", Cut: true}
	}
	if r.Question != nil && !b.empty {
		r.Question.HeldBy = rpc.HoldDraft
	}
}

// isLoading knows the greeting of a session that has not begun. Only the latest counts, since a
// notice leaves the first one in the history. A narrow window cuts off the frame's right side.
func isLoading(above []screen.Row) bool {
	for _, row := range slices.Backward(above) {
		if model, ok := strings.CutPrefix(row.Text, labelModel); ok {
			return strings.HasPrefix(strings.TrimSpace(model), saysLoading)
		}
	}
	return false
}
