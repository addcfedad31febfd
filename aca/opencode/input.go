package opencode

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func (b Brand) input() aca.Input {
	return aca.Input{
		Compose:    b.compose,
		PasteLabel: pasteLabel(),
		// Ctrl+C would clear the box at once, but quits on an empty one.
		Clear:        rows.Backspaces,
		Interrupt:    []string{aca.Escape, aca.Escape},
		InterruptGap: 300 * time.Millisecond,
		Answer:       answer,
		Rebind:       b.rebind,
	}
}

func (b Brand) compose(text string, command bool) ([]string, error) {
	trimmed := strings.TrimSpace(text)
	switch {
	case command && strings.HasPrefix(trimmed, "!"):
		return nil, fmt.Errorf("only a typed ! starts %s's shell mode; use `agentd keys`", b.Name)
	case command:
		return []string{trimmed}, nil
	case slices.Contains(quitWords, trimmed):
		return nil, fmt.Errorf("the prompt %q quits %s; add a word, or send it with --command", trimmed, b.Name)
	case strings.HasPrefix(trimmed, "/") && len(trimmed) > 1:
		// A space keeps it from being a command. It goes in a short paste, as a long one is trimmed.
		return rows.PastCompletion(" /", trimmed[1:]), nil
	case trimmed == "/":
		return []string{" /"}, nil
	}
	return rows.PastCompletion(rows.SplitPaths(text)...), nil
}

func answer(reading aca.Reading, _ *screen.Snapshot, given aca.Answer) (aca.Step, error) {
	options := reading.Question.Options
	multi := reading.Question.Kind == rpc.QuestionMulti
	switch at := rows.Selected(options); {
	case len(options) == 0:
		return aca.Step{}, errors.New("the dialog does not show its command yet; read the question again")
	case reading.Dialog.Focus == focusField && !slices.Contains(given.Options, at):
		return aca.Step{}, errors.New("someone is typing an answer; attach to finish or cancel it")
	case reading.Dialog.Focus == focusField:
		// In a checkbox list this Enter only ticks the text.
		return rows.Fill(reading.Dialog.Field, given.Text, nil, aca.Step{Key: aca.Enter, Decides: !multi})
	case multi:
		for i, option := range options {
			if option.Ticked != slices.Contains(given.Options, i) {
				return pick(options, i, false), nil
			}
		}
		return rows.Decide(aca.Tab), nil
	case reading.Dialog.Style == styleSaving && at != given.Options[0]:
		return rows.Decide(aca.Left), nil
	case reading.Dialog.Style == styleButtons && at != given.Options[0]:
		return towardsButton(options, at, given.Options[0]), nil
	}
	return pick(options, given.Options[0], options[given.Options[0]].Takes != rpc.TakesText), nil
}

// towardsButton goes the short way round the row, so that it never passes saveButton. Reaching that
// one opens the next question.
func towardsButton(options []rpc.Option, at, want int) aca.Step {
	step := aca.Step{Key: aca.Right, Decides: options[want].Label == saveButton}
	if ahead := (want - at + len(options)) % len(options); ahead > len(options)/2 {
		step.Key = aca.Left
	}
	return step
}

// pick moves to an option and presses Enter on it.
func pick(options []rpc.Option, want int, decides bool) aca.Step {
	if step, moves := rows.Towards(options, want); moves {
		return step
	}
	return aca.Step{Key: aca.Enter, Decides: decides}
}
