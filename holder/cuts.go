package holder

import (
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/screen"
)

// cuts remembers the latest rewind or new conversation that the screen has shown.
type cuts struct {
	latest aca.Cut
	// offered is true from a dialog that can rewind until the screen shows how it ended.
	offered bool
	// conversing is true if the latest empty input box was not that of a new conversation.
	conversing bool
}

func (c *cuts) observe(cli *aca.CLI, snapshot *screen.Snapshot, reading *aca.Reading, now time.Time) {
	if cli == nil || cli.Transcripts == nil || cli.Transcripts.Turning == nil {
		return
	}
	var turning aca.Turning
	_ = aca.Contain(func() { turning = cli.Transcripts.Turning(snapshot, reading) }) // a panic only sees nothing
	switch turning {
	case aca.TurningOffered:
		c.offered = true
	case aca.TurningRewound:
		if c.offered {
			c.latest = aca.Cut{At: now.UTC(), Prompt: aca.Fingerprint(reading.Text)}
		}
		c.offered = false
	case aca.TurningDeclined:
		c.offered = false
	case aca.TurningCleared:
		if c.conversing {
			c.latest = aca.Cut{At: now.UTC(), Cleared: true}
		}
	}
	// A draft may hide that nothing has been said yet, and the empty box after its Enter is then no second clearing.
	if reading.Box == state.BoxEmpty || turning == aca.TurningCleared {
		c.conversing = turning != aca.TurningCleared
	}
}
