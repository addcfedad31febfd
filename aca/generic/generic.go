// Package generic reads programs that no other folder knows: by heuristics alone, or with
// the patterns of a profile.
package generic

import (
	"errors"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
)

// New returns the description of any program.
func New() *aca.CLI {
	return &aca.CLI{
		Kind: aca.Generic,
		Name: "Any program",
		Read: read,
		// Such programs seldom mark the end of a redraw.
		Quiet: 20 * time.Millisecond,
		Input: aca.Input{
			Compose:   compose,
			SubmitGap: 50 * time.Millisecond,
			Clear:     rows.Backspaces,
			Interrupt: []string{aca.CtrlC},
			Answer:    answer,
		},
	}
}

func compose(text string, command bool) ([]string, error) {
	if start := strings.TrimSpace(text); !command && (strings.HasPrefix(start, "!") || strings.HasPrefix(start, "/")) {
		return nil, errors.New("a leading ! or / may run a command in this program: start with another word, or send it with --command")
	}
	return []string{text}, nil
}

// The styles of dialog. For a yes or no, the style is the two words to type.
const (
	styleLetters = "y n"
	styleWords   = "yes no"
	styleList    = "list"
	styleLine    = "line"
)

func answer(r aca.Reading, _ *screen.Snapshot, a aca.Answer) (aca.Step, error) {
	switch {
	case r.Dialog.Style == styleLine && !strings.Contains(a.Text, "\n"):
		return aca.Step{Key: a.Text + aca.Enter, Decides: true}, nil
	case len(a.Options) == 0:
		return aca.Step{}, errors.New("the keys for this question are not known: use agentd keys, or attach")
	}
	want := a.Options[0]
	if r.Dialog.Style == styleList {
		if arrow, moves := rows.Towards(r.Question.Options, want); moves {
			return arrow, nil
		}
		return aca.Step{Key: aca.Enter, Decides: true}, nil
	}
	// Enter waits for the echo: in a program that acts on the letter alone, it would answer the next question.
	switch word := strings.Fields(r.Dialog.Style)[want]; r.Dialog.Field {
	case word:
		return aca.Step{Key: aca.Enter, Decides: true}, nil
	case "":
		return aca.Step{Key: word}, nil
	}
	return aca.Step{Key: strings.Repeat(aca.Backspace, len(r.Dialog.Field))}, nil
}
