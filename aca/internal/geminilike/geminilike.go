// Package geminilike holds what Gemini CLI and its descendants still have in common: the
// shell mode of the input box, and the tools. Their screens and transcripts have grown apart.
package geminilike

import (
	"cmp"
	"strings"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/internal/terminal/rows"
	"agentd/rpc"
)

// ClearKeys leaves shell mode with Escape, but not in a turn, which that might interrupt.
func ClearKeys(reading aca.Reading) string {
	if reading.Mode == aca.ModeShell && reading.Text == "" && !reading.Turn {
		return aca.Escape
	}
	return rows.Backspaces(reading)
}

// Response is what a tool returned, as a functionResponse holds it.
type Response struct {
	Output string `json:"output"`
	Error  string `json:"error"`
}

// Text returns the output or the error, less the tags that tell the model not to trust it.
func (r Response) Text() string {
	return strings.TrimSuffix(strings.TrimPrefix(cmp.Or(r.Output, r.Error), "<untrusted_context>\n"), "\n</untrusted_context>")
}

// Call describes a call of one of the tools, by any of the names that it has had.
func Call(id, name string, input []byte) aca.Call {
	call := aca.Call{ID: id, Name: name, Input: input, Doing: doing(name)}
	call.Asks = call.Doing == rpc.DoingThinking
	if call.Doing != rpc.DoingWriting {
		return call
	}
	var args struct {
		Path     string `json:"file_path"`
		Content  string `json:"content"`
		Old      string `json:"old_string"`
		New      string `json:"new_string"`
		Multiple bool   `json:"allow_multiple"`
		All      bool   `json:"replace_all"`
	}
	if fits, _ := entry.Decode(input, &args); fits && name == "write_file" {
		call.Edits = entry.Write(args.Path, args.Content)
	} else if fits {
		call.Edits = entry.Replace(args.Path, entry.Replacement{Old: args.Old, New: args.New, All: args.Multiple || args.All})
	}
	return call
}

func doing(tool string) rpc.Doing {
	switch tool {
	case "read_file", "read_many_files":
		return rpc.DoingReading
	case "write_file", "replace", "edit", "notebook_edit":
		return rpc.DoingWriting
	case "glob", "grep_search", "list_directory":
		return rpc.DoingSearching
	case "google_web_search", "web_search", "web_fetch":
		return rpc.DoingBrowsing
	case "invoke_agent", "agent", "task":
		return rpc.DoingSpawning
	case "ask_user", "ask_user_question", "exit_plan_mode":
		return rpc.DoingThinking
	}
	return rpc.DoingRunning
}
