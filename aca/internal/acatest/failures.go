package acatest

import (
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/aca"
)

// CheckFailures reads testdata/NAME.transcript.jsonl, and compares why each failed turn did so, as "KIND" or "limit RESET".
func CheckFailures(t *testing.T, cli *aca.CLI, name string, want ...string) aca.Session {
	t.Helper()
	session := readTranscript(t, cli, name)
	var got []string
	for _, turn := range session.Turns {
		if why := turn.Why(); why != nil {
			got = append(got, strings.TrimSuffix(string(why.Kind)+" "+why.ResetsAt.Format(time.TimeOnly), " 00:00:00"))
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: the failures are %q, want %q", name, got, want)
	}
	return session
}
