package holder

import (
	"time"

	"agentd/aca"
	"agentd/internal/terminal/rows"
)

// ShapeStandsFor is how long a dialog that no rule knows must stand before it counts as a question.
// Until then it may be one that the rules do know, and that is not yet drawn whole.
const ShapeStandsFor = 500 * time.Millisecond

// shape follows a dialog that is known only by its shape.
type shape struct {
	// countsAt is zero while the screen has no such dialog.
	countsAt time.Time
	// hidden is true if the latest reading has had the dialog taken out.
	hidden bool
}

func (s *shape) observe(reading *aca.Reading, now time.Time) {
	if reading.Dialog.Style != rows.ShapeStyle {
		*s = shape{}
		return
	}
	if s.countsAt.IsZero() {
		s.countsAt = now.Add(ShapeStandsFor)
	}
	if s.hidden = now.Before(s.countsAt); s.hidden {
		reading.Question, reading.Dialog = nil, aca.Dialog{}
	}
}
