package codex

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func recordedLines(t testing.TB, name string) [][]byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return bytes.Split(bytes.TrimSpace(data), []byte("\n"))
}

func fold(t testing.TB, lines [][]byte) aca.Session {
	t.Helper()
	var session aca.Session
	read := transcripts().NewReader("")
	for _, line := range lines {
		if err := read(line, &session); err != nil {
			t.Fatalf("%.80s: %v", line, err)
		}
	}
	return session
}

func TestRolloutTurns(t *testing.T) {
	for name, want := range map[string][]string{
		"approvals-120x40.transcript.jsonl": {
			"completed APPROVE: That step is finished.", "completed PATCH: That step is finished.", "interrupted LATE 3: ",
		},
		"errors-120x40.transcript.jsonl": {
			"completed DROP 2: Noted, 6 characters received.",
			"error DROP 9: stream disconnected before completion: stream closed before response.completed",
			`error FAIL: {"error": {"type": "invalid_request_error", "message": "The mock refused this request."}}`,
			"completed hello again: Noted, 11 characters received.",
		},
		"async-question-120x40.transcript.jsonl": {
			"completed ASYNC 15: Noted, 220 characters received.", "completed ASYNC 2: That step is finished.",
		},
		"questions-120x40.transcript.jsonl": {
			"completed ASK: That step is finished.", "completed ASKTWO: That step is finished.",
			"completed PLAN: # Add notes\n\n1. Create the store.\n2. Add a command.\n",
		},
		// A background command ends after its turn, and starts no other.
		"tools-120x40.transcript.jsonl": {
			"completed THINK 4: The first way is simpler.", "completed RUN 4: That step is finished.",
			"completed BACKGROUND 9: That step is finished.",
		},
	} {
		var got []string
		for _, turn := range fold(t, recordedLines(t, name)).Turns {
			got = append(got, string(turn.State)+" "+strings.Join(turn.Prompts, "+")+": "+turn.Reply)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", name, got, want)
		}
	}
}

func TestRolloutFacts(t *testing.T) {
	s := fold(t, recordedLines(t, "approvals-120x40.transcript.jsonl"))
	s.Turns, s.Earlier, s.Results = nil, nil, nil
	want := aca.Session{
		ID: "01a2ab76-f7be-7c53-a480-7c4e42959251", Cwd: "/home/dev/demo", Model: "gpt-6.3-astra",
		Context: rpc.Context{Used: 11290, Limit: 258400}, StartedAt: s.StartedAt, LastActivity: s.LastActivity,
	}
	if !reflect.DeepEqual(s, want) || s.LastActivity.Sub(s.StartedAt).Milliseconds() != 14498 {
		t.Errorf("got %+v", s)
	}
}

func TestCallsArePairedWithTheirResults(t *testing.T) {
	lines := recordedLines(t, "approvals-120x40.transcript.jsonl")
	var got []rpc.Doing
	for n := range lines {
		s := fold(t, lines[:n+1])
		got = append(got, s.Doing())
	}
	want := []rpc.Doing{"thinking", "running", "thinking", "writing", "thinking", "running", "thinking"}
	if got = slices.Compact(got); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// Sorted keys and spaces defeat every shortcut, so the two readings check each other.
func TestLayoutChangesNothing(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.jsonl")
	for _, name := range names {
		lines := recordedLines(t, filepath.Base(name))
		var relaid [][]byte
		for _, line := range lines {
			var value any
			if err := json.Unmarshal(line, &value); err != nil {
				t.Fatal(err)
			}
			line, _ = json.MarshalIndent(value, "", " ")
			relaid = append(relaid, slices.Concat([]byte("\ufeff"), line, []byte("\r\n")))
		}
		if got, want := fold(t, relaid), fold(t, lines); !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %+v\nwant %+v", name, got, want)
		}
	}
}

func TestAGapDoesNotJoinTwoTurns(t *testing.T) {
	lines := recordedLines(t, "approvals-120x40.transcript.jsonl")
	s := fold(t, slices.Concat(lines[:14], lines[33:38]))
	if last := s.Latest(); last.State != rpc.TurnCompleted || len(last.Prompts) != 0 || len(s.Calls) != 0 {
		t.Errorf("got %+v", s)
	}
}

func TestOnlyBrokenJSONIsAnError(t *testing.T) {
	for line, broken := range map[string]bool{
		`{"timestamp":"2026-01-01T00:00:00Z","type":"new_sort","payload":{"type":"x"}}`: false,
		`{"type":"event_msg","payload":{"type":"new_event","message":{"a":1}}}`:         false,
		`[1]`: false,
		``:    false,
		`{"timestamp":"2026-01-01T00:00:00Z","type":"compacted","payload":{"message":"cut`: true,
		`not json`: true,
	} {
		var s aca.Session
		if err := transcripts().NewReader("")([]byte(line), &s); (err != nil) != broken || len(s.Turns) > 0 {
			t.Errorf("%s: error %v, turns %v", line, err, s.Turns)
		}
	}
}

func TestOlderRollout(t *testing.T) {
	s := fold(t, bytes.Split([]byte(`{"timestamp":"2026-01-01T00:00:00Z","type":"event_msg","payload":{"type":"user_message","message":"hi"}}
{"timestamp":"2026-01-01T00:00:01Z","type":"event_msg","payload":{"type":"agent_message","message":"looking"}}
{"timestamp":"2026-01-01T00:00:02Z","type":"response_item","payload":{"type":"function_call","name":"view_image","call_id":"c"}}`), []byte("\n")))
	if turn := s.Latest(); turn.State != rpc.TurnRunning || turn.Prompts[0] != "hi" || turn.Reply != "looking" || s.Doing() != rpc.DoingReading {
		t.Errorf("got %+v", s)
	}
}

func FuzzRollout(f *testing.F) {
	for _, line := range recordedLines(f, "approvals-120x40.transcript.jsonl") {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		var s aca.Session
		if err := transcripts().NewReader("")(line, &s); err != nil && json.Valid(line) {
			t.Errorf("JSON was refused: %v", err)
		}
	})
}

func BenchmarkRollout(b *testing.B) {
	lines := recordedLines(b, "tools-120x40.transcript.jsonl")
	b.SetBytes(int64(len(bytes.Join(lines, nil))))
	for b.Loop() {
		fold(b, lines)
	}
}
