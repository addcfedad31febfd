package gemini

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"agentd/aca"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

// Sessions are PROJECT/chats/session-TIME-ID.jsonl, and subagents' PROJECT/chats/PARENT/ID.jsonl.
const chatsFolder = "chats"

func transcripts() *aca.Transcripts {
	return &aca.Transcripts{
		Roots: roots, Depth: 3, Identify: identify, NewReader: newReader,
		Marks: aca.Marks{Model: `"model"`, Context: `"tokens"`, Title: `"summary"`},
	}
}

func roots(env rpc.Env, _ []string, cwd string) []string {
	home := entry.Path(cmp.Or(env["GEMINI_CLI_HOME"], "~"), env["HOME"], cwd)
	if !filepath.IsAbs(home) {
		return nil
	}
	// In its sandbox on macOS, which a setting alone can turn on, Gemini CLI keeps sessions under .cache.
	return []string{filepath.Join(home, ".gemini", "tmp"), filepath.Join(home, ".cache", ".gemini", "tmp")}
}

// identify gives only the first eight characters of a main session's id.
func identify(path string) (id string, ok bool) {
	name, isJSONL := strings.CutSuffix(filepath.Base(path), ".jsonl")
	switch project, parent := place(path); {
	case !isJSONL || project == "":
		return "", false
	case parent != "":
		return name, true
	}
	return name[strings.LastIndexByte(name, '-')+1:], strings.HasPrefix(name, "session-")
}

// place returns the project's folder that a transcript lies in and, for a subagent's, the parent's id.
func place(path string) (project, parent string) {
	folder := filepath.Dir(path)
	if filepath.Base(folder) != chatsFolder {
		folder, parent = filepath.Dir(folder), filepath.Base(folder)
	}
	if filepath.Base(folder) != chatsFolder {
		return "", ""
	}
	return filepath.Dir(folder), parent
}

// projectRoot returns the directory that a project's folder stands for. Transcripts hold only its hash.
func projectRoot(project string) string {
	if project == "" {
		return ""
	}
	root, _ := os.ReadFile(filepath.Join(project, ".project_root")) // without it the directory is unknown
	return strings.TrimSpace(string(root))
}
