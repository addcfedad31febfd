package claude

import (
	"strings"

	"agentd/aca"
	"agentd/rpc"
)

func toolCall(use block) aca.Call {
	call := aca.Call{ID: use.ID, Name: use.Name, Input: use.Input, Subject: subject, Doing: rpc.DoingRunning}
	switch use.Name {
	case "Bash":
		var input struct {
			Command string `json:"command"`
		}
		if decode(use.Input, &input) == nil {
			call.Command = input.Command
		}
	case "Read", "NotebookRead":
		call.Doing = rpc.DoingReading
	case "Write", "Edit", "MultiEdit":
		call.Doing, call.Edits = rpc.DoingWriting, edits(use)
	case "NotebookEdit":
		call.Doing = rpc.DoingWriting
	case "Glob", "Grep", "LS", "ToolSearch":
		call.Doing = rpc.DoingSearching
	case "WebFetch", "WebSearch":
		call.Doing = rpc.DoingBrowsing
	case "Agent", "Task":
		call.Doing = rpc.DoingSpawning
	case "AskUserQuestion", "ExitPlanMode":
		call.Doing, call.Asks = rpc.DoingThinking, true
	}
	return call
}

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all"`
}

func edits(use block) []aca.Edit {
	var input struct {
		replacement
		Path    string        `json:"file_path"`
		Content string        `json:"content"`
		Edits   []replacement `json:"edits"`
	}
	if decode(use.Input, &input) != nil || input.Path == "" {
		return nil
	}
	if use.Name == "Edit" {
		input.Edits = []replacement{input.replacement}
	}
	return []aca.Edit{{Path: input.Path, Apply: func(text string) (string, bool) {
		if use.Name == "Write" {
			return input.Content, true
		}
		for _, edit := range input.Edits {
			var fits bool
			if text, fits = edit.apply(text); !fits {
				return "", false
			}
		}
		return text, true
	}}}
}

// apply follows the Edit tool: the old text must be there, and only once unless all are meant.
func (r replacement) apply(text string) (string, bool) {
	if strings.Contains(text, "\r\n") && !strings.Contains(r.Old, "\r") {
		// The tool matches without carriage returns, and keeps the file's line ends.
		r.Old, r.New = strings.ReplaceAll(r.Old, "\n", "\r\n"), strings.ReplaceAll(r.New, "\n", "\r\n")
	}
	if r.Old == "" {
		return r.New, strings.TrimSpace(text) == ""
	}
	if r.New == "" && !strings.HasSuffix(r.Old, "\n") && strings.Contains(text, r.Old+"\n") &&
		strings.Count(text, r.Old) == 1 {
		r.Old += "\n" // a deletion takes the line's end with it
	}
	found := strings.Count(text, r.Old)
	return strings.ReplaceAll(text, r.Old, r.New), found == 1 || found > 1 && r.All
}
