package opencode

import (
	"strings"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/screen"
)

// turning reads /new, which stores nothing before the first prompt. Only the home screen's box has a placeholder.
func turning(s *screen.Snapshot, reading *aca.Reading) aca.Turning {
	if reading.Box == state.BoxEmpty && strings.Contains(s.Rows[s.Cursor.Y].Text, homePlaceholder) {
		return aca.TurningCleared
	}
	return 0
}
