// Package attach tests attach, peek and record with the real binary, over real PTYs.
package attach

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/system/proc"
	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/terminal/screen"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

const detachKey = "\x1c"

// session is an agentd command in a person's window.
type session struct {
	*attachtest.Window
	cmd *exec.Cmd
}

func inWindow(t *testing.T, s *testrig.Sandbox, cols, rows int, args ...string) session {
	t.Helper()
	window := attachtest.NewWindow(t, attachtest.Options{Cols: cols, Rows: rows})
	cmd := s.Command(args...)
	window.Shell(cmd)
	return session{window, cmd}
}

// awaitSameAs waits until the window has the agent's cells, with their colours.
func (w session) awaitSameAs(s *testrig.Sandbox, agent *testrig.Agent) {
	s.Eventually("the window to equal the agent's screen", func() (same bool) {
		want := s.Run("peek", "--color", agent.Name)
		w.Await("a look", func(term *screen.Terminal) bool {
			same = term.Export(false, true)+"\n" == want
			return true
		})
		return same
	})
}

func startShell(s *testrig.Sandbox, script string) *testrig.Agent {
	return s.Start(rpc.StartParams{Name: "job", Kind: "generic", Command: []string{"sh", "-c", script}})
}

func TestModesGoOffAtDetachAndComeBack(t *testing.T) {
	s := testrig.New(t)
	agent := s.StartFake(fake.Faults{AllModes: true})
	agent.AwaitReady()
	for i, key := range []string{"\x1b[92;5u", "\x1b[27;5;92~", detachKey} {
		w := inWindow(t, s, 90, 30, "attach", agent.Name)
		w.Await("the modes", func(term *screen.Terminal) bool {
			replies := string(term.Write([]byte("\x1b[?u\x1b[?1006$p")).Replies)
			return term.Modes().AltScreen && term.Modes().BracketedPaste && !strings.Contains(replies, "?0u") && strings.Contains(replies, "1006;1")
		})
		prompt := fmt.Sprint("prompt ", i)
		w.Type("\x1b[200~" + prompt + "\x1b[201~")
		w.AwaitText(prompt)
		w.Type("\r")
		s.Eventually("the prompt", func() bool { return len(agent.Prompts()) == i+1 })
		w.awaitSameAs(s, agent.Agent)
		w.Type(key)
		w.AwaitEnd(0)
	}
	if input := agent.Input(); strings.Contains(input, "92") || strings.Contains(input, detachKey) {
		t.Errorf("the agent got the detach key: %q", input)
	}
}

func TestSignalsAndADeadHolderRestoreTheTerminal(t *testing.T) {
	s := testrig.New(t)
	agent := s.StartFake(fake.Faults{AllModes: true})
	pid := agent.AwaitReady().PID
	attached := func() session {
		w := inWindow(t, s, 90, 30, "attach", agent.Name)
		w.Await("the alternate screen", func(term *screen.Terminal) bool { return term.Modes().AltScreen })
		return w
	}
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT} {
		w := attached()
		s.Signal(proc.Children(w.cmd.Process.Pid)[0], signal)
		w.AwaitEnd(0)
	}
	w := attached()
	info, err := proc.Stat(pid)
	if err != nil {
		t.Fatal(err)
	}
	s.Signal(info.Parent, syscall.SIGKILL)
	w.AwaitText("its holder has ended")
	w.AwaitEnd(1)
}

func TestAnAgentIsNotLeftTooSmallToRead(t *testing.T) {
	s := testrig.New(t)
	startShell(s, `echo up; read -r line`)
	w := inWindow(t, s, 70, 4, "attach", "job")
	w.AwaitText("up")
	w.Type("\x1c")
	w.AwaitEnd(0)
	s.Eventually("a readable size", func() bool {
		var peeked struct{ Cols, Rows int }
		s.RunJSON(&peeked, "peek", "job")
		return peeked.Cols == 70 && peeked.Rows == 24
	})
}

func TestTheAgentSeesTheSizeOfTheWindowLastTypedIn(t *testing.T) {
	s := testrig.New(t)
	startShell(s, `echo up; while read -r line; do echo "$line: $(stty size)"; done`)
	first := inWindow(t, s, 100, 30, "attach", "job")
	first.AwaitText("up")
	second := inWindow(t, s, 60, 20, "attach", "job")
	second.AwaitText("up")
	first.Type("a\r")
	second.AwaitText("a: 30 100")
	s.KillDaemon()
	second.Type("b\r")
	first.AwaitText("b: 20 60")
	second.Resize(70, 25)
	s.Eventually("the new size", func() bool {
		var peeked struct{ Cols int }
		s.RunJSON(&peeked, "peek", "job")
		return peeked.Cols == 70
	})
	second.Type("c\r")
	second.AwaitText("c: 25 70")
}

func TestRunShowsAllOfAShortProgram(t *testing.T) {
	s := testrig.New(t)
	w := inWindow(t, s, 80, 24, "run", "--name", "job", "--", "sh", "-c", "echo first; seq 100; echo last; exit 3")
	w.AwaitText("first\n1\n2\n")
	w.AwaitText("100\nlast\n[job exited with code 3]")
	w.AwaitEnd(0)
}

