package resume_test

import (
	"maps"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/profile"
	"agentd/rpc"
)

func eachCLI(t *testing.T, test func(t *testing.T, kind string)) {
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			testrig.LeaveSlowToSoak(t, kind)
			test(t, kind)
		})
	}
}

func TestAConversationIsResumedOrRefusedButNeverReplaced(t *testing.T) {
	eachCLI(t, func(t *testing.T, kind string) {
		w := newWorld(t, kind, clis.Options{})
		moved := profile.Of(kind).Moved
		w.sh(moved.Script)
		w.params.Env[moved.Variable] = w.Home + "/moved"
		agent := w.Start(w.params)
		session := *w.converse(agent).Transcript
		agent.Do(rpc.MethodAgentStop)

		w.sh(`mv "$1" ~/aside`, session.Path)
		w.refusesResume(agent.ID, "noConversation", session.Path)
		w.RestartDaemon()
		w.refusesResume(agent.ID, "noConversation", session.Path)
		w.sh(`mv ~/aside "$1"`, session.Path)

		// This environment lacks the variable.
		agent.Resume()
		w.remembers(agent, "which word")

		if store := map[string]string{"opencode": "OpenCode", "kilo": "Kilo"}[kind]; store != "" {
			agent.Do(rpc.MethodAgentStop)
			w.sh(`XDG_DATA_HOME=~/moved "$1" session delete "$2"`, kind, session.SessionID)
			w.refusesResume(agent.ID, "noConversation", "was deleted from "+store+"'s store")
		}
	})
}

func TestAnotherHomeIsNamed(t *testing.T) {
	w := newWorld(t, "claude", clis.Options{})
	agent := w.Start(w.params)
	w.converse(agent)
	agent.Do(rpc.MethodAgentStop)
	other := *w.Sandbox
	other.Env = maps.Clone(w.Env)
	other.Env["HOME"] = w.Root
	world{Sandbox: &other, t: t}.refusesResume(agent.ID, "otherRoots", "HOME="+w.Home)
}

func TestAnArchivedCodexSession(t *testing.T) {
	w := newWorld(t, "codex", clis.Options{})
	agent := w.Start(w.params)
	id := w.converse(agent).Transcript.SessionID
	agent.Do(rpc.MethodAgentStop)
	w.sh(`codex archive "$1"`, id)
	w.refusesResume(agent.ID, "noConversation", "codex unarchive "+id)
	w.sh(`codex unarchive "$1"`, id)
	agent.Resume()
	w.remembers(agent, "which word")
}

func TestATurnThatLeftNoTranscript(t *testing.T) {
	w := newWorld(t, "pi", clis.Options{Args: []string{"--no-session"}})
	agent := w.Start(w.params)
	agent.Send("hello")
	w.AwaitPrompt("hello")
	agent.Await("done", func(a rpc.Agent) bool { return a.Turn.Ended() })
	agent.Do(rpc.MethodAgentStop)
	w.refusesResume(agent.ID, "noConversation", "no transcript")
}

func TestAWorktreeIsMadeAgain(t *testing.T) {
	eachCLI(t, func(t *testing.T, kind string) {
		w := newWorld(t, kind, clis.Options{})
		w.params.Cwd, w.params.Worktree = w.Path("sub"), &rpc.Worktree{Branch: "fix/login", Setup: []string{`echo ran >>"$HOME/setups"`}}
		agent := w.Start(w.params)
		// Some CLIs do not carry their trust of a project over to its worktrees.
		if agent.Await("started", func(a rpc.Agent) bool { return a.Ready || a.Question != nil }).Question != nil {
			w.Run("answer", agent.ID, "1")
		}
		before := w.converse(agent)
		w.Run("rm", agent.ID, "--worktree")
		w.RestartDaemon()
		w.Run("resume", before.Transcript.SessionID)
		agent = w.Agent(before.Transcript.SessionID)
		w.remembers(agent, "which word")
		if after := agent.Get(); after.Cwd != before.Cwd || after.Branch != "fix/login" || w.sh("cat ~/setups") != "ran\nran" {
			t.Errorf("it is in %s on %s, after the set-ups %q", after.Cwd, after.Branch, w.sh("cat ~/setups"))
		}
	})
}

func TestClaudeCodeGoesBackIntoTheWorktreeThatItRemoved(t *testing.T) {
	w := newWorld(t, "claude", clis.Options{Args: []string{"-w"}})
	agent := w.Start(w.params)
	before := w.converse(agent)
	agent.SendWith(rpc.SendParams{Text: "/exit", Command: true})
	agent.AwaitHeld(rpc.HoldExited)
	if w.Exists(before.Cwd) {
		t.Fatal("Claude Code has kept its unchanged worktree")
	}
	agent.Resume()
	w.remembers(agent, "which word")
	if after := agent.Get(); after.Cwd != before.Cwd || after.Branch != before.Branch || after.Warning != "" {
		t.Errorf("it is in %s on %s: %s", after.Cwd, after.Branch, after.Warning)
	}
}

func TestASessionThatIsOpenInAnotherTerminal(t *testing.T) {
	eachCLI(t, func(t *testing.T, kind string) {
		w := newWorld(t, kind, clis.Options{})
		agent := w.Start(w.params)
		id := w.converse(agent).Transcript.SessionID
		agent.Do(rpc.MethodAgentStop)
		cli := profile.Of(kind)
		if kind == "qwen" {
			// The stopped run has left its file behind, which would pass for the next one's.
			w.sh("rm -f ~/.qwen/sessions/*.json")
		}
		w.byHand(kind, cli.Reopen, id)
		switch {
		case cli.Announces != "":
			w.awaitOutput(cli.Announces, id)
		case kind == "codex":
			w.awaitHeldOpen(id)
		default:
			w.refusesResume(agent.ID, "maybeInUse", "--force")
			w.Run("rm", agent.ID)
			w.refusesResume(id, "maybeInUse", "--force")
			w.Run("resume", id, "--force")
			return
		}
		if out := w.Try("resume", agent.ID, "--force"); out.Code != 5 {
			w.Fatalf("resume --force gave %+v", out)
		}
		w.refusesResume(agent.ID, "inUse", "still running")
	})
}

func TestCopilotShowsAReopenedSessionFromItsNextPromptOn(t *testing.T) {
	testrig.LeaveSlowToSoak(t, "copilot")
	w := newWorld(t, "copilot", clis.Options{})
	agent := w.Start(w.params)
	id := w.converse(agent).Transcript.SessionID
	agent.Do(rpc.MethodAgentStop)
	w.byHand("copilot", "--resume", id, "--interactive", "by hand")
	w.awaitOutput(`ls ~/.copilot/session-state/"$1"/inuse.*.hold 2>/dev/null`, id)
	w.refusesResume(agent.ID, "inUse", "still running")
}

func TestAgentsInOneFolderDoNotBlockEachOther(t *testing.T) {
	w := newWorld(t, "pi", clis.Options{})
	agents := []*testrig.Agent{w.Start(w.params), w.Start(w.params)}
	for _, agent := range agents {
		w.converse(agent)
		agent.Do(rpc.MethodAgentStop)
	}
	w.Run("resume", "--all")

	// This one has picked a session, and nothing shows which.
	agents[1].Do(rpc.MethodAgentStop)
	w.params.Command = append(w.params.Command, "--continue")
	w.Start(w.params).AwaitReady()
	w.refusesResume(agents[1].ID, "maybeInUse", "Pi")
}
