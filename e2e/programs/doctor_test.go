package programs

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"agentd/internal/doctor"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
)

// examine runs doctor, and expects its exit code and some of its findings, as "STATUS SUBJECT: PART".
func examine(t *testing.T, s *testrig.Sandbox, code int, findings ...string) {
	t.Helper()
	s.Env["PATH"] = s.Bin
	out := s.Try("doctor", "--json")
	var report doctor.Report
	if err := json.Unmarshal([]byte(out.Stdout), &report); err != nil || out.Code != code {
		t.Fatalf("got %+v", out)
	}
	if strings.Contains(out.Stdout, "daemon restart") {
		t.Errorf("a restart would mend nothing: %s", out.Stdout)
	}
	for _, finding := range findings {
		head, part, _ := strings.Cut(finding, ": ")
		if !slices.ContainsFunc(report.Checks, func(check doctor.Check) bool {
			hasRemedy := check.Remedy != "" || check.Status == doctor.OK || check.Status == doctor.Absent
			return string(check.Status)+" "+check.Subject == head && strings.Contains(check.Says, part) && hasRemedy
		}) {
			t.Errorf("no %q in %s", finding, out.Stdout)
		}
	}
}

func TestDoctor(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	examine(t, s, 0, "absent daemon: not running", "warning CLIs: no known")

	s.Setup("claude", clis.Options{})
	write(t, s.Bin+"/agy", "#!/bin/sh\necho 1.0.10")
	write(t, s.Home+"/.cursor/projects/p/agent-transcripts/a/a.jsonl", "")
	examine(t, s, 0, "absent daemon: not running", "ok claude: was checked", "warning antigravity: older",
		"absent cursor: experimental", "ok transcripts: cursor: 1 file")

	s.Daemon()
	write(t, s.AgentdHome+"/config.toml", "[agents.bot]\ncommand = 'nowhere'\n[agents.codex]\ninput = '>'\n")
	examine(t, s, 1, "ok daemon: 0 agents", "problem profile bot: not found", "problem profile codex: not used")

	write(t, s.Home+"/bin/bot", "#!/bin/sh")
	write(t, s.AgentdHome+"/config.toml", `[agents]
home.command = '~/bin/bot'
path = { command = 'bot', env = { PATH = '~/bin' } }
claude.args = ['--model', 'haiku']
nameless.args = ['x']
[hosts.lab]
command = ['nowhere']`)
	examine(t, s, 1, "ok profile home: ~/bin/bot", "ok profile path: bot", "ok profile claude: launches claude --model haiku",
		"problem profile nameless: not found", "problem host lab: cannot be reached")
}

func TestConfigMistakesNameTheirLines(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	defer write(t, s.AgentdHome+"/config.toml", "")
	for line, cause := range map[string]string{"input = '(>'": "input is not a regular expression", "workin = 'x'": `unknown key "workin"`} {
		write(t, s.AgentdHome+"/config.toml", "[agents.bot]\ncommand = 'sh'\n"+line)
		examine(t, s, 1, "problem config: config.toml:3: "+cause)
		if out := s.Try("start", "bot"); out.Code == 0 || !strings.Contains(out.Stderr, "config.toml:3: "+cause) {
			t.Errorf("start gave %+v", out)
		}
	}
}
