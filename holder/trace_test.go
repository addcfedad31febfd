package holder

import (
	"strings"
	"testing"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// chat has its box in the last row, with "hint" as the placeholder. Above a draft, a row
// that starts with "reply" may still be streaming.
var chat = &aca.CLI{Kind: "chat", Read: func(s *screen.Snapshot) (r aca.Reading) {
	last := rows.Last(s.Rows)
	if last < 0 {
		return r
	}
	switch text := s.Rows[last].Text; text {
	case "ask":
		r.Question = &rpc.Question{Text: text}
	case "busy":
		r.Turn = true
	case "> hint":
		r.Box = state.BoxEmpty
	default:
		r.Box = state.BoxDraft
		r.Turn = strings.HasPrefix(s.Rows[max(0, last-1)].Text, "reply")
		r.Presumed = r.Turn
	}
	return r
}}

// shown draws a screen, and runs the timers until they run out.
func shown(w *watch, text string) []string {
	w.output([]byte(draw(0, text).Data), w.now.Add(time.Minute))
	for due := w.due(); !due.IsZero(); due = w.due() {
		w.tick(due)
	}
	return w.texts()
}

func TestTheHistoryProvesATurnThatNeverShowed(t *testing.T) {
	const history = "> fix it\nreply\n"
	for name, c := range map[string]struct {
		after  string
		echoed bool
		turns  int
	}{
		"a reply":              {history + "> fix it\n\nreply\n> hint", false, 1},
		"a question":           {history + "> fix it\nask", false, 1},
		"only the prompt":      {history + "> fix it\n> hint", true, 0},
		"a rule with a name":   {history + "> fix it\n── name ─\n> hint", true, 0},
		"a notice":             {history + "> fix it\n          notice\n> hint", true, 0},
		"only the earlier one": {history + "> hint", false, 0},
		"a covered box":        {history + "ask", false, 0},
		"still in the box":     {history + "\n> fix it", false, 0},
		"a CLI that signals":   {history + "> fix it\nreply\n> hint" + report(0, "idle").Data, false, 0},
	} {
		w := newWatch(40, 10, chat, "q", time.Unix(1, 0))
		empty := shown(w, history+"\n> hint")
		w.trace = traceOf("fixit", empty, shown(w, history+"\n> fix it"))
		if shown(w, c.after); w.trace.echoed != c.echoed || w.turns != c.turns {
			t.Errorf("%s: echoed %v and %d turns", name, w.trace.echoed, w.turns)
		}
	}
}

func TestADraftBeginsNoTurn(t *testing.T) {
	for before, want := range map[string]rpc.Hold{"reply\n> hint": rpc.HoldDraft, "busy": rpc.HoldTurn} {
		w := newWatch(40, 10, chat, "q", time.Unix(1, 0))
		for _, text := range []string{"> hint", before, "reply\n> h", "reply\n> half"} {
			shown(w, text)
		}
		if got := w.verdict().HeldBy; got != want {
			t.Errorf("after %q: held by %s, want %s", before, got, want)
		}
	}
}
