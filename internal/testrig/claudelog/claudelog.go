// Package claudelog writes transcripts as Claude Code does, for sessions that never ran.
package claudelog

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

type object = map[string]any

// Session is one transcript. Its methods return lines, which Write appends.
type Session struct {
	ID, Path  string
	Sidechain bool
	// Age is how long ago its entries are dated.
	Age time.Duration
	// Milliseconds writes times exactly as Claude Code does. Otherwise they are finer, so that no two entries share one.
	Milliseconds bool

	t   testing.TB
	cwd string
}

// New returns the session with that number under a HOME. It has no file yet.
func New(t testing.TB, home string, number int, cwd string, age time.Duration) *Session {
	id := fmt.Sprintf("%08d-0000-4000-8000-000000000000", number)
	path := filepath.Join(home, ".claude/projects", filepath.Base(cwd), id+".jsonl")
	return &Session{ID: id, Path: path, Age: age, t: t, cwd: cwd}
}

func (s *Session) entry(kind string, fields object) string {
	fields["type"], fields["cwd"], fields["sessionId"], fields["isSidechain"] = kind, s.cwd, s.ID, s.Sidechain
	fields["timestamp"], fields["entrypoint"] = time.Now().Add(-s.Age).UTC(), "cli"
	if s.Milliseconds {
		fields["timestamp"] = time.Now().Add(-s.Age).UTC().Format("2006-01-02T15:04:05.000Z")
	}
	line, err := json.Marshal(fields)
	s.must(err)
	return string(line) + "\n"
}

func (s *Session) Prompt(text string) string {
	return s.entry("user", object{"origin": object{"kind": "human"}, "message": object{"role": "user", "content": text}})
}

func (s *Session) assistant(stop string, block object) string {
	usage := object{"input_tokens": 100, "cache_read_input_tokens": 900, "output_tokens": 40}
	return s.entry("assistant", object{"requestId": "req_" + rand.Text(), "message": object{
		"id": "msg_" + rand.Text(), "role": "assistant", "model": "claude-test", "stop_reason": stop, "usage": usage, "content": []object{block},
	}})
}

func (s *Session) Call(tool string) string {
	return s.assistant("tool_use", object{"type": "tool_use", "id": "call", "name": tool, "input": object{}})
}

func (s *Session) Result(text string) string {
	block := object{"type": "tool_result", "tool_use_id": "call", "content": text}
	return s.entry("user", object{"message": object{"role": "user", "content": []object{block}}})
}

func (s *Session) Finish(reply string) string {
	return s.assistant("end_turn", object{"type": "text", "text": reply}) + s.entry("system", object{"subtype": "turn_duration"})
}

func (s *Session) Write(text string) {
	s.must(os.MkdirAll(filepath.Dir(s.Path), 0o700))
	file, err := os.OpenFile(s.Path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	s.must(err)
	_, err = file.WriteString(text)
	s.must(err)
	s.must(file.Close())
	if s.Age > 0 {
		s.must(os.Chtimes(s.Path, time.Time{}, time.Now().Add(-s.Age)))
	}
}

func (s *Session) must(err error) {
	if err != nil {
		s.t.Helper()
		s.t.Fatal(err)
	}
}
