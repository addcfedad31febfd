package opencode

import (
	"cmp"
	"database/sql"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/internal/entry"
	"agentd/rpc"
)

// message is a prompt, or the response to one request: a turn has one for each step.
type message struct {
	record  `json:"-"`
	Role    string `json:"role"`
	ModelID string `json:"modelID"`
	Mode    string `json:"mode"`
	Finish  string `json:"finish"`
	Time    struct {
		Completed int64 `json:"completed"`
	} `json:"time"`
	Error struct {
		Name string `json:"name"`
		Data struct {
			Message string `json:"message"`
		} `json:"data"`
	} `json:"error"`
	Tokens struct {
		Input     int `json:"input"`
		Output    int `json:"output"`
		Reasoning int `json:"reasoning"`
		Cache     struct {
			Read  int `json:"read"`
			Write int `json:"write"`
		} `json:"cache"`
	} `json:"tokens"`
	parts []part
}

type part struct {
	Type      string `json:"type"`
	Text      string `json:"text"`
	Synthetic bool   `json:"synthetic"`
	Tool      string `json:"tool"`
	CallID    string `json:"callID"`
	State     struct {
		Status string         `json:"status"`
		Input  jsontext.Value `json:"input"`
		Error  string         `json:"error"`
	} `json:"state"`
}

// readTurns folds a session's latest messages before a time. A row that cannot be decoded is skipped.
func readTurns(db *sql.DB, session *aca.Session, before int64) error {
	found, err := records(db, latestMessages, session.ID, before)
	if err != nil {
		return err
	}
	var messages []message
	for _, record := range found {
		m := message{record: record}
		if fits, _ := entry.Decode(record.data, &m); fits {
			messages = append(messages, m)
		}
	}
	for i := range messages {
		m := &messages[i]
		// A step that another follows ended nothing, and its parts can be large.
		lastStep := i+1 == len(messages) || messages[i+1].Role != "assistant"
		if m.Role == "user" || lastStep {
			if err := m.readParts(db); err != nil {
				return err
			}
		}
		switch m.Role {
		case "user":
			prompt(m, session)
		case "assistant":
			step(m, session, lastStep)
		}
	}
	return nil
}

func (m *message) readParts(db *sql.DB) error {
	found, err := records(db, messageParts, m.id)
	for _, record := range found {
		var p part
		if fits, _ := entry.Decode(record.data, &p); fits {
			m.parts, m.updated = append(m.parts, p), max(m.updated, record.updated)
		}
	}
	return err
}

// text leaves out what OpenCode adds by itself, such as attached files.
func (m *message) text() string {
	var texts []string
	for _, part := range m.parts {
		if part.Type == "text" && !part.Synthetic && part.Text != "" {
			texts = append(texts, part.Text)
		}
	}
	return strings.Join(texts, "\n")
}

// prompt joins a running turn, as a queued prompt is stored at once. Compaction and a "!"
// command also start with a message in the person's role, but with no text of theirs.
func prompt(m *message, session *aca.Session) {
	at := millis(m.created)
	if text := m.text(); text != "" {
		session.Prompted(text, at)
	} else {
		session.Running(at)
	}
}

func step(m *message, session *aca.Session, last bool) {
	at, ended := millis(m.created), millis(m.Time.Completed)
	turn := session.Running(at)
	session.Calls = nil
	session.Touch(millis(m.updated))
	if m.Mode == "compaction" {
		session.Context.Used = 0 // not known until the next reply
		session.Called(aca.Call{ID: m.id, Doing: rpc.DoingCompacting}, at)
		if m.Error.Name == "" && m.Time.Completed != 0 && len(turn.Prompts) > 0 {
			return // the turn that ran out of room goes on
		}
	} else {
		t := m.Tokens
		session.Context.Used = cmp.Or(t.Input+t.Output+t.Reasoning+t.Cache.Read+t.Cache.Write, session.Context.Used)
		session.Model, turn.Reply = cmp.Or(m.ModelID, session.Model), cmp.Or(m.text(), turn.Reply)
	}
	usedTools, refused := tools(m, session, at)
	switch {
	case !last || m.Time.Completed == 0:
	case m.Error.Name == "MessageAbortedError" || refused:
		session.End(rpc.TurnInterrupted, ended)
	case m.Error.Name != "":
		session.Fail(cmp.Or(m.Error.Data.Message, m.Error.Name), ended)
	case m.Finish == "" || m.Finish != "tool-calls" && !usedTools:
		session.End(rpc.TurnCompleted, ended)
	}
}

// tools notes a step's unfinished calls. A person's refusal of one ends the turn, unless it has a note.
func tools(m *message, session *aca.Session, at time.Time) (used, refused bool) {
	for _, part := range m.parts {
		if part.Type != "tool" {
			continue
		}
		used = true
		switch why := part.State.Error; part.State.Status {
		case "pending", "running":
			session.Called(toolCall(part), at)
		case "error":
			refused = refused || strings.Contains(why, "user dismissed") ||
				strings.Contains(why, "user rejected permission") && !strings.Contains(why, "feedback")
		}
	}
	return used, refused
}

var doings = map[string]rpc.Doing{
	"read": rpc.DoingReading, "write": rpc.DoingWriting, "edit": rpc.DoingWriting, "apply_patch": rpc.DoingWriting,
	"glob": rpc.DoingSearching, "grep": rpc.DoingSearching, "list": rpc.DoingSearching, "lsp": rpc.DoingSearching,
	"webfetch": rpc.DoingBrowsing, "websearch": rpc.DoingBrowsing, "task": rpc.DoingSpawning, "question": rpc.DoingThinking,
}

func toolCall(use part) aca.Call {
	call := aca.Call{ID: use.CallID, Subject: subject, Doing: cmp.Or(doings[use.Tool], rpc.DoingRunning), Asks: use.Tool == "question"}
	var input struct {
		Path    string `json:"filePath"`
		Content string `json:"content"`
		Command string `json:"command"`
		Old     string `json:"oldString"`
		New     string `json:"newString"`
		All     bool   `json:"replaceAll"`
	}
	switch fits, _ := entry.Decode(use.State.Input, &input); {
	case fits && use.Tool == "bash":
		call.Command = input.Command
	case fits && use.Tool == "write":
		call.Edits = entry.Write(input.Path, input.Content)
	case fits && use.Tool == "edit":
		call.Edits = entry.Replace(input.Path, entry.Replacement{Old: input.Old, New: input.New, All: input.All})
	}
	return call
}
