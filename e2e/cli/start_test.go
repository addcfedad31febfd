package cli

import (
	"os"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/rpc"
)

func TestAgentGetsTheClientsDirectoryEnvironmentAndArguments(t *testing.T) {
	w := newWorld(t)
	w.Env["GREETING"] = "set after the daemon started"
	w.WriteFile("sub dir/keep", "")
	var agent rpc.Agent
	w.RunJSON(&agent, "start", "--name", "sh", "--cwd", "sub dir", "sh", "-c", `echo "$GREETING" "$@" > seen; read line`, "-", "--name", "--json=false")
	w.Eventually("the agent's report", func() bool {
		seen, _ := os.ReadFile(w.Path("sub dir/seen"))
		return strings.HasPrefix(string(seen), "set after the daemon started --name --json=false")
	})
}

func TestStartWithAPrompt(t *testing.T) {
	w := newWorld(t)
	expect(t, w.Try("start", "--name", "two", "--kind", "practice", "--prompt", "first words", "--", "agentd", "practice"), 0, "two", "practice")
	expect(t, w.Try("wait", "two"), 0, "done")
	expect(t, w.Try("reply", "two"), 0, "first words")
}

func TestRunAttachesAtTheTerminalsSize(t *testing.T) {
	w := newWorld(t)
	run := w.onTerminal("run", "--name", "sh", "sh", "-c", "stty size; read line")
	run.awaitText("30 100")
	run.write("\x1c")
	expect(t, run.result(), 0)
	if w.Agent("sh").Get().Process == rpc.ProcessExited {
		t.Error("detaching ended the agent")
	}
}

func TestColourOnlyOnATerminalThatWantsIt(t *testing.T) {
	w := newWorld(t)
	w.Env["TERM"] = "xterm-256color"
	expect(t, w.onTerminal("list").result(), 0, "\x1b[1mapi\x1b[0m")
	piped := w.Run("list")
	w.Env["NO_COLOR"] = "1"
	for _, out := range []string{piped, w.onTerminal("list").result().Stdout} {
		if strings.Contains(out, "\x1b") || !strings.Contains(out, "api   practice  idle") {
			t.Errorf("got %q", out)
		}
	}
}

func TestStoppingTheDaemonStopsNoAgent(t *testing.T) {
	w := newWorld(t)
	daemon, agent := w.Daemon().PID, w.api.Get().PID
	expect(t, w.Try("daemon", "stop"), 0, "Stopped")
	if testrig.Alive(daemon) || !testrig.Alive(agent) {
		t.Fatalf("the daemon lives: %v; the agent lives: %v", testrig.Alive(daemon), testrig.Alive(agent))
	}
	expect(t, w.Try("daemon", "status"), 4)

	var lists []*job
	for range 20 {
		lists = append(lists, w.background("list"))
	}
	for _, list := range lists {
		expect(t, list.result(), 0, "api")
	}
	expect(t, w.Try("serve"), 5)
	if got := w.api.Get().PID; got != agent {
		t.Errorf("the agent's pid went from %d to %d", agent, got)
	}
}
