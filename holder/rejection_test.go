package holder

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
)

func TestACLIIsStartedAgainOnlyWithoutWhatItRejects(t *testing.T) {
	const picky = `for arg; do case $arg in --*) echo "unexpected '$arg'"; exit 2;; esac; done`
	for name, c := range map[string]struct {
		script string
		runs   []string
		code   int
	}{
		"both, one by one":     {picky, []string{"--one --two x go", "--two x go", "go"}, 0},
		"another complaint":    {`echo "no such file"; exit 2`, []string{"--one --two x go"}, 2},
		"a mere warning":       {`echo "--one is deprecated"`, []string{"--one --two x go"}, 0},
		"a signal":             {`echo --one; kill -TERM $$`, []string{"--one --two x go"}, 143},
		"the same once more":   {`echo --one; exit 1`, []string{"--one --two x go", "--two x go"}, 1},
		"after it has started": {`printf 'box\033[?2026h\033[?2026l\033[c'; stty -icanon; head -c 1 >/dev/null; echo --one; exit 1`, []string{"--one --two x go"}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			spec := Spec{
				Cwd: t.TempDir(), Cols: 40, Rows: 5, Path: "/bin/sh",
				Args:      []string{"sh", "-c", `echo "$*" >>runs; ` + c.script, "sh", "--one", "--two", "x", "go"},
				Additions: []aca.Addition{{Words: []string{"--two", "x"}}, {Words: []string{"--one"}}},
			}
			pty, err := startTerminal(spec)
			if err != nil {
				t.Fatal(err)
			}
			h := newHolder(spec, aca.Set{toy, {Kind: aca.Generic}}, toy, pty)
			code := h.runAgent()
			_ = h.pty.master.Close()
			log, _ := os.ReadFile(filepath.Join(spec.Cwd, "runs"))
			if runs := strings.Split(strings.TrimSpace(string(log)), "\n"); code != c.code || !slices.Equal(runs, c.runs) {
				t.Errorf("it ended with %d after %q", code, runs)
			}
		})
	}
}
