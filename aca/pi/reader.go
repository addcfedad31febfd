package pi

import (
	"cmp"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

// steeredWithin is how soon after a turn's last entry Pi writes a prompt that was queued in it.
const steeredWithin = time.Second

type line struct {
	Type      string  `json:"type"`
	ID        string  `json:"id"`
	Parent    string  `json:"parentId"`
	Timestamp string  `json:"timestamp"`
	Cwd       string  `json:"cwd"`
	Name      string  `json:"name"`
	ModelID   string  `json:"modelId"`
	TargetID  string  `json:"targetId"`
	Message   message `json:"message"`
	// Usage is that of a summary.
	Usage usage `json:"usage"`
}

type message struct {
	Role       string               `json:"role"`
	Content    entry.Content[block] `json:"content"`
	Model      string               `json:"model"`
	StopReason string               `json:"stopReason"`
	Error      string               `json:"errorMessage"`
	ToolCallID string               `json:"toolCallId"`
	Failed     bool                 `json:"isError"`
	Usage      usage                `json:"usage"`
}

type usage struct {
	Input      entry.Count `json:"input"`
	Output     entry.Count `json:"output"`
	CacheRead  entry.Count `json:"cacheRead"`
	CacheWrite entry.Count `json:"cacheWrite"`
	Total      entry.Count `json:"totalTokens"`
}

type block struct {
	Type      string         `json:"type"`
	Text      string         `json:"text"`
	ID        string         `json:"id"`
	Name      string         `json:"name"`
	Arguments jsontext.Value `json:"arguments"`
}

func (m *message) text() string {
	var texts []string
	for _, block := range m.Content.Parts {
		if block.Type == "text" {
			texts = append(texts, block.Text)
		}
	}
	return cmp.Or(m.Content.Text, strings.Join(texts, "\n"))
}

type reader struct {
	// failed is the id of the latest message, if that is an error. Pi may yet try again.
	failed string
	// last is the id of the latest entry.
	last   string
	points aca.Points
}

func newReader(string) aca.Reader { return new(reader).read }

func (r *reader) read(data []byte, session *aca.Session) error {
	var l line
	if fits, err := entry.Decode(data, &l); !fits {
		return err
	}
	at := entry.Time(l.Timestamp)
	if l.Type != "session" && l.ID != "" {
		r.followTree(&l, session, at)
		defer r.points.Note(l.ID, session)
	}
	switch l.Type {
	case "session":
		session.ID, session.Cwd = l.ID, l.Cwd
		session.Touch(at)
	case "session_info":
		session.Title = l.Name
	case "model_change":
		session.Model = l.ModelID
	case "compaction":
		session.Compacted(at)
	case "context_edit":
		// For a full context Pi tries again only if it finds something to compact.
		if latest := session.Latest(); l.TargetID == r.failed && latest.State == rpc.TurnError && latest.Cause != rpc.FailureContext {
			r.retry(session, at)
			session.Apply(aca.Event{Kind: aca.EventRetry, At: at})
		}
	case "message":
		r.message(&l, session, at)
	}
	// An id is short, and unique only in its session. A fork copies it with the time.
	used := cmp.Or(l.Message.Usage, l.Usage)
	session.Used(aca.Usage{
		Request: l.ID + l.Timestamp, Model: session.Model, Copied: at.Before(session.StartedAt),
		Input: int(used.Input), Output: int(used.Output), CacheRead: int(used.CacheRead), CacheWrite: int(used.CacheWrite),
	}, at)
	return nil
}

// followTree goes to another branch if an entry does not follow the one before it.
func (r *reader) followTree(l *line, session *aca.Session, at time.Time) {
	jumped := l.Parent != r.last && len(session.Turns) > 0
	r.last = l.ID
	if !jumped {
		return
	}
	branch, known := r.points.Branch(l.Parent)
	if !known && l.Parent != "" {
		session.Apply(aca.Event{Kind: aca.EventGap, Text: `"id":"` + l.Parent + `"`})
	}
	// In a running turn, a parent that was never seen is only a damaged line.
	if known || session.Latest().State.Ended() {
		r.failed = ""
		session.Apply(aca.Event{Kind: aca.EventRewind, Branch: branch, Guessed: !known && l.Parent != "", At: at})
	}
}

// retry takes back the end of a turn that failed.
func (r *reader) retry(session *aca.Session, at time.Time) {
	if r.failed != "" && session.Latest().State == rpc.TurnError {
		session.SeemsEnded(at)
		session.Running(at)
	}
	r.failed = ""
}

func (r *reader) message(l *line, session *aca.Session, at time.Time) {
	switch m := &l.Message; m.Role {
	case "user":
		r.failed = ""
		if session.Latest().State != rpc.TurnRunning || at.Sub(session.LastActivity) > steeredWithin {
			session.Begin(at)
		}
		session.Prompted(m.text(), at)
	case "assistant":
		r.retry(session, at)
		assistant(m, session, at)
		if m.StopReason == "error" {
			r.failed = l.ID
		}
	case "toolResult":
		session.Answered(m.ToolCallID, m.text(), m.Failed, at)
	case "bashExecution":
		session.Touch(at)
	}
}

func assistant(m *message, session *aca.Session, at time.Time) {
	session.Model = cmp.Or(m.Model, session.Model)
	session.Context.Used = cmp.Or(int(m.Usage.Total), session.Context.Used)
	session.Running(at)
	if text := m.text(); text != "" {
		session.Said(text, at)
	}
	for _, block := range m.Content.Parts {
		if block.Type == "toolCall" {
			session.Called(toolCall(block), at)
		}
	}
	switch m.StopReason {
	case "aborted":
		session.End(rpc.TurnInterrupted, at)
	case "error":
		// A retry shows only in the next entry, so the end is in doubt unless the request was refused.
		mayRetry := !strings.HasPrefix(m.Error, "4") || strings.HasPrefix(m.Error, "429") || aca.Diagnose(m.Error, at).Kind == rpc.FailureContext
		session.Apply(aca.Event{Kind: aca.EventFailure, Text: m.Error, Guessed: mayRetry, At: at})
	case "stop", "length":
		if len(session.Calls) == 0 {
			session.End(rpc.TurnCompleted, at)
		}
	}
}

var doings = map[string]rpc.Doing{
	"read": rpc.DoingReading, "write": rpc.DoingWriting, "edit": rpc.DoingWriting,
	"find": rpc.DoingSearching, "grep": rpc.DoingSearching, "ls": rpc.DoingSearching, "lsp": rpc.DoingSearching,
	"web_search": rpc.DoingBrowsing, "web_fetch": rpc.DoingBrowsing, "subagent": rpc.DoingSpawning,
}

func toolCall(use block) aca.Call {
	call := aca.Call{ID: use.ID, Name: use.Name, Input: use.Arguments, Subject: subject, Doing: cmp.Or(doings[use.Name], rpc.DoingRunning)}
	var args struct {
		Path    string `json:"path"`
		Content string `json:"content"`
		Edits   []struct {
			Old string `json:"oldText"`
			New string `json:"newText"`
		} `json:"edits"`
	}
	if call.Doing != rpc.DoingWriting {
		return call
	}
	if fits, _ := entry.Decode(use.Arguments, &args); fits && use.Name == "write" {
		call.Edits = entry.Write(args.Path, args.Content)
	} else if fits && len(args.Edits) > 0 {
		replacements := make([]entry.Replacement, len(args.Edits))
		for i, edit := range args.Edits {
			replacements[i] = entry.Replacement{Old: edit.Old, New: edit.New}
		}
		call.Edits = entry.Replace(args.Path, replacements...)
	}
	return call
}
