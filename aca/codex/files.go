package codex

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// A rollout is CODEX_HOME/sessions/YYYY/MM/DD/rollout-TIME-THREAD.jsonl. A rewind goes on in
// rollout-TIME-THREAD_ROLLOUT.jsonl, "codex archive" moves a thread's files to
// CODEX_HOME/archived_sessions, and old ones are packed as .jsonl.zst.
const (
	sessionsFolder = "sessions"
	archiveFolder  = "archived_sessions"
	rolloutDepth   = 3
)

// parseName returns the thread that a file belongs to and, if a rewind made the file, its own id.
func parseName(path string) (thread, rollout string, ok bool) {
	name, ok := strings.CutSuffix(strings.TrimSuffix(filepath.Base(path), ".zst"), ".jsonl")
	if !ok || !strings.HasPrefix(name, "rollout-") {
		return "", "", false
	}
	if before, after, found := strings.Cut(name, "_"); found && isID(after) {
		name, rollout = before, after
	}
	if id := name[max(len(name)-len(idShape), 0):]; isID(id) {
		return id, rollout, true
	}
	return name, rollout, true
}

func identify(path string) (id string, ok bool) {
	id, _, ok = parseName(path)
	return id, ok
}

// version rests on the ids of rollouts, which sort by time.
func version(path string) string {
	_, rollout, _ := parseName(path)
	return rollout
}

// place returns the Codex home that a rollout lies in, if any, and whether it is archived there.
func place(path string) (home string, archived bool) {
	for range rolloutDepth + 1 {
		path = filepath.Dir(path)
		if folder := filepath.Base(path); folder == sessionsFolder || folder == archiveFolder {
			return filepath.Dir(path), folder == archiveFolder
		}
	}
	return "", false
}

// findRollout returns the file with that id, looking first beside another, or "" if there is none.
func findRollout(beside, id string) string {
	if !isID(id) {
		return ""
	}
	name := "rollout-*" + id + ".jsonl*"
	places := [][2]string{{filepath.Dir(beside), name}}
	if home, _ := place(beside); home != "" {
		places = append(places, [2]string{home, sessionsFolder + "/*/*/*/" + name}, [2]string{home, archiveFolder + "/" + name})
	}
	for _, in := range places {
		found, _ := fs.Glob(os.DirFS(in[0]), in[1])
		for _, path := range found {
			if _, ok := identify(path); ok {
				return filepath.Join(in[0], path)
			}
		}
	}
	return ""
}
