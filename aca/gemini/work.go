package gemini

import (
	"slices"
	"strings"
	"unicode"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// readWork looks for a status between the box and the conversation's last entry, past whatever
// else is drawn there: queued prompts, a list of tasks, a notice. rule is the status rule, or -1.
func readWork(r *aca.Reading, above []screen.Row, rule int) {
	entry := rows.Above(above, len(above)-1, func(row screen.Row) bool { return strings.ContainsRune(entrySigns, sign(row)) })
	for y := entry + 1; y < len(above); y++ {
		if row := above[y]; isStatus(row, y == rule-1) {
			r.Turn = true
			if y != rule-1 && strings.Contains(row.Text, compressing) {
				r.Doing = rpc.DoingCompacting
			} else if slices.ContainsFunc(retries, func(words string) bool { return strings.Contains(row.Text, words) }) {
				r.Doing = rpc.DoingRetrying
			}
		}
	}
	switch {
	case r.Turn || entry < 0:
	case strings.HasPrefix(above[entry].Text, cancelled):
		r.Ended = rpc.TurnInterrupted
	case startsWithAny(above[entry].Text, failures):
		r.Ended = rpc.TurnError
	}
}

// sign returns the rune that starts a row in its first two columns, or a space. The text of
// replies and tools is indented further, so it cannot imitate one.
func sign(row screen.Row) rune {
	return rows.At(row, min(1, rows.Indent(row.Text))).Rune
}

// isStatus reports whether a row shows work. Just above the rule, only a status can stand.
func isStatus(row screen.Row, onRule bool) bool {
	first := sign(row)
	switch {
	case rows.IsBraille(first) || strings.ContainsRune(spinners, first):
		return true
	case first == ' ' && !onRule, strings.ContainsRune(string([]rune{topCorner, side, bottomCorner}), first):
		return false
	}
	word, rest, _ := strings.Cut(strings.TrimSpace(row.Text), " ")
	spins := word == string(first) && !unicode.IsLetter(first) && first != '?' && (onRule || strings.HasPrefix(rest, compressing))
	return spins || timer().MatchString(row.Text) || strings.Contains(row.Text, awaitingInput)
}
