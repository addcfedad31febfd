package copilot

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

// request is a tool call in the model's message.
type request struct {
	ID        string         `json:"toolCallId"`
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
}

func doing(tool string) rpc.Doing {
	switch tool {
	case "view":
		return rpc.DoingReading
	case "edit", "create", "apply_patch", "str_replace_editor":
		return rpc.DoingWriting
	case "grep", "rg", "glob", "lsp":
		return rpc.DoingSearching
	case "web_fetch", "web_search":
		return rpc.DoingBrowsing
	case "task", "read_agent":
		return rpc.DoingSpawning
	}
	return rpc.DoingRunning
}

func (r request) call() aca.Call {
	call := aca.Call{
		ID: r.ID, Name: r.Name, Input: r.Arguments, Doing: doing(r.Name), Subject: subject,
		Asks: r.Name == "ask_user" || r.Name == "exit_plan_mode",
	}
	var args struct {
		Command string `json:"command"`
		Path    string `json:"path"`
		Text    string `json:"file_text"`
		Old     string `json:"old_str"`
		New     string `json:"new_str"`
	}
	if fits, _ := entry.Decode(r.Arguments, &args); !fits {
		return call
	}
	switch r.Name {
	case "bash":
		call.Command = args.Command
	case "create":
		call.Edits = entry.Write(args.Path, args.Text)
	case "edit":
		call.Edits = entry.Replace(args.Path, entry.Replacement{Old: args.Old, New: args.New})
	}
	return call
}

func subject(q *rpc.Question) aca.Subject {
	if strings.HasPrefix(q.Text, "Do you want to run this command") {
		return aca.Subject{Command: q.Detail}
	}
	for _, start := range []string{"Do you want to edit ", "Do you want to create ", "Do you want to update "} {
		if path, found := strings.CutPrefix(q.Text, start); found {
			listing := q.Detail
			if !q.Cut {
				_, listing, _ = strings.Cut(listing, "\n\n") // The file's name and its folder come first.
			}
			return aca.Subject{Files: strings.TrimSuffix(path, "?"), Listing: listing}
		}
	}
	return aca.Subject{}
}
