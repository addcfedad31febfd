package rows

import (
	"strings"
	"unicode/utf8"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/screen"
)

// Signal returns what an OSC 7501 report says, or no signal for a state that is not known.
func Signal(status screen.Status) state.Signal {
	signal := state.Signal(status.State)
	if signal.AtRest() || signal == state.SignalWorking || signal == state.SignalBlocked {
		return signal
	}
	return state.SignalNone
}

// Backspaces returns a backspace for each character of the draft that is in sight, and at
// least one. It suits Input.Clear where a backspace in an empty box does nothing.
func Backspaces(reading aca.Reading) string {
	return strings.Repeat(aca.Backspace, max(1, utf8.RuneCountInString(reading.Text)))
}
