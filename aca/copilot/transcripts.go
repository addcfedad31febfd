package copilot

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"agentd/aca"
	"agentd/aca/internal/argv"
	"agentd/aca/internal/entry"
	"agentd/rpc"
)

// A session is the folder session-state/ID. Its events are written from the first prompt on.
const (
	stateFolder = "session-state"
	eventsFile  = "events.jsonl"
)

func transcripts() *aca.Transcripts {
	return &aca.Transcripts{
		Roots: roots, Depth: 2, Identify: identify, NewReader: newReader, Locate: locate, HeldBy: heldBy, LocatesLate: true,
		Marks: aca.Marks{Model: `"newModel"`, Context: `"session.usage_record"`},
	}
}

func roots(env rpc.Env, args []string, cwd string) []string {
	given, _ := argv.Parse(args).Find("--config-dir")
	home := entry.Path(cmp.Or(given, env["COPILOT_HOME"], "~/.copilot"), env["HOME"], cwd)
	if !filepath.IsAbs(home) {
		return nil
	}
	return []string{filepath.Join(home, stateFolder)}
}

func identify(path string) (id string, ok bool) {
	return filepath.Base(filepath.Dir(path)), filepath.Base(path) == eventsFile
}

// heldBy knows the file inuse.PID.hold, which a process keeps open in each of its sessions' folders.
// It has another in the folder of its own program.
func heldBy(open string) (transcript string) {
	folder, name := filepath.Dir(open), filepath.Base(open)
	if !strings.HasPrefix(name, "inuse.") || !strings.HasSuffix(name, ".hold") || filepath.Base(filepath.Dir(folder)) != stateFolder {
		return ""
	}
	return filepath.Join(folder, eventsFile)
}

// locate takes the session that was opened or prompted last. After /new the earlier one stays open, and may go on working.
func locate(process aca.Process) (location aca.Location, ok bool) {
	var latest time.Time
	for _, open := range process.OpenFiles() {
		path := heldBy(open)
		if path == "" {
			continue
		}
		info, err := os.Stat(open)
		if err != nil {
			continue
		}
		used := info.ModTime()
		if prompted := lastPrompted(path); prompted.After(used) {
			used = prompted
		}
		if !ok || used.After(latest) {
			id, _ := identify(path)
			location, latest, ok = aca.Location{SessionID: id, Path: path, By: "openFile"}, used, true
		}
	}
	return location, ok
}

// lastPrompted returns the time of the latest prompt near a transcript's end, or the zero time.
func lastPrompted(path string) time.Time {
	const near = 512 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return time.Time{}
	}
	file, err := os.Open(path)
	if err != nil {
		return time.Time{}
	}
	defer func() { _ = file.Close() }()
	// After an error, what was read is all that there is to go by.
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(0, info.Size()-near), near))
	for {
		start := bytes.LastIndex(tail, []byte(`{"type":"user.message"`))
		if start < 0 {
			return time.Time{}
		}
		text, _, _ := bytes.Cut(tail[start:], []byte("\n"))
		var l line
		if fits, _ := entry.Decode(text, &l); fits && l.isPrompt() {
			return entry.Time(l.Timestamp)
		}
		tail = tail[:start]
	}
}

// sessionName reads the name in the workspace.yaml beside a transcript, where that is one line.
func sessionName(path string) string {
	data, _ := aca.ReadSettings(filepath.Join(filepath.Dir(path), "workspace.yaml")) // without it the session has no name
	for text := range strings.Lines(string(data)) {
		name, found := strings.CutPrefix(strings.TrimRight(text, "\r\n"), "name: ")
		switch {
		case !found || name == "":
			continue
		case name[0] == '"':
			name, _ = strconv.Unquote(name)
		case name[0] == '\'':
			name = strings.ReplaceAll(strings.TrimSuffix(name[1:], "'"), "''", "'")
		case name[0] == '|' || name[0] == '>':
			name = ""
		}
		return name
	}
	return ""
}

// withPaste puts a long paste, which the CLI has moved to a file of the session, back into its prompt.
func withPaste(prompt, path string) string {
	before, rest, found := strings.Cut(prompt, `<pasted_content file="`)
	file, rest, _ := strings.Cut(rest, `"`)
	_, after, closed := strings.Cut(rest, "/>")
	if !found || !closed {
		return prompt
	}
	// Only its name is taken, so that a prompt cannot lead to another folder.
	text, err := aca.ReadSettings(filepath.Join(filepath.Dir(path), "files", filepath.Base(file)))
	if err != nil {
		return prompt
	}
	return before + string(text) + after
}
