package antigravity

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/aca/internal/argv"
	"agentd/internal/system/script"
	"agentd/rpc"
)

func dataFolder(env rpc.Env) string { return filepath.Join(env["HOME"], ".gemini", "antigravity-cli") }

func parse(args []string) argv.List {
	return argv.Parse(args, "--continue", "-c", "--dangerously-skip-permissions")
}

func launch(l aca.Launch) (aca.Launched, error) {
	launched := aca.Launched{Args: l.Args}
	if l.Resume != nil {
		id := l.Resume.SessionID
		// Without this file the CLI would start a new conversation rather than fail.
		if _, err := os.Stat(filepath.Join(dataFolder(l.Env), "conversations", id+".db")); err != nil {
			return aca.Launched{}, aca.Unresumable("it is no longer in Antigravity's store: " + err.Error())
		}
		flags := parse(l.Args).Without(argv.Word, "--conversation", "--continue", "-c", "--prompt", "--prompt-interactive", "-i", "--print", "-p")
		launched = aca.Launched{Args: append([]string{"--conversation=" + id}, flags...), SessionID: id}
	}
	args := parse(launched.Args)
	given, _ := args.Find("--settings")
	// Only the context's size is lost if settings that we cannot read are left to the CLI.
	if settings, ok := withHook(given, l); ok {
		launched.Args = append([]string{"--settings", settings}, args.Without("--settings")...)
	}
	return launched, nil
}

// withHook returns the settings for one run, with a status line that runs the hook and then the user's own.
func withHook(given string, l aca.Launch) (string, bool) {
	settings, ok := readSettings(cmp.Or(given, "{}"), l.Cwd)
	if !ok || len(l.Hook) == 0 {
		return "", false
	}
	own, ok := settings["statusLine"].(map[string]any)
	if !ok {
		saved, _ := readSettings(filepath.Join(dataFolder(l.Env), "settings.json"), l.Cwd)
		own, _ = saved["statusLine"].(map[string]any)
	}
	hook := l.Hook
	if command, _ := own["command"].(string); command != "" {
		hook = append(slices.Clip(hook), "--then", command)
	}
	line := map[string]any{}
	maps.Copy(line, own)
	// Stacking keeps the footer, from which the state is read.
	line["command"], line["stack_with_default"] = script.Quote(hook), true
	settings["statusLine"] = line
	data, err := json.Marshal(settings)
	return string(data), err == nil
}

// readSettings takes what --settings takes: JSON, or the path of a file.
func readSettings(source, cwd string) (settings map[string]any, ok bool) {
	data := []byte(source)
	if !strings.HasPrefix(strings.TrimSpace(source), "{") {
		if !filepath.IsAbs(source) {
			source = filepath.Join(cwd, source)
		}
		data, _ = os.ReadFile(source)
	}
	decoder := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(data, []byte("\ufeff"))))
	decoder.UseNumber()
	err := decoder.Decode(&settings)
	return settings, err == nil && settings != nil
}

// readStatus leaves out transcript_path, which names a folder that the CLI does not write to.
func readStatus(stdin []byte) (aca.Status, error) {
	var s struct {
		Conversation string `json:"conversation_id"`
		Session      string `json:"session_id"`
		Model        struct {
			Name string `json:"display_name"`
		} `json:"model"`
		Window struct {
			Used  int `json:"total_input_tokens"`
			Limit int `json:"context_window_size"`
		} `json:"context_window"`
	}
	if err := json.Unmarshal(stdin, &s); err != nil {
		return aca.Status{}, fmt.Errorf("reading Antigravity's status: %w", err)
	}
	return aca.Status{SessionID: cmp.Or(s.Conversation, s.Session), Model: s.Model.Name, Context: rpc.Context(s.Window)}, nil
}
