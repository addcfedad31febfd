package holder

import (
	"testing"

	"agentd/aca"
	"agentd/internal/terminal/cast"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func TestAnUnknownDialogAsksOnceItHasStood(t *testing.T) {
	cli := rows.WithShapes(&aca.CLI{Read: func(*screen.Snapshot) aca.Reading { return aca.Reading{} }})
	const dialog = "\x1b[2J\x1b[HGo on?\r\n> 1. Yes\r\n  2. No"
	var asked []float64
	for _, moment := range Replay(&cast.Recording{Cols: 40, Rows: 10, Events: []cast.Event{
		{At: 1, Code: "o", Data: dialog}, {At: 1.2, Code: "o", Data: "\x1b[2J"}, {At: 2, Code: "o", Data: dialog},
	}}, cli) {
		if q := moment.Question; q != nil && q.Kind == rpc.QuestionOther && len(q.Options) == 2 && moment.Activity == rpc.ActivityWaiting {
			asked = append(asked, moment.T)
		}
	}
	if len(asked) != 1 || asked[0] < 2.5 {
		t.Errorf("it asked at %v, want once, half a second after 2", asked)
	}
}
