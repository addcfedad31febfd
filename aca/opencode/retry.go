package opencode

import (
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// readRetry reads "ERROR [retrying in 3s attempt #2]" under the box. OpenCode waits for a limit's
// reset in the same way, within the turn, and stores nothing of it.
func readRetry(r *aca.Reading, below []screen.Row) {
	// A long error is drawn over the progress bar, whose cells show through its spaces.
	text := strings.Join(strings.Fields(strings.Map(func(c rune) rune {
		if strings.ContainsRune(progressCells, c) {
			return ' '
		}
		return c
	}, rows.Line(below))), " ")
	refusal, _, retrying := strings.Cut(text, retryMark)
	if !retrying {
		return
	}
	refusal, _, _ = strings.Cut(refusal, expandHint)
	r.Turn, r.GoesOn = true, true
	r.Doing, r.Failure = rpc.DoingRetrying, strings.TrimRight(refusal, " (")
}
