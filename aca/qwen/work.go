package qwen

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// readWork reads the rows above the box. At rest a blank row lies on its rule, and whatever is
// drawn there instead means that it is not: a spinner, queued prompts, attachments or dictation.
func readWork(r *aca.Reading, above []screen.Row) {
	end := 1 + rows.Above(above, len(above)-1, func(row screen.Row) bool { return row.Text == "" })
	if onRule := above[end:]; len(onRule) > 0 {
		attached := attachment().MatchString(rows.Line(onRule))
		if attached && r.Box == state.BoxEmpty {
			r.Box, r.Why = state.BoxDraft, "the input box has attachments"
		}
		r.Turn = r.Turn || !attached || slices.ContainsFunc(onRule, spins)
	}
	last := rows.Above(above, end-1, hasSign)
	if last < 0 {
		return
	}
	words := rows.Line(rows.Columns(above[last:end], signColumn+1, len(above[last].Cells)))
	switch sign := signOf(above[last]); {
	case spins(above[last]) && clock().MatchString(words):
		// A phrase that just fills its row leaves a blank one below it.
		r.Turn = true
		readRetry(r, above[:last])
	case spins(above[last]):
		// Only compression leaves the box as it is, and draws its spinner as an entry.
		if !r.Turn {
			r.Turn, r.Doing = true, rpc.DoingCompacting
		}
	case r.Turn:
		readRetry(r, above[:end])
	case sign == errorSign && retryHint().MatchString(words):
		r.Ended, r.Failure = rpc.TurnError, retryHint().ReplaceAllString(words, "")
	case sign == cancelledSign, strings.HasPrefix(words, cancelled):
		r.Ended = rpc.TurnInterrupted
	}
}

func spins(row screen.Row) bool { return rows.IsBraille(signOf(row)) || signOf(row) == tmuxSpinner }

// readRetry reads the error that stands below the latest prompt or reply while Qwen Code counts down to another try.
func readRetry(r *aca.Reading, history []screen.Row) {
	y := rows.Above(history, len(history)-1, func(row screen.Row) bool {
		return signOf(row) == errorSign || strings.ContainsRune(spokenSigns, signOf(row))
	})
	if y < 0 || signOf(history[y]) != errorSign {
		return
	}
	words := rows.Line(rows.Columns(history[y:], signColumn+1, len(history[y].Cells)))
	if at := countdown().FindStringIndex(words); at != nil {
		r.Doing, r.Failure = rpc.DoingRetrying, words[:at[0]]
	}
}
