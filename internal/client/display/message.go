package display

import (
	"time"

	"agentd/rpc"
)

// previewCells is how much of a message's text a table shows.
const previewCells = 120

// Status returns a message's status, with its colour.
func Status(m *rpc.Message) Cell {
	color := map[rpc.Status]Color{
		rpc.StatusQueued: Yellow, rpc.StatusSending: Cyan, rpc.StatusDelivered: Green,
		rpc.StatusCancelled: Faint, rpc.StatusFailed: Red, rpc.StatusUnconfirmed: Red,
	}[m.Status]
	return Cell{string(m.Status), color}
}

// Messages returns the table of agentd messages.
func (s Style) Messages(messages []rpc.Message, now time.Time) string {
	columns := []Column{{Title: "ID"}, {Title: "STATUS"}, {Title: "AGE"}, {Title: "DETAIL", Flexible: true}, {Title: "TEXT", Flexible: true}}
	rows := make([][]Cell, len(messages))
	for i := range messages {
		m := &messages[i]
		rows[i] = []Cell{
			{Text: m.ID}, Status(m), {Text: Age(m.CreatedAt, now)}, {Text: statusDetail(m)}, {Text: Fit(Line(m.Text), previewCells)},
		}
	}
	return s.Table(columns, rows)
}

// Receipt returns a message's id and where it stands, on one line.
func (s Style) Receipt(m *rpc.Message) string {
	status := Status(m)
	line := Line(m.ID) + "  " + s.Paint(status.Color, Line(status.Text))
	if detail := statusDetail(m); detail != "" {
		line += "  " + Line(detail)
	}
	return line
}

func statusDetail(m *rpc.Message) string {
	switch {
	case m.Reason != "":
		return m.Reason
	case m.HeldBy != "" && m.At.After(time.Now()):
		return "held by " + string(m.HeldBy) + " until " + Clock(m.At, time.Now())
	case m.HeldBy != "":
		return "held by " + string(m.HeldBy)
	case m.Turn != "" && m.Turn != rpc.TurnNone:
		return "turn " + string(m.Turn)
	}
	return ""
}
