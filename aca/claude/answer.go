package claude

import (
	"errors"
	"slices"
	"strconv"

	"agentd/aca"
	"agentd/internal/rows"
	"agentd/internal/screen"
	"agentd/rpc"
)

var errFieldInUse = errors.New("the question's text field already holds other text; attach to send or clear it")

func answer(reading aca.Reading, _ *screen.Snapshot, given aca.Answer) (aca.Step, error) {
	if reading.Question.Kind == rpc.QuestionMulti {
		return tick(reading, given)
	}
	options, form, want := reading.Question.Options, reading.Dialog, given.Options[0]
	inSight := want < len(options) && options[want].Label != ""
	writes := given.Text != "" || inSight && options[want].Takes == rpc.TakesText
	// A digit answers in one step, but in a text field it would be text.
	if inSight && !writes && form.Style == styleNumbered && want < 9 && form.Focus == "" && form.Field == "" {
		return aca.Step{Key: digit(want), Decides: true}, nil
	}
	if step, moves := rows.Towards(options, want); moves {
		return step, nil
	}
	if form.Focus == focusField {
		if step, needed, err := fill(form.Field, given.Text); needed || err != nil {
			return step, err
		}
	} else if given.Text != "" {
		if !options[want].Note {
			return aca.Step{}, errors.New("this option takes no text")
		}
		return aca.Step{Key: aca.Tab}, nil
	}
	return aca.Step{Key: aca.Enter, Decides: true}, nil
}

// tick works down a checkbox list, so that options which scroll into sight are set in their turn.
func tick(reading aca.Reading, given aca.Answer) (aca.Step, error) {
	options, form := reading.Question.Options, reading.Dialog
	for i, option := range options {
		wanted := slices.Contains(given.Options, i)
		if option.Takes == rpc.TakesText && wanted {
			step, needed, err := fill(form.Field, given.Text)
			switch {
			case err != nil, needed && option.Selected:
				return step, err
			case needed && form.Focus == focusButton:
				return aca.Step{Key: aca.Up}, nil
			case needed:
				return aca.Step{Key: aca.Down}, nil
			}
		}
		switch {
		case option.Label == "" || option.Ticked == wanted:
		case form.Focus != "":
			return aca.Step{Key: aca.Up}, nil
		default:
			return aca.Step{Key: digit(i)}, nil
		}
	}
	if form.Focus != focusButton {
		return aca.Step{Key: aca.Down}, nil
	}
	return aca.Step{Key: aca.Enter, Decides: true}, nil
}

// fill returns the paste that makes a field hold the text, if one is needed.
func fill(field, text string) (step aca.Step, needed bool, err error) {
	has := aca.Squeeze(field)
	switch {
	case has == aca.Squeeze(text), text != "" && has != "" && pasteLabel().FindString(has) == has:
		return aca.Step{}, false, nil
	case has != "":
		return aca.Step{}, false, errFieldInUse
	}
	return aca.Step{Paste: closed(text)}, true, nil
}

func digit(index int) string { return strconv.Itoa(index + 1) }
