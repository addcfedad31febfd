package handoff

import (
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

func awaitWarning(agent *testrig.Agent, words string) {
	agent.Await("limited, with the warning "+words, func(a rpc.Agent) bool { return a.Status == rpc.AgentLimited && strings.Contains(a.Warning, words) })
}

func TestOnLimitHandsOverButNeverInARing(t *testing.T) {
	s := newScene(t, `echo "$MINE/$ACCOUNT" > "$HOME/environment"`)
	s.configure("on_limit = 'other'", "[agents.fake.env]\nACCOUNT = 'first'\n")
	// The daemon starts without the variable, and the next one has only the agent's process to learn it from.
	s.Daemon()
	s.Env["MINE"] = "kept"
	old := s.start()
	delete(s.Env, "MINE")
	s.KillDaemon()
	old.Send("limit 1h")
	old.Send("behind").AwaitReply()
	next := s.Agent(old.Await("handed over", func(a rpc.Agent) bool { return a.HandedTo != "" }).HandedTo)
	repo.Equal(t, "the new agent's variables", s.Read(s.Home+"/environment"), "kept/\n")

	next.Send("limit 1h")
	awaitWarning(next, "has had this work already")
	atReset := next.SendWith(rpc.SendParams{Text: "at the reset", At: rpc.AtReset}).Get()
	repo.Equal(t, "the timed message", []any{atReset.HeldBy, atReset.At.Equal(next.Get().Failure.ResetsAt)}, []any{rpc.HoldLimit, true})

	// A person takes the work back, and it does not go round again.
	back := s.handOff(next.Name, "--to", "fake")
	back.Send("limit 1h")
	awaitWarning(back, "has had this work already")
	s.wantPrompts("limit 1h", "BRIEF", "behind", "limit 1h", "BRIEF", "at the reset", "limit 1h")

	// Nor does the first agent, if a person resumes it in spite of its limit.
	back.Do(rpc.MethodAgentStop)
	old.Resume()
	old.Await("up again", func(a rpc.Agent) bool { return a.Activity == rpc.ActivityIdle })
	old.SendWith(rpc.SendParams{Text: "a try", At: "+0s"}).AwaitReply()
	repo.Equal(t, "the agents", s.AgentNames(), []string{"api", "api-other", "api-fake"})
}

func TestOnLimitSaysWhyItDidNotHandOver(t *testing.T) {
	s := newScene(t, "exit 3")
	s.configure("on_limit = 'other'", "")
	old := s.start()
	old.Send("limit 1h")
	awaitWarning(old, "ended as it started")
	repo.Equal(t, "the agents", s.AgentNames(), []string{"api"})

	s.WriteFile(s.AgentdHome+"/config.toml", "on_limit = 'contnue'\n")
	s.Refuses(1, `on_limit cannot be "contnue"`, "list")
	s.WriteFile(s.AgentdHome+"/config.toml", "")
}
