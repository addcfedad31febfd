package rows

import (
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/internal/terminal/screen"
)

// ShapeStyle is the Dialog.Style of a dialog that is known only by its shape.
const ShapeStyle = "shape"

// shapeDelay is the longest time for which any known dialog ignores keys after it is drawn.
const shapeDelay = 500 * time.Millisecond

// WithShapes returns a CLI that also reads the dialogs that its own rules do not know, as a new
// release may draw them, and answers them with the arrows and Enter.
func WithShapes(cli *aca.CLI) *aca.CLI {
	wider := *cli
	wider.Read = func(snapshot *screen.Snapshot) aca.Reading {
		reading := cli.Read(snapshot)
		// A locked dialog without a question is a known one that is not drawn whole yet.
		if reading.Box != state.BoxAbsent || reading.Question != nil || reading.Menu || reading.Dialog.Locked {
			return reading
		}
		if question, ok := ReadShape(snapshot); ok {
			reading.Question, reading.Starting, reading.Settle = question, false, 0
			reading.Dialog = aca.Dialog{Style: ShapeStyle, Delay: shapeDelay}
			reading.Why = "no rule knows this dialog, but it has the shape of one"
		}
		return reading
	}
	wider.Input.Answer = func(reading aca.Reading, snapshot *screen.Snapshot, answer aca.Answer) (aca.Step, error) {
		if reading.Dialog.Style != ShapeStyle {
			return cli.Input.Answer(reading, snapshot, answer)
		}
		if step, moves := Towards(reading.Question.Options, answer.Options[0]); moves {
			return step, nil
		}
		return aca.Step{Key: aca.Enter, Decides: true}, nil
	}
	return &wider
}
