package pi

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// turning reads /tree and /new, neither of which Pi writes down before the next entry.
func turning(s *screen.Snapshot, reading *aca.Reading) aca.Turning {
	if reading.Box == state.BoxAbsent {
		if slices.ContainsFunc(s.Rows, func(row screen.Row) bool { return strings.TrimSpace(row.Text) == treeTitle }) {
			return aca.TurningOffered
		}
		return 0
	}
	top := rows.Above(s.Rows, rows.Above(s.Rows, len(s.Rows)-1, isRule)-1, isRule)
	last := rows.Last(s.Rows[:max(top, 0)])
	if last < 0 {
		return 0
	}
	switch notice(s.Rows[last]) {
	case rewoundNotice:
		return aca.TurningRewound
	case clearedNotice:
		return aca.TurningCleared
	}
	return 0
}
