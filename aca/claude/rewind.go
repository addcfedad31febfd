package claude

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/screen"
)

// turning reads /rewind. It is opened from an empty box, and only a rewind of the
// conversation leaves a prompt there.
func turning(s *screen.Snapshot, reading *aca.Reading) aca.Turning {
	offers := func(row screen.Row) bool {
		return strings.HasSuffix(row.Text, rewindOption) && strings.HasPrefix(row.Text, " ")
	}
	switch {
	case reading.Box == state.BoxDraft:
		return aca.TurningRewound
	case reading.Box == state.BoxEmpty:
		return aca.TurningDeclined
	case slices.ContainsFunc(s.Rows, offers):
		return aca.TurningOffered
	}
	return 0
}
