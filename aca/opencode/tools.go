package opencode

import (
	"cmp"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

var doings = map[string]rpc.Doing{
	"read": rpc.DoingReading, "write": rpc.DoingWriting, "edit": rpc.DoingWriting, "apply_patch": rpc.DoingWriting,
	"glob": rpc.DoingSearching, "grep": rpc.DoingSearching, "list": rpc.DoingSearching, "lsp": rpc.DoingSearching,
	"webfetch": rpc.DoingBrowsing, "websearch": rpc.DoingBrowsing, "task": rpc.DoingSpawning, "question": rpc.DoingThinking,
	"patch": rpc.DoingWriting, "subagent": rpc.DoingSpawning,
}

func toolCall(id, tool string, arguments jsontext.Value) aca.Call {
	call := aca.Call{ID: id, Name: tool, Input: arguments, Subject: subject, Doing: cmp.Or(doings[tool], rpc.DoingRunning), Asks: tool == "question"}
	var input struct {
		FilePath string `json:"filePath"`
		Path     string `json:"path"`
		Content  string `json:"content"`
		Command  string `json:"command"`
		Old      string `json:"oldString"`
		New      string `json:"newString"`
		All      bool   `json:"replaceAll"`
	}
	switch fits, _ := entry.Decode(arguments, &input); {
	case fits && (tool == "bash" || tool == "shell"):
		call.Command = input.Command
	case fits && tool == "write":
		call.Edits = entry.Write(cmp.Or(input.FilePath, input.Path), input.Content)
	case fits && tool == "edit":
		call.Edits = entry.Replace(cmp.Or(input.FilePath, input.Path), entry.Replacement{Old: input.Old, New: input.New, All: input.All})
	}
	return call
}
