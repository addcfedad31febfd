package kilo

import (
	"fmt"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

func (p parent) compose(text string, command bool) ([]string, error) {
	if words := strings.Fields(text); !command && len(words) > 0 && slices.Contains(eagerCommands, strings.ToLower(words[0])) {
		return nil, fmt.Errorf("a prompt that starts with %s runs that command of Kilo; put a word before it, or send it with --command", words[0])
	}
	return p.Input.Compose(text, command)
}

// answer goes on past the button that refuses, which only opens the page for a note.
func (p parent) answer(reading aca.Reading, s *screen.Snapshot, given aca.Answer) (aca.Step, error) {
	step, err := p.Input.Answer(reading, s, given)
	if err == nil && !reading.Dialog.NotePage && reading.Question.Kind == rpc.QuestionApproval && reading.Question.Options[given.Options[0]].Note {
		step.Decides = false
	}
	return step, err
}

// rebind leaves Vim's normal mode before it erases, since Backspace only moves there.
func (p parent) rebind(input *aca.Input, user aca.User) error {
	err := p.Input.Rebind(input, user)
	if erase := input.Clear; erase != nil {
		input.Clear = func(r aca.Reading) string {
			if r.Normal {
				return "A"
			}
			return erase(r)
		}
	}
	return err
}
