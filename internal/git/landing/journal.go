package landing

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"agentd/rpc"
)

// journal is what the next run needs to finish or roll back a landing. Each step is on disk before it begins.
type journal struct {
	// Step is empty while no landing is under way.
	Step rpc.LandStep `json:"step,omitempty"`
	Site
	// Tip and Onto are where the branch and the target stood when the step began.
	Tip  string `json:"tip,omitempty"`
	Onto string `json:"onto,omitempty"`
	// Unsquashed is the branch's tip from before a squash whose rebase has not yet gone through.
	Unsquashed string `json:"unsquashed,omitempty"`
	// Conflicts are the files that the agent was asked to resolve.
	Conflicts stamps `json:"conflicts,omitempty"`
	// Litter are the untracked files that a check made. They are not the agent's work.
	Litter stamps `json:"litter,omitempty"`
}

const journalName = "journal.json"

func readJournal(folder string) (j journal, err error) {
	path := filepath.Join(folder, journalName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return j, nil
	}
	if err == nil {
		err = json.Unmarshal(data, &j)
	}
	if err != nil {
		return j, fmt.Errorf("the record of an earlier landing cannot be read (%w); look at git status in the worktree, and then delete %s", err, path)
	}
	return j, nil
}

// note writes down that a step begins.
func (l *Landing) note(step rpc.LandStep) error {
	next := l.journal
	next.Step = step
	data, err := json.Marshal(next)
	if err == nil {
		err = replaceFile(filepath.Join(l.folder, journalName), data)
	}
	if err != nil {
		return rpc.Errorf(rpc.CodeFailed, "notStored", "the landing cannot go on, because its record could not be written: %v", err)
	}
	l.Step = step
	return nil
}

// End writes down that nothing is half done.
func (l *Landing) End() error {
	if len(l.Litter)+len(l.Conflicts) > 0 {
		return l.note("")
	}
	// Unlike a write, this works on a full disk.
	if err := os.Remove(filepath.Join(l.folder, journalName)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	l.Step = ""
	return nil
}

func replaceFile(path string, data []byte) error {
	file, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// stamp tells whether a file has been written since.
type stamp struct {
	// Path is in bytes, since JSON's strings cannot hold every name.
	Path    []byte `json:"path"`
	Version string `json:"version"`
}

type stamps []stamp

func versionOf(root, path string) string {
	info, err := os.Lstat(filepath.Join(root, path))
	if err != nil {
		return ""
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}

func stampAll(root string, paths []string) (all stamps) {
	for _, path := range paths {
		all = append(all, stamp{[]byte(path), versionOf(root, path)})
	}
	return all
}

// unchanged has each path, with whether its file is as it was.
func (s stamps) unchanged(root string) map[string]bool {
	same := map[string]bool{}
	for _, file := range s {
		same[string(file.Path)] = versionOf(root, string(file.Path)) == file.Version
	}
	return same
}
