package undo

import (
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestAnUndoKeepsAPersonsLaterEditToTheSameFile(t *testing.T) {
	p := newProject(t)
	p.turn("sub f s/^2$/agent/; echo new > g")
	p.turn("true")
	p.sh("sub f s/^18$/person/")

	p.want(0, "undo api --dry-run", "Would undo turn 1 in 2 files", "modified  f  +1 -1, keeping later edits", "deleted   g")
	p.wantWords("f", "agent person")
	p.want(0, "undo api", "Undid turn 1", "does not rewind the conversation, remove commits", "--tell")
	p.wantWords("f", "person")
	p.wantToReview()
	var turns []rpc.TurnSummary
	if p.RunJSON(&turns, "turns", "api"); !turns[0].Undone || turns[1].Undone || p.Exists("g") {
		t.Errorf("the turns are %+v", turns)
	}
	p.want(5, "undo api", "no turn that changed files")
	p.want(5, "undo api --turn 1", "undone already")
	p.want(5, "undo api --turn 2", "changed no file")
	p.want(4, "undo api --turn 3")
	p.want(2, "undo api --turn 0")

	p.KillDaemon()
	p.sh("git gc -q --prune=now")
	p.want(0, "redo api --tell", "Redid turn 1", "tells the agent")
	p.wantWords("f", "agent person")
	p.wantWords("g", "new")
	p.api.AwaitReady()
	if told := p.api.Prompts()[2]; !strings.Contains(told, "put back") || !strings.Contains(told, "- g is back") {
		t.Errorf("the agent was told %q", told)
	}
	p.wantToReview("f", "g")
	p.want(5, "redo api", "no undo to take back")
}

func TestUndosGoBackTurnByTurnAndPathByPath(t *testing.T) {
	p := newProject(t)
	p.turn("sub f s/^2$/one/")
	p.turn("sub f s/one/two/; mkdir d; echo new > d/g")
	p.want(5, "undo api --turn 1 --force", "cannot undo turn 1 of api", "f has been edited since")
	p.want(5, "undo api -- other", `nothing at "other"`)
	p.want(2, "undo api -- ../outside", "not in the work tree")

	p.sh("cd d; agentd undo api -- g")
	p.wantToReview("f")
	p.want(0, "undo api", "turn 2 in 1 file")
	p.wantWords("f", "one")
	p.want(0, "undo api", "turn 1")
	if status := p.sh("git status --porcelain"); status != "" {
		t.Errorf("git status says %q", status)
	}
	p.want(0, "redo api", "turn 1")
	p.want(0, "redo api", "turn 2")
	p.wantToReview("f")
	p.want(0, "redo api", "d/g")
	p.wantToReview("d/g", "f")
}

func TestOtherTurnsInTheWorkTree(t *testing.T) {
	p := newProject(t)
	other := p.StartFakeWith(rpc.StartParams{Name: "other"}, fake.Faults{})
	end := p.begin(other)
	p.turn("echo a > a; echo b > b")
	p.want(5, "undo api --force", "other is in a turn")
	end()
	p.want(5, "undo api", "is shared", "--force")
	p.want(0, "undo api -- a", "is shared")
	p.want(0, "undo api --force")
	if p.Exists("a") || p.Exists("b") {
		t.Error("a file is left")
	}
	end = p.begin(p.api)
	p.want(5, "redo api", "api is in a turn")
	end()
	other.Send("still takes messages").AwaitReply()
}

func TestADoubleClickUndoesOneTurn(t *testing.T) {
	p := newProject(t)
	p.turn("echo a > a")
	p.turn("echo b > b")
	var shown rpc.Undo
	p.MustCall(rpc.MethodAgentUndo, rpc.UndoParams{Agent: "api", DryRun: true}, &shown)
	conn, results := p.Connect(nil), make(chan error)
	for range 2 {
		go func() {
			results <- conn.Call(t.Context(), rpc.MethodAgentUndo, rpc.UndoParams{Agent: "api", Expect: shown.Token}, nil)
		}()
	}
	first, second := <-results, <-results
	if first != nil {
		first, second = second, first
	}
	p.must(first)
	testrig.WantReason(t, second, "changed")
	p.wantToReview("a")
}

func TestOutsideGitOnlyCommentsWork(t *testing.T) {
	s, agent := testrig.WithFake(t, fake.Faults{})
	p := &project{Sandbox: s, t: t}
	p.sh("rm -r .git; echo a > f")
	for _, command := range []string{"undo", "redo", "review --accept"} {
		p.want(5, command+" "+agent.Name, "git")
	}
	p.want(0, "comment "+agent.Name+" f:1 why?")
	p.want(0, "review --send "+agent.Name)
	agent.WantPrompts("Please address this review comment.\n\n1. f:1\n```\na\n```\nwhy?")
}
