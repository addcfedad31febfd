package conversation

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/internal/client/display"
	"agentd/rpc"
)

const (
	// textBytes bounds a prompt or a reply, toolBytes a call's input and its result, and aboutBytes its one line.
	textBytes  = 1 << 20
	toolBytes  = 64 << 10
	aboutBytes = 300
)

// entries makes the log of one turn from its events.
type entries struct {
	list  []rpc.LogEntry
	tools bool
	// open has the index of each call that has not returned, and texts that of each text that may come again.
	open, texts map[string]int
	// ended is how many entries there were at the turn's end. A compaction may follow.
	ended int
}

func (t *turn) entries(tools bool) ([]rpc.LogEntry, error) {
	if t.outline == nil {
		return t.stamp([]rpc.LogEntry{{Role: rpc.RoleNote, Note: rpc.NoteSession, Text: "Went on in another session"}}), nil
	}
	e := entries{tools: tools, open: map[string]int{}, texts: map[string]int{}}
	err := t.outline.record.replay(t.lead, t.start, t.end, tools, func(place int64, event aca.Event) {
		if e.hear(event); place <= t.place || t.place == 0 {
			e.ended = len(e.list)
		}
	})
	if !t.live || t.state != rpc.TurnRunning {
		for i := range e.list {
			e.list[i].Pending = false
		}
	}
	e.noteEnd(t)
	return t.stamp(e.list), err
}

func (t *turn) stamp(list []rpc.LogEntry) []rpc.LogEntry {
	for i := range list {
		e := &list[i]
		e.ID, e.Turn, e.Opens, e.At = t.id.String()+"."+strconv.Itoa(i), t.number, i == 0 && t.outline != nil, e.At.UTC()
	}
	return list
}

func (e *entries) hear(event aca.Event) {
	entry := rpc.LogEntry{At: event.At}
	switch event.Kind {
	case aca.EventPrompt, aca.EventLatePrompt:
		entry.Role, entry.Text = rpc.RoleUser, safe(event.Text, textBytes, &entry.Truncated)
		if event.Kind == aca.EventLatePrompt && len(e.open)+len(e.texts) == 0 {
			e.list = slices.Insert(e.list, 0, entry)
		} else if entry.Text != "" {
			e.list = append(e.list, entry)
		}
	case aca.EventText:
		entry.Role, entry.Text, entry.Pending = rpc.RoleAgent, safe(event.Text, textBytes, &entry.Truncated), event.Partial
		if strings.TrimSpace(entry.Text) != "" {
			e.put(e.texts, event.ID, entry)
		}
	case aca.EventCall:
		e.call(event)
	case aca.EventResult:
		e.result(event)
	case aca.EventCallsOver:
		for id := range e.open {
			e.result(aca.Event{ID: id})
		}
	case aca.EventCompaction:
		entry.Role, entry.Note, entry.Text = rpc.RoleNote, rpc.NoteCompacted, "Compacted the conversation"
		e.list = append(e.list, entry)
	}
}

// put adds an entry, or replaces the one that is known by the same id.
func (e *entries) put(known map[string]int, id string, entry rpc.LogEntry) {
	if i, again := known[id]; again {
		e.list[i] = entry
		return
	}
	if id != "" {
		known[id] = len(e.list)
	}
	e.list = append(e.list, entry)
}

func (e *entries) call(event aca.Event) {
	call := &event.Call
	if call.Doing == rpc.DoingCompacting {
		return // It is the CLI's own work, and has a note once it is done.
	}
	entry := rpc.LogEntry{Role: rpc.RoleTool, Tool: oneLine(cmp.Or(call.Name, "tool")), Text: oneLine(about(call)), Pending: true, At: event.At}
	for _, edit := range call.Edits {
		entry.Writes = append(entry.Writes, display.Text(edit.Path))
	}
	if e.tools {
		entry.Input = safe(string(call.Input), toolBytes, &entry.Truncated)
	}
	e.put(e.open, call.ID, entry)
}

func (e *entries) result(event aca.Event) {
	i, ok := e.open[event.ID]
	if !ok {
		return
	}
	delete(e.open, event.ID)
	entry := &e.list[i]
	if entry.Pending, entry.Failed = false, event.Failed; e.tools {
		entry.Result = safe(event.Text, toolBytes, &entry.Truncated)
	}
}

// noteEnd tells of a turn that did not complete. Some CLIs also write their error as a reply, which it replaces.
func (e *entries) noteEnd(t *turn) {
	note := rpc.LogEntry{Role: rpc.RoleNote, At: t.at, Pending: t.guessed && t.live}
	switch t.state {
	case rpc.TurnInterrupted:
		note.Note, note.Text = rpc.NoteInterrupted, "Interrupted"
	case rpc.TurnError:
		why := safe(t.failure, toolBytes, &note.Truncated)
		if last := e.ended - 1; last >= 0 && e.list[last].Role == rpc.RoleAgent && e.list[last].Text == why {
			e.list, e.ended = slices.Delete(e.list, last, e.ended), last
		}
		note.Note, note.Text = rpc.NoteFailed, strings.TrimSuffix("Failed: "+why, ": ")
	default:
		return
	}
	e.list = slices.Insert(e.list, e.ended, note)
}

// about says what a call works on. The CLIs' tools name their main arguments much alike.
func about(call *aca.Call) string {
	if known := cmp.Or(call.About, call.Command); known != "" {
		return known
	}
	if len(call.Edits) > 0 {
		paths := make([]string, len(call.Edits))
		for i, edit := range call.Edits {
			paths[i] = edit.Path
		}
		return strings.Join(paths, ", ")
	}
	var input map[string]any
	if json.Unmarshal(call.Input, &input, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)) != nil {
		return string(call.Input)
	}
	if questions, _ := input["questions"].([]any); len(questions) > 0 {
		input, _ = questions[0].(map[string]any)
	}
	for _, name := range [...]string{
		"command", "cmd", "CommandLine", "pattern", "query", "url", "file_path", "filePath", "path", "dir_path",
		"question", "title", "description", "prompt", "plan",
	} {
		if text := argumentText(input[name]); text != "" {
			return text
		}
	}
	if len(input) == 0 {
		return ""
	}
	return string(call.Input)
}

// argumentText reads a string, or a command that is given as a list of words.
func argumentText(value any) string {
	text, _ := value.(string)
	words, _ := value.([]any)
	for _, word := range words {
		text += " " + argumentText(word)
	}
	return text
}

func oneLine(text string) string {
	var cut bool
	if text = display.Line(safe(text, aboutBytes, &cut)); cut {
		return text + "…"
	}
	return text
}

// safe returns at most so many bytes of a text, with signs in place of whatever could steer a terminal.
func safe(text string, most int, truncated *bool) string {
	if len(text) > most {
		text, *truncated = strings.Clone(strings.ToValidUTF8(text[:most], "")), true
	}
	return display.Text(text)
}
