package antigravity

import (
	"cmp"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/aca/internal/prompt"
	"agentd/rpc"
)

// transcriptFile is the path of a transcript under its conversation's folder.
const transcriptFile = "/.system_generated/logs/transcript_full.jsonl"

func roots(env rpc.Env, _ []string, _ string) []string {
	return []string{filepath.Join(dataFolder(env), "brain")}
}

func identify(path string) (string, bool) {
	conversation, ok := strings.CutSuffix(path, transcriptFile)
	return filepath.Base(conversation), ok
}

// locate goes by conversations/<id>.db, if the CLI holds just one open.
func locate(p aca.Process) (found aca.Location, ok bool) {
	for _, path := range p.OpenFiles() {
		id, isDatabase := strings.CutSuffix(filepath.Base(path), ".db")
		if !isDatabase || filepath.Base(filepath.Dir(path)) != "conversations" {
			continue
		}
		if ok && id != found.SessionID {
			return aca.Location{}, false
		}
		found, ok = aca.Location{SessionID: id, By: "openFile"}, true
	}
	return found, ok
}

// families remembers who spawned which subagent. Only the parent's folder says so, and
// searching every folder for every transcript would take time that grows with the square.
type families struct {
	mu       sync.Mutex
	brain    string
	searched time.Time
	parents  map[string]string
}

func (f *families) parentOf(id, transcript string) string {
	f.mu.Lock()
	defer f.mu.Unlock()
	brain := filepath.Dir(strings.TrimSuffix(transcript, transcriptFile))
	if info, err := os.Stat(transcript); brain == f.brain && (err != nil || info.ModTime().Before(f.searched)) {
		return f.parents[id]
	}
	// A file's time comes from a coarser clock than ours.
	f.brain, f.searched, f.parents = brain, time.Now().Add(-20*time.Millisecond), map[string]string{}
	conversations, _ := os.ReadDir(brain)
	for _, parent := range conversations {
		children, _ := os.ReadDir(filepath.Join(brain, parent.Name(), ".system_generated", "subagents"))
		for _, child := range children {
			f.parents[strings.TrimSuffix(child.Name(), ".json")] = parent.Name()
		}
	}
	return f.parents[id]
}

type step struct {
	Index       int    `json:"step_index"`
	Type        string `json:"type"`
	Status      string `json:"status"`
	CreatedAt   string `json:"created_at"`
	Content     string `json:"content"`
	InputTokens int    `json:"input_tokens"`
	ToolCalls   []struct {
		Name string         `json:"name"`
		Args jsontext.Value `json:"args"`
	} `json:"tool_calls"`
}

func (f *families) newReader(path string) aca.Reader {
	id, _ := identify(path)
	parent := f.parentOf(id, path)
	return func(line []byte, s *aca.Session) error {
		var st step
		if _, err := entry.Decode(line, &st); err != nil {
			return err
		}
		s.ID, s.Parent, s.Sidechain = id, parent, parent != ""
		st.addTo(s)
		return nil
	}
}

func (st step) addTo(s *aca.Session) {
	at := entry.Time(st.CreatedAt)
	switch st.Type {
	case "USER_INPUT":
		text, wrapped := prompt.Unwrap(st.Content, "USER_REQUEST")
		if !wrapped {
			text = st.Content
		}
		if strings.HasPrefix(text, `\!`) {
			text = text[1:]
		}
		s.Begin(at)
		s.Prompted(text, at)
	case "PLANNER_RESPONSE":
		s.Context.Used = cmp.Or(st.InputTokens, s.Context.Used)
		// No other count is recorded.
		s.Used(aca.Usage{Request: s.ID + " " + strconv.Itoa(st.Index), Input: st.InputTokens}, at)
		if s.Running(at); st.Content != "" {
			s.Said(st.Content, at)
		}
		s.Apply(aca.Event{Kind: aca.EventCallsOver, At: at})
		for i, call := range st.ToolCalls {
			id := strconv.Itoa(st.Index) + "." + strconv.Itoa(i)
			s.Called(aca.Call{ID: id, Name: call.Name, Input: call.Args, Doing: doing(call.Name), Asks: call.Name == "ask_question"}, at)
		}
		if len(st.ToolCalls) == 0 && st.Status == "DONE" {
			s.SeemsEnded(at)
		}
	case "GENERIC":
		// Results have no ids, and come in the order of the calls.
		if len(s.Calls) > 0 {
			s.Answered(s.Calls[0].ID, st.Content, st.Status == "ERROR", at)
		}
	case "CHECKPOINT":
		s.Compacted(at)
	case "ERROR_MESSAGE":
		s.Touch(at)
	}
}

func doing(tool string) rpc.Doing {
	has := func(part string) bool { return strings.Contains(tool, part) }
	switch {
	case has("web"), has("url"), has("browser"):
		return rpc.DoingBrowsing
	case has("subagent"):
		return rpc.DoingSpawning
	case has("read"), has("view"):
		return rpc.DoingReading
	case has("write"), has("edit"), has("replace"):
		return rpc.DoingWriting
	case has("search"), has("find"), has("list_dir"):
		return rpc.DoingSearching
	}
	return rpc.DoingRunning
}
