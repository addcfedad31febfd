// Package antigravity describes Antigravity CLI.
package antigravity

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"agentd/aca"
	"agentd/aca/internal/prompt"
	"agentd/internal/terminal/rows"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// New returns the description of Antigravity CLI.
func New() *aca.CLI {
	return &aca.CLI{
		Kind:         "antigravity",
		Name:         "Antigravity CLI",
		Programs:     []string{"agy"},
		Checked:      "1.5.2",
		Experimental: true,

		Read:       read,
		ShowsTurns: true,
		Input: aca.Input{
			Compose:    compose,
			PasteLabel: regexp.MustCompile(`\[Pasted[^\]]*\]`),
			SubmitGap:  150 * time.Millisecond,
			Clear:      rows.Backspaces,
			Interrupt:  []string{aca.Escape},
			Answer:     answer,
		},

		Launch:     launch,
		Optional:   []aca.Optional{{Flag: "--settings"}},
		ReadStatus: readStatus,
		Transcripts: &aca.Transcripts{
			Roots:     roots,
			Depth:     3,
			Identify:  identify,
			NewReader: new(families).newReader,
			Locate:    locate,
		},
	}
}

func compose(text string, command bool) ([]string, error) {
	switch start := strings.TrimLeft(text, " \t\n"); {
	case command:
	case strings.HasPrefix(start, "!"):
		text = `\` + start
	case prompt.IsCommand(start):
		return nil, errors.New("a leading /word is a command to Antigravity: start with another word, or send it with --command")
	}
	return []string{prompt.Close(text)}, nil
}

func answer(r aca.Reading, _ *screen.Snapshot, a aca.Answer) (aca.Step, error) {
	options := r.Question.Options
	if len(a.Options) == 0 || r.Question.Kind == rpc.QuestionMulti || options[a.Options[0]].Takes == rpc.TakesText {
		return aca.Step{}, errors.New("the keys for this kind of answer are not known for Antigravity: attach to give it")
	}
	want := a.Options[0]
	key := aca.Enter
	switch r.Dialog.Style {
	case styleCard:
		key = ctrlK
	case styleReview:
		key = []string{"y", "n"}[want]
	case styleSurvey:
		// The last option, which skips, is 0.
		key = strconv.Itoa((want + 1) % len(options))
	default:
		if r.Dialog.Style == styleNumbered && want < 9 {
			key = strconv.Itoa(want + 1)
		} else if arrow, moves := rows.Towards(options, want); moves {
			return arrow, nil
		}
	}
	return aca.Step{Key: key, Decides: true}, nil
}

const ctrlK = "\x0b"
