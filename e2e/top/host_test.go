package top_test

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"agentd/internal/testrig"
)

// withHost returns a second sandbox, which has far's agents as those of its host lab.
func withHost(t *testing.T, far team) team {
	near := team{Sandbox: testrig.New(t), t: t}
	command, _ := json.Marshal(append([]string{"env", "-i", "-C", far.Work}, far.Env.Pairs()...))
	config := near.AgentdHome + "/config.toml"
	near.WriteFile(config, fmt.Sprintf("[hosts.lab]\ncommand = %s\n", command))
	// A connection would start the other daemon again once it has been stopped.
	t.Cleanup(func() {
		equal(t, "removing the host", os.Remove(config), nil)
		near.Run("list")
	})
	return near
}

func TestTopTakesAnAgentOfAnotherHostFromStartToLanding(t *testing.T) {
	far := newTeam(t).withRepository(map[string]string{"notes.txt": "one\ntwo\n", ".agentd.toml": "check = 'echo checked'\n"})
	near := withHost(t, far)
	w := near.inTerminal(100, 30, "top")
	w.shows("No agents")
	w.Type("n")
	w.shows(`Host +this machine.*enter start`)
	w.Type("\x1b[Z\x1b[C\t")
	w.shows(`its home.*Host +lab`)
	w.choosesFake()
	w.Type("\tedit notes.txt\tfix\tapi\t~/demo\r")
	w.agrees(`Trust this project.*│ echo checked`)
	w.shows(`❯ lab/api +practice +waiting.*Make this edit`)
	w.Type("a")
	w.shows("↑↓ choose")
	w.Type("1\r")
	w.shows(`❯ lab/api +practice +done +\d+s +\+1 -0`)

	w.Type("l")
	w.shows(`Turn 1[^\n]*\n +> edit notes.txt`)
	w.Type("q/edit notes")
	w.shows(`On lab.*edit notes.txt`)
	w.Type(escape + "d")
	w.shows(`lab/api: to review · 1 file \+1 -0.*\+A line.*c comment`)
	w.Type("\r")
	w.shows(`lab/api: notes.txt.* 1 one`)
	w.Type("qu")
	w.agrees(`Undoing turn 1 changes 1 file`)
	w.shows("undid turn 1")
	equal(t, "the file after the undo", far.read(far.Work+".worktrees/fix/notes.txt"), "one\ntwo\n")
	w.Type("qU")
	w.agrees(`Redoing turn 1`)
	w.shows("redid turn 1")

	w.Type("\r")
	w.shows("Type a prompt")
	w.Type("\x1c")
	w.shows("detached from lab/api")
	w.Type("L")
	w.agrees(`Land lab/api\?`)
	w.shows(`No agents.*lab/api: landed 1 commit on main`)
	equal(t, "the landed file", far.read("notes.txt"), "one\ntwo\n"+edited)
}
