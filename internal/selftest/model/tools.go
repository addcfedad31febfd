package model

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"agentd/internal/system/script"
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

// callFor puts a step in the terms of the offered tools. The name is empty if none of them fits.
func (o offer) callFor(step Step) (name string, input any) {
	switch step.Do {
	case "tool":
		return step.Tool, step.Input
	case "mcp":
		return o.mcp(step)
	case "shell", "approve":
		return o.shell(step.Command, step.Do == "approve")
	case "ask":
		return o.ask(step.Questions)
	case "plan":
		return o.plan(step)
	}
	return o.file(step)
}

func (o offer) shell(command string, asks bool) (string, any) {
	name, takes := o.find("Bash", "bash", "run_shell_command", "exec_command", "shell_command", "shell")
	arguments := object{}
	if name == "" {
		arguments = object{"cmd": command, "yield_time_ms": 30000}
		if asks {
			arguments["sandbox_permissions"], arguments["justification"] = "require_escalated", "May I run this?"
		}
		return o.script("exec_command", arguments)
	}
	// A CLI with a sandbox asks only about a command that wants to leave it.
	switch sandboxed := takes.property("justification") != nil; {
	case sandboxed && asks:
		arguments["justification"] = "May I run this?"
		takes.set(arguments, "require_escalated", "sandbox_permissions")
		takes.set(arguments, true, "with_escalated_permissions")
	case !sandboxed && !asks:
		command = Preapproved + " " + script.Quote([]string{command})
	}
	takes.set(arguments, command, "command", "cmd")
	if words := takes.property("command"); words != nil && words.Type == "array" {
		arguments["command"] = []string{"sh", "-c", command}
	}
	takes.set(arguments, "Run a command", "description")
	takes.set(arguments, 30000, "yield_time_ms")
	return name, arguments
}

// script reaches a tool through JavaScript, which is all that some of Codex's models are offered.
func (o offer) script(tool string, argument any) (string, any) {
	name, _ := o.find("exec")
	return name, fmt.Sprintf("text(await tools.%s(%s))", tool, encode(argument))
}

func (o offer) file(step Step) (string, any) {
	var name string
	var takes *schema
	arguments := object{}
	switch step.Do {
	case "read":
		if name, takes = o.find("Read", "read", "read_file", "view"); name == "" {
			return o.shell("cat "+script.Quote([]string{step.Path}), false)
		}
	case "write":
		if name, takes = o.find("Write", "write", "write_file", "create"); name == "" {
			return o.patch("*** Add File: " + step.Path + "\n" + marked("+", step.Text))
		}
		takes.set(arguments, step.Text, "content", "file_text")
	default:
		if name, takes = o.find("Edit", "edit", "replace"); name == "" {
			return o.patch("*** Update File: " + step.Path + "\n@@\n" + marked("-", step.Old) + marked("+", step.Text))
		}
		edit, fields := arguments, takes
		if element := takes.element("edits"); element != nil {
			edit, fields = object{}, element
			arguments["edits"] = []object{edit}
		}
		fields.set(edit, step.Old, "old_string", "oldString", "oldText", "old_str")
		fields.set(edit, step.Text, "new_string", "newString", "newText", "new_str")
		takes.set(arguments, "Change the text", "instruction")
	}
	takes.set(arguments, step.Path, "file_path", "filePath", "absolute_path", "path")
	return name, arguments
}

func (o offer) patch(body string) (string, any) {
	text := "*** Begin Patch\n" + body + "*** End Patch"
	name, takes := o.find("apply_patch", "patch")
	if name == "" {
		return o.script("apply_patch", text)
	}
	if arguments := (object{}); takes.set(arguments, text, "input", "patchText") {
		return name, arguments
	}
	return name, text
}

func (o offer) ask(questions []Question) (string, any) {
	name, takes := o.find("AskUserQuestion", "ask_user", "ask_user_question", "question", "request_user_input", "ask")
	if takes.property("requestedSchema") != nil {
		return name, form(questions)
	}
	fields := takes.element("questions")
	var list []object
	for i, q := range questions {
		var options []object
		for _, label := range q.Options {
			options = append(options, object{"label": label, "description": "Go with " + label})
		}
		question := object{"question": q.Text, "header": cmp.Or(q.Header, fmt.Sprint("Topic ", i+1)), "options": options}
		if !fields.set(question, q.Multi, "multiSelect", "multiple") && q.Multi {
			return "", nil
		}
		fields.set(question, "choice", "type")
		fields.set(question, fmt.Sprint("q", i+1), "id")
		list = append(list, question)
	}
	return name, object{"questions": list}
}

func (o offer) plan(step Step) (string, any) {
	name, takes := o.find("ExitPlanMode", "exit_plan_mode", "plan_exit")
	arguments := object{}
	takes.set(arguments, step.Path, "plan_path", "path")
	takes.set(arguments, step.Text, "plan", "summary")
	takes.set(arguments, "interactive", "recommendedAction")
	takes.set(arguments, filepath.Base(step.Path), "plan_filename")
	return name, arguments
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
