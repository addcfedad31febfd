package codex

import (
	"bufio"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"sync"
)

// nameIndexes holds one index for each Codex home, shared by the readers of its rollouts.
type nameIndexes struct{ byPath sync.Map }

// of returns the index that names a rollout's thread, or nil if the file lies in no Codex home.
func (n *nameIndexes) of(rolloutPath string) *nameIndex {
	home, _ := place(rolloutPath)
	if home == "" {
		return nil
	}
	path := filepath.Join(home, "session_index.jsonl")
	index, _ := n.byPath.LoadOrStore(path, &nameIndex{path: path})
	return index.(*nameIndex)
}

// nameIndex follows the file to which Codex appends each name that a thread gets.
type nameIndex struct {
	path string

	mu     sync.Mutex
	file   os.FileInfo
	offset int64
	names  map[string]string
}

func (n *nameIndex) lookUp(id string) string {
	if n == nil {
		return ""
	}
	info, err := os.Stat(n.path)
	if err != nil || !info.Mode().IsRegular() {
		return ""
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.file == nil || !os.SameFile(info, n.file) || info.Size() < n.offset {
		n.file, n.offset, n.names = info, 0, map[string]string{}
	}
	if info.Size() > n.offset {
		n.readOn()
	}
	return n.names[id]
}

// readOn reads the complete lines that are new.
func (n *nameIndex) readOn() {
	file, err := os.Open(n.path)
	if err != nil {
		return
	}
	defer file.Close()
	if _, err := file.Seek(n.offset, io.SeekStart); err != nil {
		return
	}
	for lines := bufio.NewReader(file); ; {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			return
		}
		n.offset += int64(len(line))
		var named struct {
			ID   string `json:"id"`
			Name string `json:"thread_name"`
		}
		if json.Unmarshal(trimLine(line), &named) == nil {
			n.names[named.ID] = named.Name
		}
	}
}
