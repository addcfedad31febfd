package cursor

import (
	"slices"
	"strings"
	"unicode/utf8"

	"agentd/aca"
	"agentd/aca/internal/prompt"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

var confirm = aca.Step{Key: aca.Enter, Decides: true}

// answer uses the arrows rather than an option's letter, so that the screen shows the
// choice before it is made.
func answer(r aca.Reading, _ *screen.Snapshot, a aca.Answer) (aca.Step, error) {
	switch r.Dialog.Style {
	case styleRefusal:
		if step, types := fill(r.Dialog.Field, a.Text); types {
			return step, nil
		}
		return confirm, nil
	case styleForm:
		return answerForm(r, a), nil
	}
	return pressAt(r.Question.Options, a.Options[0], confirm), nil
}

func answerForm(r aca.Reading, a aca.Answer) aca.Step {
	options := r.Question.Options
	// Ticks come before unticks, which a single choice then does by itself.
	for _, wanted := range []bool{true, false} {
		for i, option := range options {
			if option.Takes != rpc.TakesText && option.Ticked != wanted && slices.Contains(a.Options, i) == wanted {
				return pressAt(options, i, aca.Step{Key: " "})
			}
		}
	}
	if step, types := fill(r.Dialog.Field, rows.Join(a.Text)); types {
		return pressAt(options, len(options)-1, step)
	}
	if len(a.Options) == 0 {
		return confirm
	}
	// Enter may also take the option that has the focus.
	return pressAt(options, slices.Max(a.Options), confirm)
}

// pressAt returns step once the option is selected, and until then an arrow.
func pressAt(options []rpc.Option, option int, step aca.Step) aca.Step {
	if arrow, moves := rows.Towards(options, option); moves {
		return arrow
	}
	return step
}

// fill returns the next step that makes a text field hold want, or false once it does.
func fill(field, want string) (step aca.Step, types bool) {
	switch {
	case aca.Squeeze(field) == aca.Squeeze(want):
		return aca.Step{}, false
	case field == "":
		return aca.Step{Paste: prompt.Close(want)}, true
	}
	return aca.Step{Key: strings.Repeat(aca.Backspace, utf8.RuneCountInString(field))}, true
}
