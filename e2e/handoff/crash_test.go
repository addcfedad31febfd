package handoff

import (
	"database/sql"
	"os/exec"
	"path/filepath"
	"testing"

	_ "modernc.org/sqlite"

	"agentd/internal/system/home"
	"agentd/internal/testrig"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

// waitWhile is a line of shell that says that it has come, and waits for as long as a file in HOME exists.
func waitWhile(file string) string {
	return `if [ -e "$HOME/` + file + `" ]; then : > "$HOME/reached"; while [ -e "$HOME/` + file + `" ]; do sleep 0.05; done; fi`
}

// A step makes the handoff stand still at one place. It returns how to tell that it is there, and how to let it go on.
type step func(s scene, old *testrig.Agent) (reached func() bool, release func())

func atFile(file string) step {
	return func(s scene, _ *testrig.Agent) (func() bool, func()) {
		s.WriteFile(filepath.Join(s.Home, file), "")
		return func() bool { return s.Exists(filepath.Join(s.Home, "reached")) }, func() { s.Sh(s.Home, "rm "+file) }
	}
}

func withStoreLocked(s scene, _ *testrig.Agent) (func() bool, func()) {
	db, err := sql.Open("sqlite", home.In(s.AgentdHome).Store+"?_pragma=busy_timeout(20000)")
	if err == nil {
		db.SetMaxOpenConns(1)
		_, err = db.Exec("BEGIN IMMEDIATE")
	}
	if err != nil {
		s.t.Fatal(err)
	}
	return func() bool { return s.Exists(filepath.Join(s.Home, "started")) }, func() { _ = db.Close() }
}

func successor(s scene, holds func(rpc.Agent) bool) func() bool {
	return func() bool {
		var next rpc.Agent
		return s.Call(rpc.MethodAgentGet, rpc.AgentParams{Agent: "api-other"}, &next) == nil && holds(next)
	}
}

func TestTheDaemonIsKilledAtEachStep(t *testing.T) {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	for name, stopAt := range map[string]step{
		"before the new agent is stored": withStoreLocked,
		"while the new CLI starts":       atFile("starting"),
		"while the old one is stopped": func(s scene, old *testrig.Agent) (func() bool, func()) {
			return successor(s, func(a rpc.Agent) bool { return a.Ready }), s.Freeze(old.Get().PID)
		},
		"while the brief is made": atFile("diffing"),
		"once the queue has moved": func(s scene, _ *testrig.Agent) (func() bool, func()) {
			return successor(s, func(a rpc.Agent) bool { return a.Queued > 0 || a.TurnNumber > 0 }), func() {}
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t, `: > "$HOME/started"; `+waitWhile("starting"))
			// Only the brief asks git anything while the old agent has exited.
			s.writeProgram(filepath.Join(s.Bin, "git"), `case "$*" in *diff-tree*) if [ -e "$HOME/diffing" ] && '`+s.Binary+`' get api | grep -q exited; then `+
				waitWhile("diffing")+"; fi;; esac\nexec "+git+` "$@"`)
			old, last := s.startBusy()
			reached, release := stopAt(s, old)
			s.Background("handoff", "api", "--to", "other")
			s.Eventually("the handoff to reach the step", reached)
			s.KillDaemon()
			release()

			// Nobody asks again.
			s.Eventually("the last message to be answered", func() bool { return last.Get().Turn == rpc.TurnCompleted })
			wantIn(t, s.wantPrompts("edit notes.txt", "hold never", "BRIEF", "one", "two"), "notes.txt (added", "hold never")
			repo.Equal(t, "the agent of a second try", s.handOff("api", "--to", "other").ID, old.Get().HandedTo)
			repo.Equal(t, "the agents", s.AgentNames(), []string{"api", "api-other"})
			s.wantDiff("notes.txt", "api-other")
		})
	}
}
