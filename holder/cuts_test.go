package holder

import (
	"testing"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/screen"
)

func TestTheFirstPromptOfANewConversationDoesNotClearItAgain(t *testing.T) {
	var c cuts
	see := func(second int64, box state.Box, turning aca.Turning) {
		cli := &aca.CLI{Transcripts: &aca.Transcripts{Turning: func(*screen.Snapshot, *aca.Reading) aca.Turning { return turning }}}
		var reading aca.Reading
		reading.Box = box
		c.observe(cli, nil, &reading, time.Unix(second, 0))
	}
	see(1, state.BoxEmpty, 0)
	see(2, state.BoxEmpty, aca.TurningCleared)
	see(3, state.BoxDraft, 0)
	see(4, state.BoxEmpty, aca.TurningCleared)
	if !c.latest.Cleared || c.latest.At.Unix() != 2 {
		t.Errorf("the cut is %+v, want one at second 2", c.latest)
	}
}
