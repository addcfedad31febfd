package practice

import (
	"path/filepath"
	"strings"

	"agentd/aca"
	"agentd/aca/internal/entry"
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
	var e agent.Entry
	if fits, err := entry.Decode(line, &e); !fits {
		return err
	}
	// The agent has one call open at a time.
	const call = "call"
	switch e.Type {
	case agent.EntrySession:
		session.Cwd, session.Model = e.Text, agent.Model
		if session.Latest().State == rpc.TurnRunning {
			session.End(rpc.TurnInterrupted, e.At)
		}
		session.Touch(e.At)
	case agent.EntryPrompt:
		session.Begin(e.At)
		session.Prompted(e.Text, e.At)
	case agent.EntryCommand:
		session.Called(aca.Call{ID: call, Name: e.Type, Input: []byte(e.Text), Subject: subject, Doing: rpc.DoingRunning}, e.At)
	case agent.EntryEdit:
		edit := aca.Edit{Path: e.Path, Apply: func(before string) (string, bool) { return before + e.Text, true }}
		session.Called(aca.Call{ID: call, Name: e.Type, Input: []byte(e.Text), Subject: subject, Doing: rpc.DoingWriting, Edits: []aca.Edit{edit}}, e.At)
	case agent.EntryAsk:
		session.Called(aca.Call{ID: call, Name: e.Type, Input: []byte(e.Text), Doing: rpc.DoingThinking, Asks: true}, e.At)
	case agent.EntryAnswer:
		session.Answered(call, e.Text, false, e.At)
	case agent.EntryReply:
		session.Said(e.Text, e.At)
	case agent.EntryError:
		session.Fail(e.Text, e.At)
	case agent.EntryEnd:
		if how := rpc.Turn(e.Text); how.Ended() && session.Latest().Failure == "" {
			session.End(how, e.At)
		}
	}
	return nil
}
