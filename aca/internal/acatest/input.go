package acatest

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/internal/terminal/screen"
)

// CheckCompose compares the pastes for each text. No pastes stands for a refusal.
func CheckCompose(t *testing.T, cli *aca.CLI, command bool, cases map[string][]string) {
	t.Helper()
	for text, want := range cases {
		if got, err := cli.Input.Compose(text, command); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

var keyNames = strings.NewReplacer(aca.Enter, "Enter", aca.Tab, "Tab", aca.Up, "Up", aca.Down, "Down", aca.Left, "Left", aca.Right, "Right")

// CheckStep compares the next step towards an answer: a key's name, with "!" if it decides, a paste, or "refused".
func CheckStep(t *testing.T, cli *aca.CLI, snapshot *screen.Snapshot, answer aca.Answer, want string) {
	t.Helper()
	reading := cli.Read(snapshot)
	if reading.Question == nil {
		t.Fatalf("no question (%s) in\n%s", reading.Why, snapshot.Text())
	}
	step, err := cli.Input.Answer(reading, snapshot, answer)
	got := cmp.Or(step.Paste, keyNames.Replace(step.Key))
	if step.Decides {
		got += "!"
	}
	if err != nil {
		got = "refused"
	}
	if got != want {
		t.Errorf("%+v: got %s (%v), want %s, in\n%s", answer, got, err, want, strings.TrimSpace(snapshot.Text()))
	}
}

// CheckLaunch compares the arguments for a run, with ID in place of the session's id.
func CheckLaunch(t *testing.T, cli *aca.CLI, launch aca.Launch, want string) {
	t.Helper()
	launched, err := cli.Launch(launch)
	got := strings.Join(launched.Args, " ")
	if launched.SessionID != "" {
		got = strings.ReplaceAll(got, launched.SessionID, "ID")
	}
	if got != want || err != nil {
		t.Errorf("%q: got %q, %v; want %q", launch.Args, got, err, want)
	}
}
