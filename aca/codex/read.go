package codex

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/rows"
	"agentd/internal/screen"
	"agentd/internal/state"
	"agentd/rpc"
)

// read is the screen parser. A reply can quote any of Codex's words but not their styles,
// nor take the cursor, so every rule rests on those.
func read(s *screen.Snapshot) aca.Reading {
	r := aca.Reading{Session: titleThread(s.Title)}
	if r.Signal = rows.Signal(s.Status); r.Signal == state.SignalNone {
		r.Signal = titleSignal(s.Title)
	}
	if b, ok := findBox(s); ok {
		readBox(s, b, &r)
	} else if !readDialog(s, &r) {
		last := rows.Last(s.Rows)
		r.Menu = last >= 0 && len(hintsIn(s.Rows[last:last+1])) > 0
		r.Why = "the cursor is in no input box, and no known question is open"
	}
	return r
}

func readBox(s *screen.Snapshot, b box, r *aca.Reading) {
	r.Box, r.Why = state.BoxEmpty, "the cursor is in the box, which shows its placeholder"
	if !b.empty {
		r.Box, r.Why = state.BoxDraft, "the cursor is in the box, which has no placeholder"
		r.Text, r.Clipped = b.draft()
		r.Mode = b.mode(r.Text, r.Clipped)
	}
	f := readFooter(b.footer)
	r.Model, r.Turn = f.model, f.turn
	r.Menu = f.overlay || (!b.empty && hasPopup(b.above))
	// The box is drawn before the session begins, and before a trust dialog. A draft of
	// several rows may have pushed out the footer that would tell.
	r.Starting = s.Status.State == "" && !f.started && len(b.inside) == 1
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

// titleSignal stands in for OSC 7501, which older versions do not send.
func titleSignal(title string) state.Signal {
	switch {
	case title == "":
		return state.SignalNone
	case strings.Contains(title, "[ ! ] Action Required") || strings.Contains(title, "[ . ] Action Required"):
		return state.SignalBlocked
	case strings.ContainsFunc(title, rows.IsBraille):
		return state.SignalWorking
	}
	return state.SignalIdle
}

// titleThread returns the start of the thread's id, which launch puts last in the title.
func titleThread(title string) string {
	// Ids made in the same millisecond share their first 13 characters.
	const enough = 24
	id := strings.TrimSuffix(title[strings.LastIndexByte(title, ' ')+1:], "...")
	if len(id) < enough || !startsID(id) {
		return ""
	}
	return id
}
