package claude

import (
	"slices"
	"strings"
	"testing"

	"agentd/aca"
)

func TestTheServerStandsBesideTheUsersAndTakesNoPrompt(t *testing.T) {
	server := aca.Server{Name: "agentd", Command: []string{"/bin/agentd", "mcp"}}
	for given, want := range map[string]string{
		"fix --mcp-config a.json b.json": "fix --mcp-config a.json b.json --mcp-config OURS",
		"--strict-mcp-config -- -fix":    "--strict-mcp-config --mcp-config OURS -- -fix",
	} {
		run, err := addServer(aca.Launch{}, aca.Launched{Args: strings.Fields(given)}, server)
		if i := slices.IndexFunc(run.Args, func(arg string) bool { return strings.Contains(arg, "/bin/agentd") }); i >= 0 {
			run.Args[i] = "OURS"
		}
		if got := strings.Join(run.Args, " "); err != nil || got != want {
			t.Errorf("%s: got %s (%v), want %s", given, got, err, want)
		}
	}
}
