package claude

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"agentd/aca"
	"agentd/internal/state"
	"agentd/rpc"
)

const (
	transcriptSuffix = ".jsonl"
	subagentFolder   = "subagents"
)

func transcripts() *aca.Transcripts {
	return &aca.Transcripts{
		Roots:      roots,
		Depth:      3, // PROJECT/SESSION/subagents/
		Identify:   identify,
		NewReader:  newReader,
		Marks:      aca.Marks{Model: `"input_tokens"`, Context: `"input_tokens"`, Title: `-title"`, TitleWithin: 64 << 10},
		Turning:    turning,
		Locate:     locate,
		LiveFolder: liveFolder,
		ReadLive:   readLive,
	}
}

// configFolder returns the folder of Claude Code's settings and sessions, or "" if the
// environment names none.
func configFolder(env rpc.Env, cwd string) string {
	if folder := env["CLAUDE_CONFIG_DIR"]; folder != "" {
		return under(cwd, folder)
	}
	if env["HOME"] == "" {
		return ""
	}
	return filepath.Join(env["HOME"], ".claude")
}

func under(cwd, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(cwd, path)
}

// roots lets CLAUDE_PROJECTS_DIR replace the usual folder when sessions are looked for. A
// running agent keeps both, because Claude Code itself writes to the usual one regardless.
func roots(env rpc.Env, _ []string, cwd string) []string {
	var folders []string
	if folder := env["CLAUDE_PROJECTS_DIR"]; folder != "" {
		folders = append(folders, under(cwd, folder))
	}
	if config := configFolder(env, cwd); config != "" && (folders == nil || cwd != "") {
		folders = append(folders, filepath.Join(config, "projects"))
	}
	return slices.Compact(folders)
}

// identify goes by the file's name: entries carried over from an earlier session keep its id.
func identify(path string) (id string, ok bool) {
	id, ok = strings.CutSuffix(filepath.Base(path), transcriptSuffix)
	return id, ok && id != ""
}

// pidFile is the note that each running Claude Code keeps in sessions/PID.json.
type pidFile struct {
	PID             int    `json:"pid"`
	SessionID       string `json:"sessionId"`
	Cwd             string `json:"cwd"`
	Status          string `json:"status"`
	WaitingFor      string `json:"waitingFor"`
	StatusUpdatedAt int64  `json:"statusUpdatedAt"`
	StartedAt       int64  `json:"startedAt"`
}

func parsePIDFile(data []byte) (file pidFile, ok bool) {
	ok = json.Unmarshal(trimBOM(data), &file) == nil && file.SessionID != ""
	return file, ok
}

func liveFolder(root string) string { return filepath.Join(filepath.Dir(root), "sessions") }

func readLive(data []byte) (aca.Live, bool) {
	file, ok := parsePIDFile(data)
	if !ok || file.PID <= 0 {
		return aca.Live{}, false
	}
	live := aca.Live{PID: file.PID, SessionID: file.SessionID}
	if at := cmp.Or(file.StatusUpdatedAt, file.StartedAt); at > 0 {
		live.At = time.UnixMilli(at).UTC()
	}
	switch file.Status {
	case "busy":
		live.Signal = state.SignalWorking
	case "idle", "shell":
		live.Signal = state.SignalIdle
	case "waiting":
		// A picker that the person opened asks nothing, and says nothing about the turn.
		if file.WaitingFor != "dialog open" {
			live.Signal = state.SignalBlocked
		}
	}
	return live, true
}

func locate(process aca.Process) (aca.Location, bool) {
	for _, root := range process.Roots {
		data, err := os.ReadFile(filepath.Join(liveFolder(root), strconv.Itoa(process.PID)+".json"))
		file, ok := parsePIDFile(data)
		if err != nil || !ok {
			continue
		}
		location := aca.Location{SessionID: file.SessionID, By: "pidFile"}
		// The usual place is only a guess: long names are cut, and a session can be
		// resumed from another directory.
		path := filepath.Join(root, projectFolder(file.Cwd), file.SessionID+transcriptSuffix)
		if _, err := os.Stat(path); err == nil {
			location.Path = path
		}
		return location, true
	}
	return aca.Location{}, false
}

// projectFolder returns the name under which the sessions of a directory are kept.
func projectFolder(cwd string) string {
	return strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '-'
	}, cwd)
}
