package cursor

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/aca/internal/prompt"
	"agentd/rpc"
)

func roots(env rpc.Env, _ []string, _ string) []string {
	return []string{filepath.Join(env["HOME"], ".cursor", "projects")}
}

// identify accepts <project>/agent-transcripts/<id>/<id>.jsonl, and subagents' files below it.
func identify(path string) (string, bool) {
	id, ok := strings.CutSuffix(filepath.Base(path), ".jsonl")
	return id, ok && strings.Contains(path, "/agent-transcripts/")
}

// locate goes by the chat's database, chats/<hash>/<id>/store.db, which a running CLI holds open.
func locate(p aca.Process) (aca.Location, bool) {
	var ids []string
	for _, path := range p.OpenFiles() {
		id := filepath.Base(filepath.Dir(path))
		if filepath.Base(path) == "store.db" && strings.Contains(path, "/chats/") && (len(ids) == 0 || ids[0] != id) {
			ids = append(ids, id)
		}
	}
	if len(ids) != 1 {
		return aca.Location{}, false
	}
	return aca.Location{SessionID: ids[0], By: "openFile"}, true
}

type record struct {
	Role    string `json:"role"`
	Type    string `json:"type"`
	Status  string `json:"status"`
	Error   any    `json:"error"`
	Message struct {
		Content []block `json:"content"`
	} `json:"message"`
}

type block struct {
	Type  string         `json:"type"`
	Text  string         `json:"text"`
	Name  string         `json:"name"`
	Input jsontext.Value `json:"input"`
}

// tool looks through CallDynamicTool, which has the real tool's name in its input.
func (b block) tool() string {
	var input struct {
		Name string `json:"toolName"`
	}
	_, _ = entry.Decode(b.Input, &input) // Other tools may have any input.
	return cmp.Or(input.Name, b.Name)
}

// undated stands for every entry's time: the file's own is all there is.
var undated time.Time

func newReader(path string) aca.Reader {
	id, _ := identify(path)
	var parent string
	if folder := filepath.Dir(path); filepath.Base(folder) == "subagents" {
		parent = filepath.Base(filepath.Dir(folder))
	}
	cwd := chatDirectory(path, cmp.Or(parent, id))
	return func(line []byte, s *aca.Session) error {
		var e record
		if fits, err := entry.Decode(line, &e); !fits {
			return err
		}
		s.ID, s.Cwd, s.Parent, s.Sidechain = id, cwd, parent, parent != ""
		switch {
		case e.Type == "turn_ended":
			if how := ending(fmt.Sprintln(e.Status, e.Error)); how == rpc.TurnError {
				why, _ := e.Error.(string)
				s.Fail(why, undated)
			} else {
				s.End(how, undated)
			}
		case e.Role == "user":
			readUser(e, s)
		case e.Role == "assistant":
			readAssistant(e, s)
		}
		return nil
	}
}

func ending(status string) rpc.Turn {
	status = strings.ToLower(status)
	switch {
	case strings.HasPrefix(status, "success"):
		return rpc.TurnCompleted
	case strings.Contains(status, "abort"), strings.Contains(status, "cancel"), strings.Contains(status, "interrupt"):
		return rpc.TurnInterrupted
	}
	return rpc.TurnError
}

func readUser(e record, s *aca.Session) {
	for _, b := range e.Message.Content {
		// Entries that the CLI writes for itself have no such tag.
		query, ok := prompt.Unwrap(b.Text, "user_query")
		if !ok {
			continue
		}
		// A prompt overwrites the record of the last turn's end, so a final reply stands for it.
		if latest := s.Latest(); latest.State == rpc.TurnRunning && latest.Reply != "" && len(s.Calls) == 0 {
			s.End(rpc.TurnCompleted, undated)
		}
		s.Begin(undated)
		s.Prompted(query, undated)
	}
}

func readAssistant(e record, s *aca.Session) {
	// Results are not recorded. That the model speaks again shows that its calls returned.
	s.Apply(aca.Event{Kind: aca.EventCallsOver})
	for i, b := range e.Message.Content {
		switch tool := b.tool(); {
		case b.Type == "text" && strings.TrimSpace(b.Text) != "":
			s.Said(b.Text, undated)
		case b.Type == "tool_use":
			asks := tool == "AskQuestion" || tool == "CreatePlan"
			s.Called(aca.Call{ID: strconv.Itoa(i), Name: tool, Input: b.Input, Doing: doing(tool), Asks: asks}, undated)
		}
	}
}

// doing sorts the tools of both the CLI and the editor.
func doing(tool string) rpc.Doing {
	switch strings.ToLower(strings.ReplaceAll(strings.TrimSuffix(tool, "_v2"), "_", "")) {
	case "read", "readfile":
		return rpc.DoingReading
	case "write", "writetofile", "edit", "editfile", "strreplace", "delete":
		return rpc.DoingWriting
	case "glob", "grep", "globfilesearch", "grepsearch", "codebasesearch":
		return rpc.DoingSearching
	case "websearch", "webfetch":
		return rpc.DoingBrowsing
	case "task":
		return rpc.DoingSpawning
	case "askquestion", "createplan", "todowrite", "getdynamictools":
		return rpc.DoingThinking
	}
	return rpc.DoingRunning
}

// chatDirectory finds where a chat began. The transcript's path has only a lossy form of that.
func chatDirectory(transcript, id string) string {
	project, _, _ := strings.Cut(transcript, "/agent-transcripts/")
	chats := filepath.Join(project, "..", "..", "chats")
	hashes, _ := os.ReadDir(chats)
	for _, hash := range hashes {
		var meta struct{ Cwd string }
		data, err := os.ReadFile(filepath.Join(chats, hash.Name(), id, "meta.json"))
		if err == nil && json.Unmarshal(data, &meta) == nil {
			return meta.Cwd
		}
	}
	return ""
}
