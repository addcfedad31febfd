package kilo

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func (p parent) read(s *screen.Snapshot) (r aca.Reading) {
	if s.Modes.AltScreen && slices.ContainsFunc(s.Rows, isStrayLog) && slices.ContainsFunc(s.Rows, barred) {
		r.Garbled, r.Menu, r.Why = true, true, "Kilo has printed its log over the screen"
		return r
	}
	r = p.Read(s)
	switch {
	case r.Question != nil:
		rename(r.Question)
	case r.Box == state.BoxAbsent && !r.Menu && waitsForNetwork(s):
		r.Turn, r.Doing, r.Why = true, rpc.DoingRetrying, "Kilo waits for the network, and then goes on by itself"
	}
	return r
}

// isStrayLog finds what Kilo prints, wherever its cursor is, as it asks about a plan. The entry's last line
// is a brace in the first column, which is a margin that no conversation reaches.
func isStrayLog(row screen.Row) bool { return strings.HasPrefix(row.Text, "}") }

func barred(row screen.Row) bool { return strings.HasPrefix(strings.TrimSpace(row.Text), bar) }

// rename gives a question the meaning that it has in Kilo.
func rename(q *rpc.Question) {
	if q.Kind == rpc.QuestionChoice && q.Text == planQuestion && q.Options[0].Label == newSessionLabel {
		q.Kind = rpc.QuestionPlan
	}
	for i, option := range q.Options {
		switch {
		case q.Kind == rpc.QuestionPlan && option.Label == refineLabel:
			q.Options[i].Refuses = true
		case q.Kind == rpc.QuestionApproval && option.Label == rejectButton:
			q.Options[i].Note = true
		}
	}
	grants.Mark(q)
}

// waitsForNetwork finds the panel that takes the box's place. Its text starts nearer to the bar than any other's.
func waitsForNetwork(s *screen.Snapshot) bool {
	for y := rows.Above(s.Rows, len(s.Rows)-1, barred); y >= 0 && barred(s.Rows[y]); y-- {
		if text := strings.TrimSpace(s.Rows[y].Text); strings.HasPrefix(text, bar+" "+networkLost) || strings.HasPrefix(text, bar+" "+networkBack) {
			return true
		}
	}
	return false
}
