package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

type object = map[string]any

// hookSettings returns the user's --settings with our hooks added. The one that tells the
// context's limit goes in front of the user's status line where there is one. Otherwise it is
// a hook, because even a silent status line changes the footer.
func hookSettings(run aca.Launch, args arguments) (string, bool) {
	settings, ok := givenSettings(run.Cwd, args)
	if !ok || len(run.Hook) == 0 {
		return "", false
	}
	background := object{"type": "command", "command": shellWords(run.Hook...), "async": true}
	switch own := ownStatusLine(run, args, settings); {
	case own != nil:
		line := maps.Clone(own)
		line["command"] = shellWords(run.Hook...) + " --then " + shellWords(commandOf(own))
		settings["statusLine"] = line
	case run.KnowsContextWindows:
		// These name the model, and cost a turn nothing.
		addHook(settings, "SessionStart", background)
		addHook(settings, "PostModelSwitch", background)
	default:
		// This tells the limit itself. Even in the background, any Stop hook delays the end of each turn.
		addHook(settings, "Stop", background)
	}
	// This one is waited for, so that a call is known before its dialog. A failure must not block the tool.
	addHook(settings, "PreToolUse", object{"type": "command", "command": shellWords(run.Hook...) + " || true", "timeout": 5})
	text, err := json.Marshal(settings)
	return string(text), err == nil
}

func addHook(settings object, event string, hook object) {
	hooks, _ := settings["hooks"].(object)
	if hooks == nil {
		hooks = object{}
	}
	others, _ := hooks[event].([]any)
	hooks[event] = append(others, object{"hooks": []any{hook}})
	settings["hooks"] = hooks
}

// givenSettings reads the value of --settings. It returns false for one that must stay as it
// is: a mistake is for Claude Code to report, and some files cannot move to the command line.
func givenSettings(cwd string, args arguments) (object, bool) {
	value, given := args.last("--settings")
	if !given {
		return object{}, true
	}
	if strings.HasPrefix(strings.TrimSpace(value), "{") {
		settings := parseSettings([]byte(value))
		return settings, settings != nil
	}
	settings := readSettings(under(cwd, value))
	return settings, settings != nil && movable(settings)
}

// movable is false for settings with variables, which may be secrets that other users would
// see, with paths that are relative to their file, or of a size that no argument can have.
func movable(settings object) bool {
	data, _ := json.Marshal(settings)
	rules := strings.ReplaceAll(string(data), "(//", "")
	return settings["env"] == nil && settings["sandbox"] == nil && !strings.Contains(rules, "(/") && len(data) < 64<<10
}

// ownStatusLine returns the status line that the user has set. A project's is left to
// Claude Code, which alone knows whether the folder is trusted.
func ownStatusLine(run aca.Launch, args arguments, given object) object {
	if given["statusLine"] != nil {
		return statusLine(given)
	}
	config := configFolder(run.Env, run.Cwd)
	if config == "" || args.has("--setting-sources --bare --safe-mode --restricted") {
		return nil
	}
	own := filepath.Join(config, "settings.json")
	for folder := run.Cwd; ; folder = filepath.Dir(folder) {
		for _, name := range []string{"settings.json", "settings.local.json"} {
			if path := filepath.Join(folder, ".claude", name); path != own && statusLine(readSettings(path)) != nil {
				return nil
			}
		}
		// What lies above the repository or the home folder is not the project's.
		if _, err := os.Stat(filepath.Join(folder, ".git")); err == nil || folder == run.Env["HOME"] || folder == filepath.Dir(folder) {
			return statusLine(readSettings(own))
		}
	}
}

func statusLine(settings object) object {
	line, _ := settings["statusLine"].(object)
	if line["type"] != "command" || commandOf(line) == "" {
		return nil
	}
	return line
}

func commandOf(line object) string {
	command, _ := line["command"].(string)
	return command
}

// readSettings returns nil for anything but a regular file with a JSON object: a pipe could not be read twice.
func readSettings(path string) object {
	data, _ := aca.ReadSettings(path)
	return parseSettings(data)
}

func parseSettings(data []byte) (settings object) {
	if json.Unmarshal(trimBOM(data), &settings) != nil {
		return nil
	}
	return settings
}

func shellWords(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}

// readStatus reads the input of a status line or a hook.
func readStatus(stdin []byte) (aca.Status, error) {
	var input struct {
		toolHook
		SessionID string `json:"session_id"`
		Path      string `json:"transcript_path"`
		// Model is an object for a status line, and may be just the id for a hook.
		Model    any    `json:"model"`
		NewModel string `json:"to_model"`
		Window   struct {
			Size  int   `json:"context_window_size"`
			Usage usage `json:"current_usage"`
		} `json:"context_window"`
		Limits struct {
			Hours *window `json:"five_hour"`
			Week  *window `json:"seven_day"`
		} `json:"rate_limits"`
	}
	if decode(trimBOM(stdin), &input) != nil {
		return aca.Status{}, errors.New("the input is not the JSON that Claude Code gives to a status line or hook")
	}
	call, err := input.announcement()
	if err != nil {
		return aca.Status{}, err
	}
	id, _ := input.Model.(string)
	id = cmp.Or(input.NewModel, id)
	names, _ := input.Model.(object)
	name, _ := names["display_name"].(string)
	return aca.Status{
		SessionID: input.SessionID,
		Path:      input.Path,
		Model:     cmp.Or(name, id),
		ModelID:   id,
		Context:   rpc.Context{Used: input.Window.Usage.context(), Limit: input.Window.Size},
		Limits:    [2]rpc.Limit{input.Limits.Hours.limit(5 * time.Hour), input.Limits.Week.limit(7 * 24 * time.Hour)},
		Call:      call,
	}, nil
}
