package codex

import (
	"strings"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func TestLaunch(t *testing.T) {
	const resumed = "resume ID -c TITLE --no-daemon"
	for _, c := range []struct{ args, first, again string }{
		{"", "-c TITLE --no-daemon", resumed},
		{"-m exec hello", "-c TITLE --no-daemon -m exec hello", resumed + " -m exec"},
		{"--no-daemon -sread-only go -ia.png", "-c TITLE --no-daemon -sread-only go -ia.png", resumed + " -sread-only"},
		{"--remote=unix://", "-c TITLE --remote=unix://", "resume ID -c TITLE --remote=unix://"},
		{"-i a.png b.png --worktree -- --help", "-c TITLE --no-daemon -i a.png b.png --worktree -- --help", resumed},
		{"--search resume --last -c a=1", "-c TITLE --no-daemon --search resume --last -c a=1", resumed + " --search -c a=1"},
		{"fork other go", "-c TITLE --no-daemon fork other go", resumed},
		{"-c a=1 exec hello", "-c a=1 exec hello", "refused"},
		{"--version", "--version", "refused"},
	} {
		for want, resume := range map[string]*rpc.Transcript{c.first: nil, c.again: {SessionID: oldID}} {
			launched, err := launch(aca.Launch{Args: strings.Fields(c.args), Resume: resume})
			got := strings.NewReplacer(titleSetting, "TITLE", oldID, "ID").Replace(strings.Join(launched.Args, " "))
			if err != nil {
				got = "refused"
			}
			if got != want {
				t.Errorf("%q: got %q, want %q", c.args, got, want)
			}
		}
	}
}
