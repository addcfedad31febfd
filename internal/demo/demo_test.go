package demo_test

import (
	"bufio"
	"io"
	"os"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }

func checkNothingIsLeft(t *testing.T, s *testrig.Sandbox) {
	t.Helper()
	if pids := s.Processes(); len(pids) > 0 {
		t.Errorf("processes are left: %v", pids)
	}
	for _, folder := range []string{s.Env["TMPDIR"], s.AgentdHome} {
		if files, err := os.ReadDir(folder); err != nil || len(files) > 0 {
			t.Errorf("%s holds %v (%v)", folder, files, err)
		}
	}
}

func TestTellsTheWholeStory(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	story := s.Run("demo")
	rest := story
	for _, want := range []string{
		"no AI", "You said: write the tests", "now the docs", "turn", "$ agentd daemon restart", "the same process",
		"half a thought", "draft", "Run this command?", "make deploy", "$ agentd answer api 1",
		"+retries = 50", "$ agentd comment", "--send", "-retries = 50\n+retries = 5\n", "$ agentd undo",
		"$ agentd land", "Retry five times", "-retries = 1\n+retries = 5\n timeout = 30s\n", "are gone",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", want, story)
		}
	}
	checkNothingIsLeft(t, s)
}

func TestTellsWhatItCanWithoutGit(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	s.Env["PATH"] = s.Bin
	if story := s.Run("demo"); !strings.Contains(story, "agentd answer") || !strings.Contains(story, "need git") {
		t.Errorf("the demo does not go as far as it can, and say why it ends:\n%s", story)
	}
	checkNothingIsLeft(t, s)
}

func TestLeavesNothingWhenCutShort(t *testing.T) {
	t.Parallel()
	ctrlC := func(pid int, _ io.Closer) error { return syscall.Kill(-pid, syscall.SIGINT) }
	for name, c := range map[string]struct {
		at  string
		cut func(pid int, stdout io.Closer) error
	}{
		"Ctrl+C at the start":   {"$ agentd start", ctrlC},
		"Ctrl+C in a turn":      {"now the docs", ctrlC},
		"Ctrl+C in the restart": {"$ agentd daemon restart", ctrlC},
		"Ctrl+C in the landing": {"$ agentd land", ctrlC},
		"a closed pipe":         {"$ agentd list", func(_ int, stdout io.Closer) error { return stdout.Close() }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := testrig.New(t)
			cmd := s.Command("demo")
			cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
			stdout, err := cmd.StdoutPipe()
			if err != nil {
				t.Fatal(err)
			}
			if err := cmd.Start(); err != nil {
				t.Fatal(err)
			}
			lines := bufio.NewScanner(stdout)
			for !strings.Contains(lines.Text(), c.at) {
				if !lines.Scan() {
					t.Fatalf("the demo ended before %q: %v", c.at, cmd.Wait())
				}
			}
			if err := c.cut(cmd.Process.Pid, stdout); err != nil {
				t.Error(err)
			}
			if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
				t.Errorf("the demo ended with %v, want exit status 1", cmd.ProcessState)
			}
			checkNothingIsLeft(t, s)
		})
	}
}
