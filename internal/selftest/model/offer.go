package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
)

// offer is the tools of one request, by name. Names and arguments differ between CLIs, and
// between versions of one.
type offer map[string]tool

// tool is a tool's declaration in any dialect, or a group of them.
type tool struct {
	Name                             string
	Parameters, ParametersJSONSchema *schema
	InputSchema                      *schema `json:"input_schema"`
	Function                         *tool
	Tools, FunctionDeclarations      []tool
}

// schema is the part of a JSON schema that says which arguments there are.
type schema struct {
	Type       any
	Properties map[string]*schema
	Items      *schema
}

func offerIn(body []byte) offer {
	// Codex may declare its tools in an item of the conversation.
	var request struct{ Tools, Input []tool }
	// A part with another shape is left out, and the rest is still read.
	_ = json.Unmarshal(body, &request)
	o := offer{}
	// Some tools are offered in words alone: Claude Code lists by name those that it loads late,
	// and Codex's plan mode tells the model to use one that it does not always declare.
	if bytes.Contains(body, []byte(`\nExitPlanMode\n`)) {
		o["ExitPlanMode"] = tool{}
	}
	for _, late := range lateServerTool().FindAllSubmatch(body, -1) {
		o[string(late[1])] = tool{}
	}
	if bytes.Contains(body, []byte("`request_user_input` tool")) {
		question := &schema{Properties: map[string]*schema{"id": {}}}
		o["request_user_input"] = tool{Parameters: &schema{Properties: map[string]*schema{"questions": {Items: question}}}}
	}
	o.add(request.Tools)
	for _, item := range request.Input {
		o.add(item.Tools)
	}
	return o
}

func (o offer) add(tools []tool) {
	for _, t := range tools {
		if t.Function != nil {
			t = *t.Function
		}
		if members := slices.Concat(t.Tools, t.FunctionDeclarations); len(members) > 0 {
			o.add(members)
		} else {
			o[t.Name] = t
		}
	}
}

// find returns the first of the names that is offered, and its arguments. Those are nil for a
// tool that takes free text.
func (o offer) find(names ...string) (string, *schema) {
	for _, name := range names {
		if t, ok := o[name]; ok {
			return name, cmp.Or(t.InputSchema, t.ParametersJSONSchema, t.Parameters)
		}
	}
	return "", nil
}

func (s *schema) property(name string) *schema {
	if s == nil {
		return nil
	}
	return s.Properties[name]
}

// element returns the schema of a list argument's elements.
func (s *schema) element(name string) *schema {
	if list := s.property(name); list != nil {
		return list.Items
	}
	return nil
}

// set gives the value to the first of the names that the schema has, and reports whether it has one.
func (s *schema) set(arguments object, value any, names ...string) bool {
	for _, name := range names {
		if s.property(name) != nil {
			arguments[name] = value
			return true
		}
	}
	return false
}
