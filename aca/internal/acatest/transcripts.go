package acatest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
)

// Turns sums a session up, one "STATE PROMPTS > REPLY" for each turn, with the start of each text.
func Turns(session aca.Session) []string {
	var turns []string
	for _, turn := range session.Turns {
		state := string(turn.State)
		if turn.Guessed {
			state += "?"
		}
		turns = append(turns, strings.TrimSpace(fmt.Sprintf("%s %.16s > %.16s", state, strings.Join(turn.Prompts, "+"), turn.Reply)))
	}
	return turns
}

// CheckTranscript reads testdata/NAME.transcript.jsonl, compares its Turns, and returns the session.
func CheckTranscript(t *testing.T, cli *aca.CLI, name string, want ...string) aca.Session {
	t.Helper()
	session := readTranscript(t, cli, name)
	if got := Turns(session); !slices.Equal(got, want) {
		t.Errorf("%s:\n got %q\nwant %q", name, got, want)
	}
	return session
}

func readTranscript(t *testing.T, cli *aca.CLI, name string) aca.Session {
	t.Helper()
	path := filepath.Join("testdata", name+".transcript.jsonl")
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var session aca.Session
	read := cli.Transcripts.NewReader(path)
	for line := range bytes.Lines(data) {
		if err := read(line, &session); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	return session
}

// FuzzTranscripts checks that no lines make the reader panic or leave calls open after a turn.
func FuzzTranscripts(f *testing.F, cli *aca.CLI) {
	paths, _ := filepath.Glob("testdata/*.jsonl")
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var session aca.Session
		read := cli.Transcripts.NewReader("fuzz.jsonl")
		for line := range bytes.Lines(data) {
			_ = read(line, &session) // most lines are not JSON
			if session.Latest().State.Ended() && len(session.Calls) > 0 {
				t.Fatal("a turn has ended with calls open")
			}
		}
	})
}
