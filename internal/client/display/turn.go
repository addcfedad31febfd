package display

import (
	"cmp"
	"strconv"
	"time"

	"agentd/rpc"
)

// Turns returns the table of agentd turns.
func (s Style) Turns(turns []rpc.TurnSummary, now time.Time) string {
	columns := []Column{
		{Title: "TURN"}, {Title: "STATE"}, {Title: "AGE"}, {Title: "TOKENS"}, {Title: "CHANGES"},
		{Title: "PROMPT", Flexible: true}, {Title: "REPLY", Flexible: true},
	}
	colors := map[rpc.Turn]Color{rpc.TurnRunning: Cyan, rpc.TurnCompleted: Green, rpc.TurnInterrupted: Yellow, rpc.TurnError: Red}
	start := func(text string) Cell { return Cell{Text: Fit(Line(text), previewCells)} }
	rows := make([][]Cell, len(turns))
	for i, turn := range turns {
		if turn.Failure != nil {
			turn.Reply = cmp.Or(turn.Failure.Text, turn.Reply)
		}
		rows[i] = []Cell{
			{strconv.Itoa(turn.Number), Bold}, {string(turn.State), colors[turn.State]}, {Text: Age(turn.StartedAt, now)},
			{Text: TotalTokens(turn.Usage)}, {Text: turnChanges(turn)}, start(turn.Prompt), start(turn.Reply),
		}
	}
	return s.Table(columns, rows)
}
