// Package manual_test takes the commands out of the README, the guide and the recipes, and types
// them into a shell as their reader would. The agents are the real CLIs, on the scripted model.
package manual_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"

	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/terminal/screen"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
)

func TestMain(m *testing.M) { testrig.Main(m) }

const (
	detach, ctrlC = "\x1c", "\x03"
	endedByCtrlC  = 130
)

// reader is a person with a shell open in the project ~/shop.
type reader struct {
	*testrig.Sandbox
	t      *testing.T
	window *attachtest.Window
	typed  int
}

// cue is what the words round a command describe, such as a question that comes or a key to press.
type cue struct {
	// at is a part of the command.
	at string
	// before runs first, and during while the command has the terminal.
	before, during func()
	// prints is a text that the output must have.
	prints string
	// after checks what the page promises.
	after func()
	// skip is the reason for not running the command.
	skip string
}

// newShop returns a sandbox whose project has these CLIs and a first commit.
func newShop(t *testing.T, kinds ...string) *testrig.Sandbox {
	s := testrig.New(t)
	s.Work = filepath.Join(s.Home, "shop")
	s.WriteFile(filepath.Join(s.Home, ".gitconfig"), "[user]\nname = You\nemail = you@example.com\n")
	s.Env["PAGER"] = "cat"
	if err := os.CopyFS(s.Work, os.DirFS("testdata/shop")); err != nil {
		t.Fatal(err)
	}
	shell(t, s, "git init --initial-branch main && git add . && git commit --message 'Open the shop'")
	for _, kind := range kinds {
		s.Setup(kind, clis.Options{Subscribed: kind == "claude"})
	}
	return s
}

// install puts programs of scripts/tools on the sandbox's PATH.
func install(t *testing.T, s *testrig.Sandbox, programs ...string) {
	for _, program := range programs {
		if err := os.Symlink(testrig.Tool(t, program), filepath.Join(s.Bin, program)); err != nil {
			t.Fatal(err)
		}
	}
}

// shell runs a script in the project, out of the reader's sight, and returns its output.
func shell(t *testing.T, s *testrig.Sandbox, script string) string {
	t.Helper()
	cmd := exec.Command("/bin/sh", "-ec", script)
	cmd.Dir, cmd.Env = s.Work, s.Env.Pairs()
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

func newReader(t *testing.T, kinds ...string) *reader {
	t.Parallel()
	r := &reader{Sandbox: newShop(t, kinds...), t: t}
	r.window = attachtest.NewWindow(t, attachtest.Options{Cols: 120, Rows: 40})
	bash := exec.Command("bash", "--norc", "--noediting", "-o", "pipefail")
	bash.Dir, bash.Env = r.Work, r.Env.Pairs()
	attachtest.StartOn(t, r.window.TTY, bash)
	return r
}

// follow does all that a page says. The cues are in the order of their commands.
func (r *reader) follow(page string, cues ...cue) {
	r.t.Helper()
	for _, step := range readPage(r.t, page) {
		var c cue
		if len(cues) > 0 && strings.Contains(step.text, cues[0].at) {
			c, cues = cues[0], cues[1:]
		}
		if c.skip != "" {
			r.t.Logf("not run, since %s: %s", c.skip, step.text)
			continue
		}
		call(c.before)
		if step.file != "" {
			r.addTo(step.file, step.text)
		} else {
			r.check(step, c)
		}
		call(c.after)
	}
	if len(cues) > 0 {
		r.t.Errorf("%s has no command with %q where the test expects it", page, cues[0].at)
	}
}

func call(function func()) {
	if function != nil {
		function()
	}
}

func (r *reader) addTo(file, text string) {
	if filepath.Base(file) == "config.toml" {
		file = filepath.Join(r.AgentdHome, "config.toml")
	}
	old, _ := os.ReadFile(r.Path(file))
	r.WriteFile(file, string(old)+text)
}

func (r *reader) check(step step, c cue) {
	r.t.Helper()
	output, code := r.run(step.text, c.during)
	r.t.Logf("$ %s\n%s", step.text, output)
	switch word := missingWord(step.shown, output); {
	case code != step.code && code != endedByCtrlC:
		r.Fatalf("it exited %d, and the page says %d", code, step.code)
	case word != "":
		r.t.Errorf("the page shows %q, which it did not print", word)
	case !strings.Contains(output, c.prints):
		r.t.Errorf("it did not print %q", c.prints)
	}
}

// run has the reader's shell run a command, and returns what it printed, without the escape sequences.
func (r *reader) run(command string, during func()) (output string, code int) {
	r.t.Helper()
	r.typed++
	script := filepath.Join(r.Root, fmt.Sprint("command", r.typed))
	// Without the trap, the shell would drop the rest of the script after a Ctrl+C.
	r.WriteFile(script, fmt.Sprintf("trap : INT\necho '[begin %d]'\n%s\necho \"[end %[1]d: $?]\"\n", r.typed, command))
	r.window.Type(". " + script + "\r")
	call(during)
	r.window.AwaitText(fmt.Sprintf("[end %d: ", r.typed))
	between := regexp.MustCompile(fmt.Sprintf(`(?s)\[begin %d\]\r?\n(.*)\[end %[1]d: (\d+)\]`, r.typed))
	var match []string
	r.Eventually("the exit code", func() bool {
		match = between.FindStringSubmatch(r.window.Received())
		return match != nil
	})
	code, _ = strconv.Atoi(match[2])
	return strings.NewReplacer("\r", "", r.Home, "/home/you").Replace(ansi.Strip(match[1])), code
}

// sees waits until the window shows a text, not counting its scrollback.
func (r *reader) sees(text string) {
	r.t.Helper()
	r.window.Await(text, func(term *screen.Terminal) bool {
		return !term.InFrame() && strings.Contains(term.Snapshot().Text(), text)
	})
}

// leaves returns a cue's during for a command that keeps the terminal until a key is pressed.
func (r *reader) leaves(onceItShows, key string) func() {
	return func() {
		r.sees(onceItShows)
		r.window.Type(key)
	}
}

// expectFile checks that a file has a text.
func (r *reader) expectFile(path, want string) {
	r.t.Helper()
	if data, err := os.ReadFile(r.Path(path)); !strings.Contains(string(data), want) {
		r.t.Errorf("%s has %q (%v), want %q", path, data, err, want)
	}
}

// unlessSoak returns a reason to skip a slow command, except in make soak.
func unlessSoak(reason string) string {
	if os.Getenv("AGENTD_TEST_SOAK") != "" {
		return ""
	}
	return reason
}
