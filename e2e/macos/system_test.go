package macos

import (
	"os"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"agentd/internal/system/proc"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// leavesOrphans runs a command as Claude Code and Pi do, in a session of its own. One orphan has the
// agent's variables. The other shows none, like Apple's own programs.
const leavesOrphans = `
const command = '"$0" -e "setInterval(() => {}, 1e6)" & first=$!; env -i sleep 777 & echo orphans $first $! .';
require("child_process").spawn("sh", ["-c", command, process.execPath], { detached: true, stdio: ["ignore", 1, 2] })
	.on("exit", () => console.log("left"));
setInterval(() => {}, 1e6);`

func startWithOrphans(t *testing.T, s *testrig.Sandbox) (agent *testrig.Agent, orphans []int) {
	t.Helper()
	agent = s.Start(rpc.StartParams{Command: []string{testrig.Tool(t, "node"), "-e", leavesOrphans}})
	agent.AwaitScreen("left")
	for _, word := range regexp.MustCompile(`orphans (\d+) (\d+)`).FindStringSubmatch(agent.Peek())[1:] {
		pid, _ := strconv.Atoi(word)
		orphans = append(orphans, pid)
		t.Cleanup(func() { _ = s.TrySignal(pid, syscall.SIGKILL) })
	}
	if info, _ := proc.Stat(orphans[0]); info.Parent != 1 {
		t.Skipf("orphans go to process %d here, and on macOS to 1", info.Parent)
	}
	return agent, orphans
}

func TestStopEndsTheAgentsOrphansAndNoOthers(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	stopped, its := startWithOrphans(t, s)
	_, others := startWithOrphans(t, s)
	stopped.Do(rpc.MethodAgentStop)
	for i := range its {
		if testrig.Alive(its[i]) || !testrig.Alive(others[i]) {
			t.Errorf("orphan %d lives: %v; the other agent's lives: %v", i, testrig.Alive(its[i]), testrig.Alive(others[i]))
		}
	}
}

func TestStopSparesADaemonThatTheAgentStarted(t *testing.T) {
	t.Parallel()
	s, inner := testrig.New(t), testrig.New(t)
	agent := s.Start(rpc.StartParams{Command: []string{"sh", "-c", `AGENTD_HOME="$0" agentd list; echo listed; exec cat`, inner.AgentdHome}})
	agent.AwaitScreen("listed")
	daemon := inner.Daemon().PID
	defer inner.Run("daemon", "stop")
	if agent.Do(rpc.MethodAgentStop); !testrig.Alive(daemon) {
		t.Error("the daemon was ended")
	}
}

func TestHoldersRunFromACopy(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent, _ := proc.Stat(s.Start(rpc.StartParams{Command: []string{"cat"}}).Get().PID)
	if args, _ := proc.Args(agent.Parent); len(args) == 0 || args[0] != s.AgentdHome+"/state/bin/agentd" {
		t.Errorf("the holder is %q", args)
	}
}

func TestAnyCaseNamesTheSameDirectory(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	if !s.Exists(s.Home + "/DEMO") {
		t.Skip("case counts on this disk")
	}
	if agent := s.Start(rpc.StartParams{Command: []string{"cat"}, Cwd: s.Home + "/DEMO"}).Get(); agent.Cwd != s.Work || agent.Warning != "" {
		t.Errorf("got %+v", agent)
	}
}

// The real security would try the keychain of whoever runs the tests.
func TestDoctorTellsOfAKeychainThatTheDaemonLacks(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	s.WriteFile(s.Bin+"/security", "#!/bin/sh\n[ -z \"$SSH_CONNECTION\" ] || exit 36\n")
	if err := os.Chmod(s.Bin+"/security", 0o700); err != nil {
		t.Fatal(err)
	}
	s.Env["SSH_CONNECTION"] = "far"
	s.Daemon()
	s.Run("doctor")
	delete(s.Env, "SSH_CONNECTION")
	if out := s.Try("doctor"); out.Code != 1 || !strings.Contains(out.Stdout, "keychain") {
		t.Errorf("got %+v", out)
	}
	s.RestartDaemon()
	s.Run("doctor")
}

func TestDoctorTellsOfAFolderThatTheDaemonCannotRead(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" || os.Getuid() != 0 {
		t.Skip("only root on Linux can give a daemon less access than its client")
	}
	s := testrig.New(t)
	limited := s.Command("list")
	limited.Path, limited.Args = "/usr/bin/setpriv", append([]string{"setpriv", "--bounding-set=-dac_override,-dac_read_search"}, limited.Args...)
	if output, err := limited.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	s.Run("doctor")
	if err := os.Chmod(s.Work, 0); err != nil {
		t.Fatal(err)
	}
	if out := s.Try("doctor"); out.Code != 1 || !strings.Contains(out.Stdout, "can read ~/demo, but the daemon cannot") {
		t.Errorf("got %+v", out)
	}
}

// Gemini CLI runs itself again in the sandbox, with a variable that the first process lacks.
func TestGeminiInItsSandboxHasATranscript(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	params := s.Setup("gemini", clis.Options{})
	params.Kind, params.Command = "gemini", append([]string{"sh", "-c", `SANDBOX=sandbox-exec "$@"; exit`, "sh"}, params.Command...)
	params.Env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
	agent := s.Start(params)
	agent.Send("hello").AwaitReply()
	bound := agent.Await("bound", func(a rpc.Agent) bool { return a.Transcript != nil && a.Transcript.Path != "" })
	if !strings.HasPrefix(bound.Transcript.Path, s.Home+"/.cache/.gemini/tmp/") {
		t.Errorf("the transcript is %s", bound.Transcript.Path)
	}
}
