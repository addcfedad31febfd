// Package resume_test checks where the real CLIs work, and that their conversations go on there.
package resume_test

import (
	"io"
	"os/exec"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/system/proc"
	"agentd/internal/terminal/attach/attachtest"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// world is a sandbox with one CLI set up, and a repository that has a commit.
type world struct {
	*testrig.Sandbox
	t      *testing.T
	params rpc.StartParams
}

func newWorld(t *testing.T, kind string, options clis.Options) world {
	t.Parallel()
	w := world{Sandbox: testrig.New(t), t: t}
	w.Env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
	w.params = w.Setup(kind, options)
	w.sh(`git config --global user.name Test; git config --global user.email test@example.com
		git init -q; mkdir sub; echo hello >sub/readme; git add sub; git commit -qm first`)
	return w
}

func (w world) sh(script string, args ...string) string {
	w.t.Helper()
	cmd := exec.Command("/bin/sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir, cmd.Env = w.Work, w.Env.Pairs()
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// converse has a first turn, and returns the agent's state after it.
func (w world) converse(agent *testrig.Agent) rpc.Agent {
	w.t.Helper()
	if reply := agent.Send("the word is walnut").AwaitReply().Reply; reply != model.ReplyTo("the word is walnut") {
		w.Fatalf("the reply is %q", reply)
	}
	return agent.Get()
}

// remembers has a later turn, for which the model must get the first one too.
func (w world) remembers(agent *testrig.Agent, prompt string) {
	w.t.Helper()
	if reply := agent.Send(prompt).AwaitReply().Reply; reply != model.ReplyTo(prompt) {
		w.Fatalf("the reply is %q", reply)
	}
	if !slices.ContainsFunc(w.Model.Requests(), func(request model.Request) bool {
		return request.Side == "" && strings.Contains(request.Body, prompt) && strings.Contains(request.Body, "walnut")
	}) {
		w.Fatalf("the conversation was forgotten")
	}
}

func (w world) refusesResume(name, reason, words string) {
	w.t.Helper()
	err := w.Call(rpc.MethodAgentResume, rpc.ResumeParams{Agent: name, Env: w.Env}, &rpc.Agent{})
	if err == nil || rpc.AsError(err).Reason != reason || !strings.Contains(err.Error(), words) {
		w.Fatalf("resume gave %v; want %s with %q", err, reason, words)
	}
}

// byHand runs a command in a terminal that is not agentd's, until the test ends.
func (w world) byHand(command ...string) {
	master, tty := attachtest.OpenPTY(w.t)
	var drawn atomic.Bool
	go func() {
		_, _ = master.Read(make([]byte, 1))
		drawn.Store(true)
		_, _ = io.Copy(io.Discard, master)
	}()
	cmd := exec.Command(w.Bin+"/"+command[0], command[1:]...)
	cmd.Dir, cmd.Env = w.Work, w.Env.Pairs()
	cmd.Stdin, cmd.Stdout, cmd.Stderr = tty, tty, tty
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	if err := cmd.Start(); err != nil {
		w.t.Fatal(err)
	}
	w.t.Cleanup(func() {
		// Gemini CLI has a second process.
		for _, pid := range append(proc.Children(cmd.Process.Pid), cmd.Process.Pid) {
			_ = w.TrySignal(pid, syscall.SIGKILL) // It may have ended.
		}
		_ = cmd.Wait()
	})
	w.Eventually(command[0]+" to draw", drawn.Load)
}

func (w world) awaitOutput(script string, args ...string) {
	w.t.Helper()
	w.Eventually("output of "+script, func() bool { return w.sh(script+" || true", args...) != "" })
}

// awaitHeldOpen waits until a process of the sandbox holds the lock of that id.
func (w world) awaitHeldOpen(id string) {
	w.t.Helper()
	w.Eventually("the lock of "+id, func() bool {
		return slices.ContainsFunc(w.Processes(), func(pid int) bool {
			return slices.ContainsFunc(proc.OpenFiles(pid), func(path string) bool { return strings.HasSuffix(path, id+".lock") })
		})
	})
}
