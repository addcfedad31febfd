package codex

import (
	"bufio"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"agentd/aca"
	"agentd/rpc"
)

const (
	locksFolder = "thread-writer-locks"
	idShape     = "00000000-0000-0000-0000-000000000000"
)

func transcripts() *aca.Transcripts {
	names := new(nameIndexes)
	return &aca.Transcripts{
		Roots:     roots,
		Archive:   func(root string) string { return filepath.Join(filepath.Dir(root), archiveFolder) },
		Depth:     rolloutDepth,
		Identify:  identify,
		NewReader: func(path string) aca.Reader { return (&rollout{path: path, names: names.of(path)}).read },
		Version:   version,
		Marks:     aca.Marks{Model: `"turn_context"`, Context: `"last_token_usage"`},
		Locate:    locate,
	}
}

func roots(env rpc.Env, _ []string, cwd string) []string {
	home := env["CODEX_HOME"]
	if home == "" && env["HOME"] != "" {
		home = filepath.Join(env["HOME"], ".codex")
	}
	if home == "" {
		return nil
	}
	if !filepath.IsAbs(home) {
		home = filepath.Join(cwd, home)
	}
	return []string{filepath.Join(home, sessionsFolder)}
}

func isID(s string) bool { return len(s) == len(idShape) && startsID(s) }

// startsID reports whether s is the start of a thread's id.
func startsID(s string) bool {
	if len(s) > len(idShape) {
		return false
	}
	for i, c := range []byte(s) {
		if idShape[i] == '-' && c != '-' || idShape[i] == '0' && !strings.Contains("0123456789abcdefABCDEF", string(c)) {
			return false
		}
	}
	return true
}

// thread is a conversation that a process holds open: by a lock from its start, and by
// its rollout from its first prompt. After /new the process holds the old one too.
type thread struct {
	path    string
	changed time.Time
}

func locate(p aca.Process) (aca.Location, bool) {
	threads := openThreads(p.OpenFiles())
	if p.Session != "" {
		return locateByTitle(p, threads)
	}
	var latest string
	for id, t := range threads {
		if _, sub := parentOf(t.path); !sub && (latest == "" || t.changed.After(threads[latest].changed)) {
			latest = id
		}
	}
	return aca.Location{SessionID: latest, Path: threads[latest].path, By: "openFile"}, latest != ""
}

func locateByTitle(p aca.Process, threads map[string]thread) (aca.Location, bool) {
	if len(threads) == 0 {
		// The shared background server holds the files.
		for _, root := range p.Roots {
			found, _ := fs.Glob(os.DirFS(root), "*/*/*/rollout-*-"+p.Session+"*.jsonl")
			for _, path := range found {
				if id, _ := identify(path); version(path) >= version(threads[id].path) {
					threads[id] = thread{path: filepath.Join(root, path)}
				}
			}
		}
	}
	for id := range threads {
		if !strings.HasPrefix(id, p.Session) {
			continue
		}
		// The title names a subagent while a person looks at it. The binding stays with its root.
		for range threads {
			if parent, sub := parentOf(threads[id].path); sub {
				id = parent
			}
		}
		return aca.Location{SessionID: id, Path: threads[id].path, By: "title"}, id != ""
	}
	return aca.Location{}, false
}

func openThreads(paths []string) map[string]thread {
	threads := map[string]thread{}
	for _, path := range paths {
		id, isRollout := identify(path)
		if !isRollout {
			id = strings.TrimSuffix(filepath.Base(path), ".lock")
			if filepath.Base(filepath.Dir(path)) != locksFolder || !isID(id) {
				continue
			}
		}
		t := threads[id]
		if isRollout && version(path) >= version(t.path) {
			t.path = path
		}
		if info, err := os.Stat(path); err == nil && info.ModTime().After(t.changed) {
			t.changed = info.ModTime()
		}
		threads[id] = t
	}
	return threads
}

// parentOf reports whether a rollout is a subagent's, and of which thread.
func parentOf(path string) (parent string, ok bool) {
	file, err := os.Open(path)
	if err != nil {
		return "", false
	}
	defer file.Close()
	line, _ := bufio.NewReader(io.LimitReader(file, 1<<20)).ReadBytes('\n')
	header, _ := decodeEntry(line)
	return header.Payload.spawnedBy()
}
