package qwen

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/uuid"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

const transcriptSuffix = ".jsonl"

// Sessions are projects/PROJECT/chats/ID.jsonl. Subagents have files elsewhere, but their tokens are in their parent's.
func transcripts() *aca.Transcripts {
	return &aca.Transcripts{
		Roots: roots, Depth: 2, Identify: identify, NewReader: newReader,
		Marks: aca.Marks{Model: `"usageMetadata"`, Context: `"usageMetadata"`, Title: `"custom_title"`},
		// Each record waits for the one before it to be flushed, which takes seconds on a busy disk.
		Lag:        20 * time.Second,
		LiveFolder: func(root string) string { return filepath.Join(filepath.Dir(root), "sessions") },
		ReadLive:   readLive,
	}
}

func roots(env rpc.Env, _ []string, cwd string) []string {
	folder := entry.Path(cmp.Or(env["QWEN_RUNTIME_DIR"], env["QWEN_HOME"], "~/.qwen"), env["HOME"], cwd)
	if !filepath.IsAbs(folder) {
		return nil
	}
	return []string{filepath.Join(folder, "projects")}
}

func identify(path string) (id string, ok bool) {
	id, ok = strings.CutSuffix(filepath.Base(path), transcriptSuffix)
	return id, ok && filepath.Base(filepath.Dir(path)) == "chats" && uuid.Validate(id) == nil
}

func variables(path string) rpc.Env {
	if folder := aca.Above(path, "projects", 3); folder != "" {
		return rpc.Env{"QWEN_HOME": folder}
	}
	return nil
}

// readLive reads sessions/PID.json, which names the session but not its state.
func readLive(data []byte) (aca.Live, bool) {
	var note struct {
		PID       int    `json:"pid"`
		SessionID string `json:"sessionId"`
	}
	fits, _ := entry.Decode(data, &note)
	return aca.Live{PID: note.PID, SessionID: note.SessionID}, fits
}
