// Package shipping tests what is released: the archive, and the command of the service files.
package shipping

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
)

func TestMain(m *testing.M) { testrig.Main(m) }

const repository = "../.."

func read(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func run(t *testing.T, words ...string) {
	t.Helper()
	if output, err := exec.Command(words[0], words[1:]...).CombinedOutput(); err != nil {
		t.Fatalf("%q: %v\n%s", words, err, output)
	}
}

func TestArchiveIsWholeAndItsBinaryWorks(t *testing.T) {
	t.Parallel()
	const name = "agentd-9.8.7-" + runtime.GOOS + "-" + runtime.GOARCH
	out := t.TempDir()
	run(t, "env", "VERSION=9.8.7", "TRIMPATH=false", repository+"/scripts/dist", "archive", out)
	run(t, "tar", "-C", out, "-xzf", filepath.Join(out, name+".tar.gz"))
	for file, want := range map[string]string{
		"LICENSE": "MIT", "README.md": "# agentd", "docs/install.md": "# Install",
		"completions/agentd.bash": "__start_agentd", "completions/_agentd": "#compdef agentd", "completions/agentd.fish": "complete -c agentd",
		"packaging/agentd.service": "\nKillMode=process\n", "packaging/local.agentd.plist": "AbandonProcessGroup</key>\n\t<true/>",
	} {
		if !strings.Contains(read(t, out, name, file), want) {
			t.Errorf("%s lacks %q", file, want)
		}
	}

	s := testrig.New(t)
	run(t, "mv", "-f", filepath.Join(out, name, "agentd"), s.Binary)
	if got := s.Daemon().Version; got != "9.8.7" {
		t.Errorf("the version is %q", got)
	}
	agent := s.StartCLI("claude", clis.Options{})
	if got := s.Run("send", agent.Name, "hello", "--reply"); strings.TrimSpace(got) != model.ReplyTo("hello") {
		t.Errorf("the reply is %q", got)
	}
}
