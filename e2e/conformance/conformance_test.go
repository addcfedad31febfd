// Package conformance runs the checks of internal/selftest on the real CLIs: at their pinned
// versions, at two old ones, and on the version matrix.
package conformance

import (
	"flag"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"agentd/aca/all"
	"agentd/internal/config"
	"agentd/internal/selftest"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/profile"
	"agentd/rpc"
)

var onlyChecks = flag.String("check", "", "run only the checks whose names match this regular expression")

func TestMain(m *testing.M) { testrig.Main(m) }

func TestConformance(t *testing.T) {
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			conform(t, kind, testrig.Tool(t, kind))
		})
	}
}

// The versions are those of the group "old" in scripts/tools.
func TestOldVersions(t *testing.T) {
	for kind, version := range map[string]string{"claude": "2.1.195", "codex": "0.142.3"} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			conform(t, kind, testrig.Version(t, kind, version))
		})
	}
}

func conform(t *testing.T, kind, program string) {
	options := optionsFor(t, program)
	options.Patience = testrig.Patience / 3
	for _, check := range run(t, kind, options).Checks {
		t.Run(check.Name, func(t *testing.T) {
			switch {
			case !check.Passed, check.NotOffered && !slices.Contains(profile.Of(kind).NotOffered, check.Name):
				t.Errorf("%s\n%s", check.Why, check.Evidence)
			case check.NotOffered:
				t.Skip(check.Why)
			}
		})
	}
}

func optionsFor(t *testing.T, program string) selftest.Options {
	t.Helper()
	only, err := regexp.Compile(*onlyChecks)
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Dir(program) + ":" + filepath.Dir(testrig.Tool(t, "node"))
	return selftest.Options{Agentd: testrig.New(t).Binary, Env: rpc.Env{"PATH": path}, Questions: true, Only: only}
}

func run(t *testing.T, kind string, options selftest.Options) selftest.Report {
	t.Helper()
	report, err := selftest.Run(t.Context(), all.CLIs(&config.Config{}).ByKind(kind), options)
	if err != nil {
		t.Fatal(err)
	}
	return report
}
