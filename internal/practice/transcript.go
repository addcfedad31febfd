package practice

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"agentd/aca"
	"agentd/rpc"
)

// Entry is one line of a transcript.
type Entry struct {
	Type string    `json:"type"`
	At   time.Time `json:"at"`
	Text string    `json:"text,omitempty"`
	// Path is the file of an edit, to which Text is added.
	Path string `json:"path,omitempty"`
}

// The types of entry, each with what its Text holds.
const (
	EntrySession = "session" // the directory
	EntryPrompt  = "prompt"  // the prompt that starts a turn
	EntryQueued  = "queued"  // a prompt that waits for the turn's end
	EntryCommand = "command" // a command that awaits approval
	EntryEdit    = "edit"    // the line to add
	EntryAsk     = "ask"     // a question
	EntryAnswer  = "answer"  // the labels that were picked, and any text
	EntryReply   = "reply"   // the agent's words
	EntryError   = "error"   // why the turn fails
	EntryEnd     = "end"     // how the turn ended, as an rpc.Turn
)

// Folder returns where a practice agent with this environment keeps its transcripts.
func Folder(env rpc.Env) string {
	if home := env["AGENTD_HOME"]; home != "" {
		return filepath.Join(home, "practice")
	}
	return filepath.Join(cmp.Or(env["XDG_STATE_HOME"], filepath.Join(env["HOME"], ".local", "state")), "agentd", "practice")
}

// open starts a session, or goes on with one that has a transcript.
func (a *Agent) open(session string) error {
	session = cmp.Or(session, uuid.NewString())
	if uuid.Validate(session) != nil {
		return fmt.Errorf("the session %q is not a UUID", session)
	}
	folder := Folder(rpc.EnvFrom(os.Environ()))
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(folder, session+".jsonl"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	if a.transcript != nil {
		_ = a.transcript.Close()
	}
	a.transcript, a.session, a.history = file, session, greeting()
	a.signals += "\x1b]0;" + TitlePrefix + session + "\a"
	earlier, readErr := io.ReadAll(file)
	for line := range bytes.Lines(earlier) {
		var entry Entry
		if json.Unmarshal(line, &entry) == nil {
			a.show(entry)
		}
	}
	cwd, err := os.Getwd()
	a.note(Entry{Type: EntrySession, Text: cwd})
	return errors.Join(readErr, err)
}

// note adds an entry to the transcript and to the screen.
func (a *Agent) note(entry Entry) {
	entry.At = time.Now().UTC()
	a.fail(json.NewEncoder(a.transcript).Encode(entry))
	a.show(entry)
	if a.options.Noted != nil {
		a.options.Noted(entry)
	}
}

func (a *Agent) show(entry Entry) {
	text := aca.Clean(shorten(entry.Text, 1000))
	switch {
	case entry.Type == EntryPrompt:
		a.history = append(a.history, "", "> "+text)
	case entry.Type == EntryReply:
		a.history = append(a.history, "● "+text)
	case entry.Type == EntryError:
		a.history = append(a.history, "Error: "+text)
	case entry.Type == EntryEnd && rpc.Turn(text) != rpc.TurnCompleted:
		a.history = append(a.history, "■ "+text)
	}
}

// fail ends the run if there is an error.
func (a *Agent) fail(err error) {
	if err != nil {
		a.err, a.quit = err, true
	}
}

func shorten(text string, runes int) string {
	for at := range text {
		if runes--; runes < 0 {
			return text[:at] + "…"
		}
	}
	return text
}
