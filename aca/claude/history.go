package claude

import (
	"strings"

	"agentd/internal/rows"
	"agentd/internal/screen"
	"agentd/rpc"
)

// history is what the last item above the box says.
type history struct {
	spinning, compacting, awaitsPermission bool
	// settled is true if the item closes a turn.
	settled bool
	// replying is true if the item is a reply or a tool call, which no row has closed yet.
	replying   bool
	background bool
	ended      rpc.Turn
}

func readHistory(above []screen.Row) (h history) {
	y := rows.Above(above, len(above)-1, atEdge)
	// Warnings may follow the row that tells how a turn ended.
	for y >= 0 && strings.HasPrefix(above[y].Text, "∷ ") {
		if h.ended = ending(strings.TrimPrefix(above[y].Text, "∷ ")); h.ended != "" {
			h.settled = true
			return h
		}
		above = above[:y]
		y = rows.Above(above, y, atEdge)
	}
	if y >= 0 {
		if glyph, text, _ := strings.Cut(above[y].Text, " "); strings.Contains("· ✢ ✳ * ✶ ✻ ✽", glyph) {
			return readSpinnerRow(text, rows.Join(rows.Texts(above[y:])...))
		}
	}
	item := above[y+1:]
	if last := rows.Above(item, len(item)-1, isResultRow); last >= 0 {
		h.ended = ending(strings.TrimLeft(item[last].Text, " ⎿\u00a0"))
		h.settled = h.ended != ""
	}
	h.replying = !h.settled && y >= 0 && startsWithDot(above[y].Text, "")
	return h
}

// readSpinnerRow reads the spinner, or the row with the same glyph that a finished turn leaves.
func readSpinnerRow(text, item string) (h history) {
	_, afterVerb, _ := strings.Cut(text, " ")
	if amount, ok := strings.CutPrefix(afterVerb, "for "); ok && startsWithDigit(amount) && !strings.Contains(text, "…") {
		// "Baked for 3s", or "Waiting for 1 background agent", which outlasts the agent.
		return history{settled: true, background: strings.Contains(item, " still running")}
	}
	h.spinning = strings.Contains(text, "…") || strings.Contains(strings.ToLower(text), "retrying")
	h.compacting = h.spinning && strings.HasPrefix(text, "Compacting")
	h.awaitsPermission = strings.HasPrefix(text, "Waiting for permission")
	return h
}

// startsWithDot reports whether the words follow the dot of a reply or an agent, which is ⏺ on macOS.
func startsWithDot(text, words string) bool { return hasAnyPrefix(text, "● "+words, "⏺ "+words) }

func isResultRow(row screen.Row) bool { return strings.HasPrefix(row.Text, "  ⎿") }

func ending(text string) rpc.Turn {
	switch {
	case hasAnyPrefix(text, "Interrupted ·", "Rejected "):
		return rpc.TurnInterrupted
	case strings.HasPrefix(text, "API Error"):
		return rpc.TurnError
	}
	return ""
}
