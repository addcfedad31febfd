package codex

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"agentd/aca"
	"agentd/aca/internal/argv"
	"agentd/internal/terminal/keys"
	"agentd/internal/terminal/screen"
	"agentd/rpc"
)

// keymap is the table tui.keymap, by "context.action". Each value is a key's name or a list of them.
type keymap map[string]any

// rebind follows the user's keymap. Codex has checked it for conflicts, and /keymap writes it at once.
func rebind(input *aca.Input, user aca.User) error {
	m := readKeymap(user)
	input.Submit = m.key("composer.submit", m.key("global.submit", aca.Enter))
	input.Erase = m.key("editor.delete_backward", aca.Backspace)
	input.Clear = clearWith(input.Erase, m.key("editor.delete_forward", deleteKey))
	input.Interrupt = nil
	if key := m.key("chat.interrupt_turn", aca.Escape); key != "" {
		input.Interrupt = []string{key}
	}
	input.Answer = m.answerWith(input.Submit)
	if input.Submit == "" {
		return errors.New("tui.keymap in Codex's config.toml binds composer.submit to no key that agentd can press")
	}
	return nil
}

func (m keymap) answerWith(submit string) func(aca.Reading, *screen.Snapshot, aca.Answer) (aca.Step, error) {
	actions := map[string]string{
		aca.Up: "list.move_up", aca.Down: "list.move_down", aca.Enter: "list.accept", shiftLeft: "chat.edit_queued_message",
	}
	return func(r aca.Reading, s *screen.Snapshot, a aca.Answer) (aca.Step, error) {
		step, err := answer(r, s, a)
		action, bindable := actions[step.Key]
		switch {
		case !bindable || r.Question.Kind == rpc.QuestionTrust:
			return step, err
		case step.Key == aca.Enter && r.Dialog.Focus != "":
			action, step.Key = "composer.submit", submit
		default:
			step.Key = m.key(action, step.Key)
		}
		if step.Key == "" {
			return aca.Step{}, fmt.Errorf("tui.keymap in Codex's config.toml binds %s to no key that agentd can press; attach to answer", action)
		}
		return step, err
	}
}

// key returns the bytes of the first of an action's keys that a terminal can send, or nothing.
func (m keymap) key(action, usual string) string {
	bound, given := m[action]
	if !given {
		return usual
	}
	names, isList := bound.([]any)
	if !isList {
		names = []any{bound}
	}
	var found string
	for _, name := range names {
		found = cmp.Or(found, encodeChord(fmt.Sprint(name)))
	}
	return found
}

// encodeChord encodes a key such as "ctrl-s", or several with spaces between them.
func encodeChord(chord string) (sequence string) {
	spelling := strings.NewReplacer("control-", "ctrl-", "option-", "alt-", "page-", "page", "minus", "-")
	for name := range strings.FieldsSeq(strings.ToLower(chord)) {
		key, err := keys.Parse(spelling.Replace(name), false)
		if err != nil {
			return ""
		}
		sequence += key
	}
	return sequence
}

// readKeymap reads config.toml, then the profile's file, then the -c options. Of two, the later wins.
func readKeymap(user aca.User) keymap {
	m, args := keymap{}, argv.Parse(user.Args, switches...)
	files := []string{"config.toml"}
	if profile, given := args.Find("-p", "--profile"); given {
		files = append(files, profile+".config.toml")
	}
	for _, root := range roots(user.Env, nil, user.Cwd) {
		for _, name := range files {
			data, _ := aca.ReadSettings(filepath.Join(filepath.Dir(root), name))
			m.add(bytes.TrimPrefix(data, []byte("\ufeff")))
		}
	}
	for _, arg := range args {
		// A value that is not TOML is a string.
		if name, value, _ := strings.Cut(arg.Value, "="); (arg.Flag == "-c" || arg.Flag == "--config") && !m.add([]byte(arg.Value)) {
			m.add(fmt.Appendf(nil, "%s=%q", name, value))
		}
	}
	return m
}

// add reports whether the settings are TOML.
func (m keymap) add(settings []byte) bool {
	var config struct {
		TUI struct{ Keymap map[string]any }
	}
	if toml.Unmarshal(settings, &config) != nil {
		return false
	}
	for context, table := range config.TUI.Keymap {
		actions, _ := table.(map[string]any)
		for action, bound := range actions {
			m[context+"."+action] = bound
		}
	}
	return true
}
