package pi

import (
	"errors"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

func input() aca.Input {
	return aca.Input{
		Compose:    compose,
		PasteLabel: pasteLabel(),
		// Ctrl+C would clear the box at once, but a second one quits.
		Clear:     rows.Backspaces,
		Interrupt: []string{aca.Escape},
		Answer:    answer,
		Rebind:    rebind,
	}
}

// compose has no way round a leading ! or /, because Pi trims a prompt before it looks.
func compose(text string, command bool) ([]string, error) {
	switch {
	case command:
	case strings.HasPrefix(strings.TrimLeft(strings.TrimSpace(text), "\ufeff \t\n"), "!"):
		return nil, errors.New("text that starts with ! runs as a shell command in Pi; put a word first, or send it with --command")
	case rows.NamesCommand(text):
		return nil, errors.New("text that starts with /NAME may run as a command in Pi; put a word first, or send it with --command")
	}
	return rows.PastCompletion(text), nil
}

func answer(reading aca.Reading, _ *screen.Snapshot, given aca.Answer) (aca.Step, error) {
	if len(reading.Question.Options) == 0 {
		return aca.Step{}, errors.New("this dialog's options are not on the screen; attach to answer it, with a taller window if it is cut")
	}
	if err := rows.CheckScrolled(reading, given); err != nil {
		return aca.Step{}, err
	}
	if reading.Dialog.Focus != "" {
		if strings.Contains(strings.TrimSpace(given.Text), "\n") {
			return aca.Step{}, errors.New("this question of Pi's takes one line of text")
		}
		return rows.Fill(reading.Dialog.Field, given.Text, nil, rows.Decide(aca.Enter))
	}
	if step, moves := rows.Towards(reading.Question.Options, given.Options[0]); moves {
		return step, nil
	}
	return rows.Decide(aca.Enter), nil
}
