package conformance

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/selftest"
	"agentd/internal/testrig"
)

// user is a sandbox that stands for a person's machine, with no CLI but those that a test adds.
func user(t *testing.T) *testrig.Sandbox {
	t.Parallel()
	s := testrig.New(t)
	s.Env["PATH"], s.Env["USER"], s.Env["ANTHROPIC_API_KEY"] = s.Bin, "ada", "the-persons-own-key"
	return s
}

func script(t *testing.T, s *testrig.Sandbox, path, body string) {
	t.Helper()
	s.WriteFile(path, "#!/bin/sh\n"+body+"\n")
	if err := os.Chmod(path, 0o700); err != nil {
		t.Fatal(err)
	}
}

func reportsOf(t *testing.T, out testrig.Output, code int) (reports []selftest.Report) {
	t.Helper()
	if err := json.Unmarshal([]byte(out.Stdout), &reports); err != nil || out.Code != code {
		t.Fatalf("got %+v, want JSON and the exit code %d", out, code)
	}
	return reports
}

func filesIn(folder string) (paths []string) {
	_ = filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	return paths
}

func checkNothingIsLeft(t *testing.T, s *testrig.Sandbox) {
	t.Helper()
	if files, pids := filesIn(s.Env["TMPDIR"]), s.Processes(); len(files) > 1 || len(pids) > 0 {
		t.Errorf("left behind: the files %q and the processes %v", files, pids)
	}
}

// Pi is a script that needs Node.js, and both stand behind shims that work only in the person's home.
func TestSelftestPassesThroughAVersionManager(t *testing.T) {
	s := user(t)
	manager := filepath.Join(s.Home, ".local/share/mise")
	s.WriteFile(s.Home+"/.config/mise/tools", filepath.Dir(testrig.Tool(t, "pi")))
	script(t, s, s.Bin+"/mise", `read -r tools <"$HOME/.config/mise/tools"; [ -n "$tools" ] && echo "$tools/$2"`)
	for _, name := range []string{"pi", "node"} {
		script(t, s, manager+"/shims/"+name, `exec "$(mise which `+name+`)" "$@"`)
	}
	s.Env["PATH"] = manager + "/shims:" + s.Bin
	before := slices.Concat(filesIn(s.Home), filesIn(s.AgentdHome))

	out := s.Try("selftest", "--json", "--keep", s.Root+"/kept")
	reports := reportsOf(t, out, 0)
	if len(reports) != 1 || reports[0].Kind != "pi" || reports[0].Version == "" || !reports[0].Passed || len(reports[0].Checks) != 10 {
		t.Errorf("got %+v", reports)
	}
	if !strings.Contains(out.Stderr, "codex is not installed") {
		t.Errorf("the missing CLIs are not named: %s", out.Stderr)
	}
	if replayed := s.Run("replay", s.Root+"/kept/pi.cast", "--kind", "pi"); !strings.Contains(replayed, "waiting") {
		t.Errorf("the recording has no question: %s", replayed)
	}
	if after := slices.Concat(filesIn(s.Home), filesIn(s.AgentdHome)); !slices.Equal(before, after) {
		t.Errorf("the person's files were %q and are %q", before, after)
	}
	checkNothingIsLeft(t, s)
}

func TestSelftestFailsOnAWrongScreenAndKeepsNothingPrivate(t *testing.T) {
	s := user(t)
	script(t, s, s.Bin+"/claude", `[ "$1" = --version ] && echo 9.9.9 && exit
printf 'Not a box, \033[1mada\033[m, with %s in `+s.Home+`\n' "$ANTHROPIC_API_KEY"; exec cat`)
	out := s.Try("selftest", "claude", "gemini", "--json", "--keep", "kept")
	reports := reportsOf(t, out, 1)
	if claude := reports[0]; claude.Passed || claude.Version != "9.9.9" || claude.Checks[0].Passed || claude.Checks[0].Unsafe || !claude.Checks[1].NotRun {
		t.Errorf("got %+v", claude)
	}
	if gemini := reports[1]; gemini.Passed || !strings.Contains(gemini.Checks[0].Why, "not installed") {
		t.Errorf("got %+v", gemini)
	}
	if !strings.Contains(out.Stderr, `claude failed the check "start"`) {
		t.Errorf("the check is not named: %s", out.Stderr)
	}
	for _, name := range []string{"claude-start.cast", "claude-start.txt"} {
		data, _ := os.ReadFile(s.Path("kept/" + name))
		kept := string(data)
		if !strings.Contains(kept, "box") || strings.Contains(kept, "ada") || strings.Contains(kept, s.Home) || strings.Contains(kept, "own-key") {
			t.Errorf("%s holds %s", name, kept)
		}
	}
	checkNothingIsLeft(t, s)
}

func TestSelftestLeavesNothingAfterCtrlC(t *testing.T) {
	s := user(t)
	script(t, s, s.Bin+"/codex", `(trap '' HUP TERM; exec sleep 600) & [ "$1" = --version ] || touch `+s.Path("started")+`; wait`)
	cmd := s.Command("selftest", "codex")
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	s.Eventually("the CLI to start", func() bool { return s.Exists("started") })
	s.Signal(cmd.Process.Pid, syscall.SIGINT)
	if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
		t.Errorf("it ended with %v", cmd.ProcessState)
	}
	checkNothingIsLeft(t, s)
}

func TestSelftestWithNothingToTest(t *testing.T) {
	s := user(t)
	if reports := reportsOf(t, s.Try("selftest", "--json"), 1); len(reports) != 0 {
		t.Errorf("got %+v", reports)
	}
	if out := s.Try("selftest", "cursor"); out.Code != 2 || !strings.Contains(out.Stderr, "claude, codex") {
		t.Errorf("got %+v", out)
	}
}
