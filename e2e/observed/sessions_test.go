// Package observed_test checks sessions that were started outside agentd, from their files to the command line.
package observed_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"agentd/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }

type object = map[string]any

// session writes a transcript as Claude Code does.
type session struct {
	t         testing.TB
	id, path  string
	cwd       string
	sidechain bool
	// age is how long ago its entries are dated.
	age time.Duration
}

func newSession(t testing.TB, home string, number int, cwd string, age time.Duration) *session {
	id := fmt.Sprintf("%08d-0000-4000-8000-000000000000", number)
	path := filepath.Join(home, ".claude/projects", filepath.Base(cwd), id+".jsonl")
	return &session{t: t, id: id, path: path, cwd: cwd, age: age}
}

func (s *session) entry(kind string, fields object) string {
	fields["type"], fields["cwd"], fields["sessionId"], fields["isSidechain"] = kind, s.cwd, s.id, s.sidechain
	fields["timestamp"], fields["entrypoint"] = time.Now().Add(-s.age).UTC(), "cli"
	line, err := json.Marshal(fields)
	s.must(err)
	return string(line) + "\n"
}

func (s *session) prompt(text string) string {
	return s.entry("user", object{"origin": object{"kind": "human"}, "message": object{"role": "user", "content": text}})
}

func (s *session) assistant(stop string, block object) string {
	usage := object{"input_tokens": 100, "cache_read_input_tokens": 900, "output_tokens": 40}
	return s.entry("assistant", object{"message": object{
		"role": "assistant", "model": "claude-test", "stop_reason": stop, "usage": usage, "content": []object{block},
	}})
}

func (s *session) call(tool string) string {
	return s.assistant("tool_use", object{"type": "tool_use", "id": "call", "name": tool, "input": object{}})
}

func (s *session) result(text string) string {
	block := object{"type": "tool_result", "tool_use_id": "call", "content": text}
	return s.entry("user", object{"message": object{"role": "user", "content": []object{block}}})
}

func (s *session) finish(reply string) string {
	return s.assistant("end_turn", object{"type": "text", "text": reply}) + s.entry("system", object{"subtype": "turn_duration"})
}

func (s *session) write(text string) {
	s.must(os.MkdirAll(filepath.Dir(s.path), 0o700))
	file, err := os.OpenFile(s.path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	s.must(err)
	_, err = file.WriteString(text)
	s.must(err)
	s.must(file.Close())
	if s.age > 0 {
		s.must(os.Chtimes(s.path, time.Time{}, time.Now().Add(-s.age)))
	}
}

func (s *session) must(err error) {
	if err != nil {
		s.t.Helper()
		s.t.Fatal(err)
	}
}
