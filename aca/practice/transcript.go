package practice

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"agentd/aca"
	agent "agentd/internal/practice"
	"agentd/rpc"
)

const transcriptSuffix = ".jsonl"

func transcripts() *aca.Transcripts {
	return &aca.Transcripts{
		Roots: func(env rpc.Env, _ []string, _ string) []string { return []string{agent.Folder(env)} },
		Identify: func(path string) (string, bool) {
			return strings.CutSuffix(filepath.Base(path), transcriptSuffix)
		},
		NewReader: func(string) aca.Reader { return readEntry },
		Locate: func(p aca.Process) (aca.Location, bool) {
			if p.Session == "" || len(p.Roots) == 0 {
				return aca.Location{}, false
			}
			return aca.Location{SessionID: p.Session, Path: filepath.Join(p.Roots[0], p.Session+transcriptSuffix), By: "title"}, true
		},
	}
}

func readEntry(line []byte, session *aca.Session) error {
	var entry agent.Entry
	if err := json.Unmarshal(line, &entry); err != nil {
		if json.Valid(line) {
			return nil
		}
		return err
	}
	// The agent has one call open at a time.
	const call = "call"
	switch entry.Type {
	case agent.EntrySession:
		session.Cwd, session.Model = entry.Text, agent.Model
		if session.Latest().State == rpc.TurnRunning {
			session.End(rpc.TurnInterrupted, entry.At)
		}
		session.Touch(entry.At)
	case agent.EntryPrompt:
		session.Begin(entry.At)
		session.Prompted(entry.Text, entry.At)
	case agent.EntryQueued:
		session.Prompted(entry.Text, entry.At)
	case agent.EntryCommand:
		session.Called(aca.Call{ID: call, Doing: rpc.DoingRunning}, entry.At)
	case agent.EntryEdit:
		edit := aca.Edit{Path: entry.Path, Apply: func(before string) (string, bool) { return before + entry.Text, true }}
		session.Called(aca.Call{ID: call, Doing: rpc.DoingWriting, Edits: []aca.Edit{edit}}, entry.At)
	case agent.EntryAsk:
		session.Called(aca.Call{ID: call, Doing: rpc.DoingThinking, Asks: true}, entry.At)
	case agent.EntryAnswer:
		session.Returned(call, entry.At)
	case agent.EntryReply:
		session.Said(entry.Text, entry.At)
	case agent.EntryEnd:
		if how := rpc.Turn(entry.Text); how.Ended() {
			session.End(how, entry.At)
		}
	}
	return nil
}