func TestAStalledWindowDoesNotHoldTheAgent(t *testing.T) {
	s := testrig.New(t)
	agent := startShell(s, `echo up; read -r line; yes "a line of output that nobody reads" | head -n 200000; echo finished; read -r line`)
	w := inWindow(t, s, 80, 24, "attach", "job")
	w.AwaitText("up")
	resume := w.Stall()
	agent.Press("Enter")
	agent.AwaitScreen("finished")
	resume()
	w.AwaitText("finished")
	w.awaitSameAs(s, agent)
}

func TestAnotherDetachKey(t *testing.T) {
	s := testrig.New(t)
	s.WriteFile(filepath.Join(s.AgentdHome, "config.toml"), `detach_key = "C-]"`)
	startShell(s, `stty raw -echo; echo up; exec cat -v`)
	w := inWindow(t, s, 80, 24, "attach", "job")
	w.AwaitText("up")
	w.Type(detachKey + "\x03\x1a")
	w.AwaitText(`^\^C^Z`)
	w.Type("\x1d")
	w.AwaitEnd(0)
}

func TestRefusals(t *testing.T) {
	s := testrig.New(t)
	agent := startShell(s, `read -r line; agentd attach "$AGENTD_AGENT"; echo "status $?"; read -r line`)
	agent.Press("Enter")
	agent.AwaitScreen("own terminal")
	agent.AwaitScreen("status 5")
	s.WriteFile("notes", "mine")
	for args, want := range map[string]struct {
		code int
		text string
	}{
		"attach job":               {2, "needs a terminal"},
		"attach nobody":            {4, "nobody"},
		"peek nobody":              {4, "nobody"},
		"record nobody new":        {4, "nobody"},
		"record job notes":         {5, "--force"},
		"record job no/such/place": {1, "no/such/place"},
	} {
		if out := s.Try(strings.Fields(args)...); out.Code != want.code || !strings.Contains(out.Stderr, want.text) {
			t.Errorf("%s: got %+v", args, out)
		}
	}
	if notes, _ := os.ReadFile(s.Path("notes")); string(notes) != "mine" || s.Exists("new") {
		t.Errorf("a refused record left a file, or changed one to %q", notes)
	}
}

func TestPeek(t *testing.T) {
	s := testrig.New(t)
	agent := startShell(s, `echo first; seq 200; printf '\033[31mred\033[m 日本'; read -r line`)
	agent.AwaitScreen("日本")
	if got := agent.Peek(); strings.Contains(got, "first") || !strings.HasSuffix(got, "200\nred 日本\n") {
		t.Errorf("got %q", got)
	}
	if got := s.Run("peek", "job", "--scrollback", "--color"); !strings.HasPrefix(got, "first\n1\n") || !strings.Contains(got, "31mred") {
		t.Errorf("got %q", got)
	}
}

func TestARecordingCanBeReplayed(t *testing.T) {
	s := testrig.New(t)
	agent := s.StartFake(fake.Faults{})
	agent.AwaitReady()
	for _, end := range []struct {
		file string
		do   func(session)
	}{
		{"interrupted.cast", func(w session) { s.Signal(proc.Children(w.cmd.Process.Pid)[0], syscall.SIGINT) }},
		{"exited.cast", func(session) { s.Run("stop", agent.Name) }},
	} {
		holds := func(text string) func() bool {
			return func() bool { file, _ := os.ReadFile(s.Path(end.file)); return strings.Contains(string(file), text) }
		}
		w := inWindow(t, s, 80, 24, "record", agent.Name, end.file)
		s.Eventually("the first screen", holds(`"o"`))
		agent.Type("Ω")
		s.Eventually("the key", holds(`"i","Ω"`))
		agent.Await("a draft", func(a rpc.Agent) bool { return a.Draft })
		s.Eventually("the draft in the replay", func() bool {
			return strings.Contains(s.Try("--json", "replay", end.file, "--kind", "practice").Stdout, `"draft":true`)
		})
		end.do(w)
		w.AwaitEnd(0)
		if info, err := os.Stat(s.Path(end.file)); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("got %v, %v", info, err)
		}
	}
}

func TestRealCLIs(t *testing.T) {
	for _, kind := range []string{"claude", "codex"} {
		t.Run(kind, func(t *testing.T) {
			s := testrig.New(t)
			agent := s.StartCLI(kind, clis.Options{})
			agent.AwaitReady()
			w := inWindow(t, s, 100, 30, "attach", agent.Name)
			w.awaitSameAs(s, agent)
			const shiftEnter = "\x1b[13;2u"
			w.Type("\x1b[200~first line\x1b[201~")
			w.AwaitText("first line")
			w.Type(shiftEnter + "\x1b[200~second line\x1b[201~")
			w.AwaitText("second line")
			w.Type("\r")
			s.AwaitPrompt("first line\nsecond line")
			w.AwaitText("Reply to")
			w.Resize(70, 26)
			w.awaitSameAs(s, agent)
			w.Type("\x1b[92;5u")
			w.AwaitEnd(0)
			agent.AwaitReady()
		})
	}
}
