package handoff

import (
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"agentd/internal/testrig"
	"agentd/internal/testrig/claudelog"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func TestTheQueueMovesOnceDespiteADoubleClick(t *testing.T) {
	s := newScene(t, "")
	old, _ := s.startBusy()
	timed := old.SendWith(rpc.SendParams{Text: "tomorrow", At: "+1d"})
	waiting := s.Background("send", "api", "three", "--reply")
	old.Await("with four queued", func(a rpc.Agent) bool { return a.Queued == 4 })

	var clicks sync.WaitGroup
	var outputs [2]testrig.Output
	for i := range outputs {
		clicks.Go(func() { outputs[i] = s.Try("handoff", "api", "--to", "other", "--text", "mind the gap") })
	}
	clicks.Wait()
	for _, out := range outputs {
		wantIn(t, out.Stdout+out.Stderr, "api-other  has taken over from api")
	}
	waiting.AwaitExit(0)
	wantIn(t, waiting.Output(), "You said: three")
	brief := s.wantPrompts("edit notes.txt", "hold never", "BRIEF", "one", "two", "three")
	wantIn(t, brief, "first request\n<request>\nedit notes.txt", "notes.txt (added, +1 -0)", "not completed\n<request>\nhold never", old.Get().Transcript.Path, "mind the gap")

	next, was := s.Agent("api-other").Get(), old.Get()
	repo.Equal(t, "the agents", s.AgentNames(), []string{"api", "api-other"})
	repo.Equal(t, "the old agent", []any{was.Status, was.HandedTo, was.Queued, was.NeedsYou}, []any{rpc.AgentExited, next.ID, 0, false})
	repo.Equal(t, "the new agent", []any{next.StartedBy, next.Cwd, timed.Get().Agent, timed.Get().HeldBy}, []any{old.ID, was.Cwd, next.ID, rpc.HoldTime})

	s.Refuses(5, "handed its work over to api-other", "send", "api", "more")
	s.Refuses(5, "handed its work over to api-other", "handoff", "api", "--to", "fake")
	s.Refuses(5, "two agents must not", "resume", "api")
	s.Run("stop", "api-other")
	s.Run("resume", "api")
	s.Refuses(5, "two agents must not", "resume", "api-other")
}

func TestTheReviewAndTheWorktreeGoAlong(t *testing.T) {
	s := newScene(t, "")
	old := s.start("--worktree", "topic")
	edit(old, "seen.txt")
	s.Run("review", "api", "--accept")
	edit(old, "undone.txt")
	edit(old, "unseen.txt")
	s.Run("comment", "api", "unseen.txt:1", "why this?")
	next := s.handOff("api", "--to", "other", "--name", "next")
	next.AwaitReady()
	repo.Equal(t, "the changes", []int{old.Get().Changes.Files, next.Get().Changes.Files}, []int{0, 2})
	wantIn(t, s.Run("review", "next"), "why this?")
	s.wantDiff("", "api")
	s.wantDiff("seen.txt undone.txt unseen.txt", "api", "--all")
	s.Run("undo", "api", "--turn", "2")
	repo.Equal(t, "the changes after the undo", next.Get().Changes.Files, 1)

	// A second handoff, from an agent that has exited.
	edit(next, "more.txt")
	next.Do(rpc.MethodAgentStop)
	last := s.handOff("next", "--to", "fake")
	last.AwaitReady()
	brief := s.wantPrompts("edit seen.txt", "edit undone.txt", "edit unseen.txt", "BRIEF", "edit more.txt", "BRIEF")
	wantIn(t, brief, "first request\n<request>\nedit seen.txt", "edit more.txt", "was complete")
	s.Run("rm", "next")
	s.KillDaemon()
	s.wantDiff("more.txt unseen.txt", last.Name)
	s.Run("review", last.Name, "--accept")
	s.wantDiff("", last.Name)
	s.wantDiff("more.txt seen.txt unseen.txt", last.Name, "--all")

	s.Refuses(5, last.Name, "rm", "api", "--worktree", "--force")
	s.Refuses(5, last.Name, "land", "api")
	s.Run("prune")
	repo.Equal(t, "the agents after prune", s.AgentNames(), []string{"api", last.Name})
	last.AwaitReady()
	s.Run("land", last.Name)
	repo.Equal(t, "what is left", []any{s.AgentNames(), s.Exists(s.Worktree("topic")), s.Exists("seen.txt"), s.Exists("more.txt")}, []any{"[]", false, true, true})
}

func TestAHandoffThatFailsChangesNothing(t *testing.T) {
	s := newScene(t, "exit 3")
	old, last := s.startBusy()
	s.Refuses(2, "there is no kind", "handoff", "api", "--to", "nonsense")
	s.Refuses(2, "missing --to", "handoff", "api")
	s.Refuses(2, "8,000", "handoff", "api", "--to", "fake", "--text", strings.Repeat("x", 9000))
	s.Refuses(5, "already taken", "handoff", "api", "--to", "fake", "--name", "api")
	s.Refuses(4, "there is no agent", "handoff", "nobody", "--to", "fake")
	s.Refuses(1, "ended as it started", "handoff", "api", "--to", "other")
	repo.Equal(t, "the agents", s.AgentNames(), []string{"api"})
	s.Release("never")
	repo.Equal(t, "the last message's agent", last.AwaitReply().Agent, old.ID)
	s.wantPrompts("edit notes.txt", "hold never", "one", "two")
}

func TestFromAnObservedSession(t *testing.T) {
	s := newScene(t, "")
	session := claudelog.New(t, s.Home, 1, s.Work, time.Minute)
	session.Write(session.Prompt("translate the readme") + session.Finish("Into which language?") + session.Prompt("into 日本語") + session.Call("Read"))
	s.WriteFile("sub/readme", "こんにちは\n")
	s.Eventually("the session to be seen", func() bool { return s.Try("get", session.ID).Code == 0 })
	next := s.handOff(session.ID, "--to", "other")
	next.AwaitReady()
	wantIn(t, s.wantPrompts("BRIEF"), "(Claude Code)", "translate the readme", "Into which language?", "not completed\n<request>\ninto 日本語", "sub/readme (modified")
	repo.Equal(t, "the agent of a second click", s.handOff(session.ID, "--to", "other").ID, next.ID)
	s.Refuses(5, "two agents must not", "resume", session.ID)
}

func TestFromASessionThatIsOpenElsewhere(t *testing.T) {
	s := newScene(t, "")
	session := claudelog.New(t, s.Home, 1, s.Work, 0)
	session.Write(session.Prompt("translate the readme") + session.Call("Read"))
	open, err := os.Open(session.Path)
	if err != nil {
		t.Fatal(err)
	}
	defer open.Close()
	s.Eventually("the session to be seen", func() bool { return s.Try("get", session.ID).Code == 0 })
	s.Refuses(5, "in a turn in its own terminal", "handoff", session.ID, "--to", "other", "--force")

	session.Write(session.Result("hello") + session.Finish("Into which language?"))
	s.Agent(session.ID).Await("idle", func(a rpc.Agent) bool { return a.Activity == rpc.ActivityIdle })
	wantIn(t, s.Try("handoff", session.ID, "--to", "other").Stderr, "still open in its own terminal")
	repo.Equal(t, "the agents", s.AgentNames(), []string{"other"})
}

func TestAForcedHandoffAndThePruningOfBothAgents(t *testing.T) {
	s := newScene(t, "")
	old := s.start("--worktree", "topic")
	edit(old, "notes.txt")
	open, err := os.Open(old.Do(rpc.MethodAgentStop).Transcript.Path)
	if err != nil {
		t.Fatal(err)
	}
	s.Refuses(5, "use --force", "handoff", "api", "--to", "other")
	next := s.handOff("api", "--to", "other", "--force")
	_ = open.Close()
	next.AwaitReady()
	s.Run("land", next.Name, "--keep")
	next.Do(rpc.MethodAgentStop)
	s.Run("prune")
	repo.Equal(t, "what is left", []any{s.AgentNames(), s.Exists(s.Worktree("topic")), s.Exists("notes.txt")}, []any{"[]", false, true})
}
