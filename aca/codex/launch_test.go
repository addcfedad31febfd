package codex

import (
	"strings"
	"testing"

	"agentd/aca"
	"agentd/rpc"
)

func TestLaunch(t *testing.T) {
	const resumed = "resume ID --no-daemon -c TITLE"
	for _, c := range []struct{ args, first, again string }{
		{"", "--no-daemon -c TITLE", resumed},
		{"-m exec hello", "--no-daemon -c TITLE -m exec hello", resumed + " -m exec"},
		{"--no-daemon -sread-only", "-c TITLE --no-daemon -sread-only", "resume ID -c TITLE --no-daemon -sread-only"},
		{"--remote=unix://", "-c TITLE --remote=unix://", "resume ID -c TITLE --remote=unix://"},
		{"-i a.png b.png --worktree -- --help", "--no-daemon -c TITLE -i a.png b.png --worktree -- --help", resumed},
		{"--search resume --last --search -c a=1", "--no-daemon -c TITLE --search resume --last --search -c a=1", resumed + " --search -c a=1"},
		{"fork other go", "--no-daemon -c TITLE fork other go", resumed},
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
