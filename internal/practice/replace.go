package practice

import (
	"fmt"
	"os"
	"strings"
)

// replacements returns a step for each line that reads "replace OLD with NEW in FILE".
// Any line counts, so that a review's comments can ask for one.
func (a *Agent) replacements(prompt string) (steps []func()) {
	for line := range strings.Lines(prompt) {
		words := strings.Fields(line)
		if len(words) != 6 || !strings.EqualFold(words[0], "replace") || words[2] != "with" || words[4] != "in" {
			continue
		}
		old, text, path := words[1], words[3], words[5]
		steps = append(steps, func() {
			if err := replaceIn(path, old, text); err != nil {
				a.failTurn(err)
				return
			}
			a.turn.replaced = append(a.turn.replaced, fmt.Sprintf("I replaced %s with %s in %s.", old, text, path))
			a.advance()
		})
	}
	return steps
}

// replaceIn changes the first match. Nobody was asked, so it keeps to the agent's directory.
func replaceIn(path, old, text string) error {
	folder, err := os.OpenRoot(".")
	if err != nil {
		return err
	}
	defer func() { _ = folder.Close() }()
	data, err := folder.ReadFile(path)
	if err != nil {
		return err
	}
	before, after, found := strings.Cut(string(data), old)
	if !found {
		return fmt.Errorf("%s has no %q", path, old)
	}
	return folder.WriteFile(path, []byte(before+text+after), 0o644)
}
