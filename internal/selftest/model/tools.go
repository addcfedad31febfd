package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"agentd/internal/argv"
)

// Preapproved is the program that every CLI is set up to run without asking.
// It runs its one argument in a shell.
const Preapproved = "preapproved"

type object = map[string]any

// call is a tool call in one CLI's terms.
type call struct {
	id, name string
	input    any
	// stall, which may be nil, comes between the call and the end of its message.
	stall func()
}

// fileTools names a CLI's tools and their arguments, for the CLIs that differ only in names.
type fileTools struct{ shell, read, write, edit, ask, path, old, new, multi string }

var toolNames = map[string]fileTools{
	"claude":   {"Bash", "Read", "Write", "Edit", "AskUserQuestion", "file_path", "old_string", "new_string", "multiSelect"},
	"gemini":   {"run_shell_command", "read_file", "write_file", "replace", "ask_user", "file_path", "old_string", "new_string", "multiSelect"},
	"opencode": {"bash", "read", "write", "edit", "question", "filePath", "oldString", "newString", "multiple"},
	"pi":       {"bash", "read", "write", "edit", "ask", "path", "oldText", "newText", "multiple"},
}

// callFor puts a step in the CLI's terms.
func callFor(cli string, step Step) (name string, input any) {
	if step.Do == "tool" {
		return step.Tool, step.Input
	}
	if cli == "codex" {
		return codexCall(step)
	}
	names := toolNames[cli]
	switch step.Do {
	case "shell", "approve":
		command := step.Command
		if step.Do == "shell" {
			command = Preapproved + " " + argv.Shell([]string{command})
		}
		return names.shell, object{"command": command, "description": "Run a command"}
	case "read":
		return names.read, object{names.path: step.Path}
	case "write":
		return names.write, object{names.path: step.Path, "content": step.Text}
	case "edit":
		edit := object{names.old: step.Old, names.new: step.Text}
		switch cli {
		case "pi":
			edit = object{"edits": []object{edit}}
		case "gemini":
			edit["instruction"] = "Change the text"
		}
		edit[names.path] = step.Path
		return names.edit, edit
	}
	return names.ask, questions(step, func(i int, question object) {
		question[names.multi] = step.Questions[i].Multi
		if cli == "gemini" {
			question["type"] = "choice"
		}
	})
}

// codexCall is apart because Codex's model writes JavaScript that calls the tools.
func codexCall(step Step) (name string, input any) {
	script := func(tool string, argument any) (string, any) {
		return "exec", fmt.Sprintf("text(await tools.%s(%s))", tool, encode(argument))
	}
	patch := func(body string) (string, any) {
		return script("apply_patch", "*** Begin Patch\n"+body+"*** End Patch")
	}
	command := object{"cmd": step.Command, "yield_time_ms": 30000}
	switch step.Do {
	case "write":
		return patch("*** Add File: " + step.Path + "\n" + marked("+", step.Text))
	case "edit":
		return patch("*** Update File: " + step.Path + "\n@@\n" + marked("-", step.Old) + marked("+", step.Text))
	case "ask":
		return "request_user_input", questions(step, func(i int, question object) { question["id"] = fmt.Sprint("q", i+1) })
	case "read":
		command["cmd"] = "cat " + argv.Shell([]string{step.Path})
	case "approve":
		command["sandbox_permissions"], command["justification"] = "require_escalated", "May I run this?"
	}
	return script("exec_command", command)
}

func questions(step Step, adapt func(i int, question object)) object {
	var list []object
	for i, q := range step.Questions {
		var options []object
		for _, label := range q.Options {
			options = append(options, object{"label": label, "description": "Go with " + label})
		}
		question := object{"question": q.Text, "header": cmp.Or(q.Header, fmt.Sprint("Topic ", i+1)), "options": options}
		adapt(i, question)
		list = append(list, question)
	}
	return object{"questions": list}
}

func marked(sign, text string) string {
	return sign + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+sign) + "\n"
}

func encode(value any) string {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	return string(data)
}
