package pi

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"agentd/aca"
	"agentd/aca/internal/argv"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

func transcripts() *aca.Transcripts {
	return &aca.Transcripts{
		Roots: roots, Depth: 1, Identify: identify, NewReader: newReader, Turning: turning,
		Marks: aca.Marks{Model: `"model`, Context: `"totalTokens"`, Title: `"session_info"`},
	}
}

// roots returns the folder that Pi will write to first, then others that may hold its sessions.
func roots(env rpc.Env, args []string, cwd string) []string {
	var folders []string
	add := func(path string) {
		if folder := entry.Path(path, env["HOME"], cwd); path != "" && filepath.IsAbs(folder) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	given := argv.Parse(args, switches...)
	agent := agentDir(env, args, cwd)
	flag, _ := given.Find("--session-dir")
	add(cmp.Or(flag, env["PI_CODING_AGENT_SESSION_DIR"], sessionDirIn(filepath.Join(cwd, ".pi")), sessionDirIn(agent)))
	if agent != "" {
		add(filepath.Join(agent, "sessions"))
	}
	if file, _ := given.Find("--session"); strings.HasSuffix(file, ".jsonl") {
		add(filepath.Dir(file))
	}
	// tmux-pilot keeps a worktree's sessions inside the worktree.
	worktree := filepath.Join(cwd, ".tmux-pilot", "pi", "sessions")
	if _, err := os.Stat(worktree); err == nil {
		add(worktree)
	}
	return folders
}

// agentDir returns the folder of the user's settings.
func agentDir(env rpc.Env, args []string, cwd string) string {
	flag, _ := argv.Parse(args, switches...).Find("--agent-dir")
	return entry.Path(cmp.Or(flag, env["PI_CODING_AGENT_DIR"], "~/.pi/agent"), env["HOME"], cwd)
}

// sessionDirIn returns the sessionDir of the settings in that folder, if any.
func sessionDirIn(folder string) string {
	if !filepath.IsAbs(folder) {
		return ""
	}
	var settings struct {
		SessionDir string `json:"sessionDir"`
	}
	if data, err := os.ReadFile(filepath.Join(folder, "settings.json")); err == nil {
		_, _ = entry.Decode(data, &settings) // Pi reports its own broken settings
	}
	return settings.SessionDir
}

// identify reads TIME_ID.jsonl. A file named by --session gives its id only in its first line.
func identify(path string) (id string, ok bool) {
	name, ok := strings.CutSuffix(filepath.Base(path), ".jsonl")
	if _, id, dated := strings.Cut(name, "Z_"); ok && dated {
		return id, true
	}
	return "", ok
}
