package review_test

import (
	"os"
	"path/filepath"
	"testing"

	"agentd/rpc"
)

// steerGit puts a git on PATH that first runs the script in the file that it returns.
func (p project) steerGit() (script string) {
	script, program := filepath.Join(p.Root, "before-git"), filepath.Join(p.Bin, "git")
	p.WriteFile(script, "")
	p.WriteFile(program, "#!/bin/sh\n. "+script+"\nexec "+p.sh("command -v git")+` "$@"`+"\n")
	if err := os.Chmod(program, 0o700); err != nil {
		p.t.Fatal(err)
	}
	return script
}

func TestAFailingOrSlowGitStopsNoMessage(t *testing.T) {
	p := newProject(t)
	script := p.steerGit()
	api := p.start("api")
	p.WriteFile(script, "echo 'fatal: out of luck' >&2; exit 128")
	p.turn(api, "echo one > one")
	p.wantText(p.turns("api")[0].NoCheckpoint, "out of luck")

	gate := p.gate()
	p.WriteFile(script, "until [ -e "+gate+" ]; do sleep 0.05; done")
	p.turn(api, "echo two > two")
	p.wantText(p.turns("api")[1].NoCheckpoint, "over before git")
	p.wantText(p.Run("turns", "api"), "no checkpoint")
	p.WriteFile(gate, "")

	p.turn(api, "echo three > three")
	diff := p.diff("api")
	p.wantFiles(diff, "added three +1 -0")
	p.want("the notes", len(diff.Notes), 2)
	p.refuses(5, "out of luck", "diff", "api", "--turn", "1")
}

func TestASlowCountIsInALaterListOfTurns(t *testing.T) {
	p := newProject(t)
	script, gate := p.steerGit(), p.gate()
	api := p.start("api")
	p.WriteFile(script, `case "$*" in *update-ref*) until [ -e `+gate+` ]; do sleep 0.05; done; esac`)
	p.turn(api, "echo one > one")
	p.KillDaemon()
	if turn := p.turns("api")[0]; turn.Changes != nil || turn.NoCheckpoint != "" {
		t.Errorf("while git hangs, the turn is %+v", turn)
	}
	p.WriteFile(gate, "")
	p.Eventually("the count", func() bool { return p.turns("api")[0].Changes != nil })
	p.want("the count", p.turns("api")[0].Changes, &rpc.Changes{Files: 1, Added: 1})
}

func TestCheckpointsOutliveTheDaemon(t *testing.T) {
	p := newProject(t)
	api := p.start("api")
	end := p.begin(api)
	p.sh("echo one > one")
	p.KillDaemon()
	api.AwaitHeld(rpc.HoldTurn)
	end()

	gate := p.gate()
	api.Send("hold " + gate).AwaitDelivered()
	p.KillDaemon()
	p.sh("echo two > two")
	p.WriteFile(gate, "")
	p.Eventually("the turn to end", func() bool { log := api.Log(); return log[len(log)-1].Type == "end" })
	// The clock that stamps files is coarser than the transcript's.
	p.sh("sleep 0.05; echo mine > mine")
	api.AwaitReady()

	turns := p.turns("api")
	p.want("which are approximate", []bool{turns[0].Approximate, turns[1].Approximate}, []bool{false, true})
	p.wantFiles(p.diff("api", "--turn", "1"), "added one +1 -0")
	p.wantFiles(p.diff("api", "--turn", "2"), "added mine +1 -0", "added two +1 -0")
	p.KillDaemon()
	p.want("the count", api.Get().Changes, &rpc.Changes{Files: 3, Added: 3})
}

func TestTurnsThatOverlapAreShared(t *testing.T) {
	p := newProject(t)
	api, web := p.start("api"), p.start("web")
	p.turn(api, "echo one > one")
	end := p.begin(api)
	p.turn(web, "echo two > two")
	end()
	p.turn(web, "echo three > three")
	apis, webs := p.turns("api"), p.turns("web")
	p.want("which are shared", []bool{apis[0].Shared, apis[1].Shared, webs[0].Shared, webs[1].Shared}, []bool{false, true, true, false})
	p.wantText(p.Try("diff", "api").Stderr, "another agent's changes")
}

func TestATypedTurnHasACheckpoint(t *testing.T) {
	p := newProject(t)
	api, gate := p.start("api"), p.gate()
	p.sh("echo mine > mine")
	api.Type("hold "+gate, "Enter")
	api.Await("in a turn", func(a rpc.Agent) bool { return a.TurnNumber == 1 })
	p.wantFiles(p.diff("api"))
	p.sh("echo one > one")
	p.WriteFile(gate, "")
	api.AwaitReady()
	p.wantFiles(p.diff("api"), "added one +1 -0")
	p.want("approximate", p.turns("api")[0].Approximate, false)
}
