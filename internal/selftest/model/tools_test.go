package model

import (
	"strings"
	"testing"
)

func TestAStepCallsTheToolThatIsOffered(t *testing.T) {
	declared := func(name string, parameters object) object { return object{"name": name, "parameters": parameters} }
	list := func(name string, element object) object {
		return object{"properties": object{name: object{"items": element}}}
	}
	words := object{"properties": object{"command": object{"type": "array"}, "justification": object{}, "with_escalated_permissions": object{}}}
	checkboxes := Ask(Question{Text: "Which?", Multi: true})
	for _, c := range []struct {
		tool object
		step Step
		want string
	}{
		{declared("bash", takes("command")), Shell("ls"), `bash {"command":"preapproved 'ls'"}`},
		{declared("shell", words), ShellAsking("ls"), `shell {"command":["sh","-c","ls"],"justification":"May I run this?","with_escalated_permissions":true}`},
		{declared("exec_command", takes("cmd", "justification")), Read("a"), `exec_command {"cmd":"cat 'a'"}`},
		{object{"name": "functions", "tools": []object{{"name": "exec"}}}, Shell("ls"), `exec "text(await tools.exec_command(`},
		{object{"function": declared("read_file", takes("absolute_path"))}, Read("a"), `read_file {"absolute_path":"a"}`},
		{declared("edit", takes("path", "oldText", "newText")), Edit("a", "b", "c"), `edit {"newText":"c","oldText":"b","path":"a"}`},
		{declared("edit", list("edits", takes("oldText", "newText"))), Edit("a", "b", "c"), `edit {"edits":[{"newText":"c","oldText":"b"}]`},
		{object{"name": "apply_patch"}, Write("a", "b"), `apply_patch "*** Begin Patch\n*** Add File: a\n+b\n`},
		{declared("question", list("questions", takes("multiple"))), checkboxes, `question {"questions":[{"header":"Topic 1","multiple":true,`},
		{declared("request_user_input", list("questions", takes("id"))), checkboxes, " null"},
		{declared("bash", takes("command")), Plan("a", "b"), " {}"},
	} {
		name, input := offerIn([]byte(encode(object{"tools": []object{c.tool}}))).callFor(c.step)
		if got := name + " " + encode(input); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s with %v: got %s, want %s", c.step.Do, c.tool, got, c.want)
		}
	}
}

func TestAStepWithNoToolIsLoggedAsNotOffered(t *testing.T) {
	inEachDialect(t, func(t *testing.T, s *Server, c client, expect func(string, ...object) string) {
		expect("No tool is offered", c.prompt("[[ask Which?|A|B]] [[stall never]]"))
		if got := s.Prompts()[0]; got.NotOffered != "ask" || got.Calls != 0 {
			t.Errorf("got %+v", got)
		}
	})
}
