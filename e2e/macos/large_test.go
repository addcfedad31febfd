package macos

import (
	"flag"
	"path/filepath"
	"regexp"
	"testing"

	"agentd/aca/all"
	"agentd/internal/config"
	"agentd/internal/selftest"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

var everyCLI = flag.Bool("all", false, "try large texts on each CLI, and not only on Claude Code")

func TestLargeTextsPassANarrowTerminal(t *testing.T) {
	kinds := []string{"claude"}
	if *everyCLI {
		kinds = clis.Kinds
	}
	for _, kind := range kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			path := filepath.Dir(testrig.Tool(t, kind)) + ":" + filepath.Dir(testrig.Tool(t, "node"))
			report, err := selftest.Run(t.Context(), all.CLIs(&config.Config{}).ByKind(kind), selftest.Options{
				Agentd: testrig.New(t).Binary, Env: rpc.Env{"PATH": path},
				Large: true, Only: regexp.MustCompile("^large"), Patience: testrig.Patience / 3,
			})
			if err != nil {
				t.Fatal(err)
			}
			for _, check := range report.Checks {
				if !check.Passed || check.NotOffered {
					t.Errorf("%s: %.1000s\n%.8000s", check.Name, check.Why, check.Evidence)
				}
			}
		})
	}
}
