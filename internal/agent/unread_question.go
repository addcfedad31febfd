package agent

import (
	"time"

	"agentd/rpc"
)

// unreadQuestion follows a blocked signal that has no dialog on the screen.
type unreadQuestion struct {
	since time.Time
	// shown is true once no dialog is to be expected any more.
	shown bool
}

// trackUnreadQuestion gives a signalled question time to be drawn, which takes a CLI up to a second or so.
func (a *Agent) trackUnreadQuestion() {
	const drawnWithin = 3 * time.Second
	if a.verdict.Activity != rpc.ActivityWaiting || a.report.View.Question != nil {
		a.unread = unreadQuestion{}
		return
	}
	if a.unread.since.IsZero() {
		a.unread.since = a.now
	}
	a.unread.shown = a.passed(a.unread.since.Add(drawnWithin))
}
