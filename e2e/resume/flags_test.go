package resume_test

import (
	"path/filepath"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestArgumentsThatMoveACLI(t *testing.T) {
	for _, c := range []struct {
		command string
		// prepare is a script, and dir a pattern from the project's folder.
		prepare, dir string
	}{
		{command: "claude --worktree side", dir: ".claude/worktrees/side"},
		{command: "claude -w", dir: ".claude/worktrees/*"},
		{command: "codex -C sub", dir: "sub"},
		{command: "codex --worktree", dir: "../.codex/worktrees/*/demo"},
		{command: "pi --agent-dir ../other", prepare: "mv ~/.pi/agent ~/other", dir: "."},
		{command: "pi --session-dir sub/sessions", dir: "."},
		{command: "gemini -w", dir: ".gemini/worktrees/*"},
		{command: "opencode sub", dir: "sub"},
		{command: "kilo --worktree side", dir: ".kilo/worktrees/side"},
		{command: "qwen --worktree side", dir: ".qwen/worktrees/side"},
		{command: "copilot -C sub", dir: "sub"},
	} {
		t.Run(c.command, func(t *testing.T) {
			words := strings.Fields(c.command)
			testrig.LeaveSlowToSoak(t, words[0])
			options := clis.Options{Args: words[1:]}
			if words[0] == "gemini" {
				options.Settings = map[string]any{"experimental": map[string]any{"worktrees": true}}
			}
			w := newWorld(t, words[0], options)
			w.sh(c.prepare)
			agent := w.Start(w.params)
			isInPlace := func() {
				t.Helper()
				agent.AwaitReady()
				dirs, _ := filepath.Glob(w.Path(c.dir))
				if len(dirs) != 1 {
					w.Fatalf("the CLI has the folders %q", dirs)
				}
				want := w.sh(`cd "$1"; pwd -P; git rev-parse --show-toplevel; git symbolic-ref -q --short HEAD || git rev-parse --short=8 HEAD`, dirs[0])
				agent.Await("in "+want+" with no warning", func(a rpc.Agent) bool {
					return a.Cwd+"\n"+a.Checkout+"\n"+a.Branch == want && a.Project == w.Work && a.Warning == ""
				})
			}
			isInPlace()
			w.converse(agent)
			agent.Do(rpc.MethodAgentStop)
			w.RestartDaemon()
			agent.Resume()
			isInPlace()
			w.remembers(agent, "which word")
		})
	}
}

func TestAResumeBeforeAnyTurnMakesNoSecondWorktree(t *testing.T) {
	for _, kind := range []string{"claude", "codex", "gemini", "qwen"} {
		t.Run(kind, func(t *testing.T) {
			testrig.LeaveSlowToSoak(t, kind)
			options := clis.Options{Args: []string{"--worktree"}}
			if kind == "gemini" {
				options.Settings = map[string]any{"experimental": map[string]any{"worktrees": true}}
			}
			w := newWorld(t, kind, options)
			agent := w.Start(w.params)
			agent.AwaitReady()
			first := agent.Await("in its worktree", func(a rpc.Agent) bool { return a.Cwd != w.Work })
			agent.Do(rpc.MethodAgentStop)
			agent.Resume()
			if again, count := w.converse(agent), w.sh("git worktree list | grep -c ."); again.Cwd != first.Cwd || count != "2" {
				t.Errorf("it went from %s to %s, and there are %s checkouts", first.Cwd, again.Cwd, count)
			}
		})
	}
}

func TestAWrapperThatLeadsTheCLIAstrayIsStillReported(t *testing.T) {
	w := newWorld(t, "pi", clis.Options{})
	w.sh(`mkdir ~/wrapped; printf '#!/bin/sh\ncd sub; exec pi "$@"\n' >~/wrapped/pi; chmod +x ~/wrapped/pi`)
	w.params.Command[0] = w.Home + "/wrapped/pi"
	if state := w.converse(w.Start(w.params)); !strings.Contains(state.Warning, "directory mismatch") {
		t.Errorf("the warning is %q", state.Warning)
	}
}
