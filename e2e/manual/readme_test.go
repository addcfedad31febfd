package manual_test

import (
	"slices"
	"testing"

	"agentd/rpc"
)

func TestReadme(t *testing.T) {
	r := newReader(t, "claude")
	r.follow("README.md",
		cue{at: "go install", skip: "the sandbox has this build installed"},
		cue{at: "agentd demo", skip: "internal/demo tests it without the pauses"},
		cue{at: "make test", skip: "it runs this test"},
		cue{at: "agentd run", during: r.leaves("? for shortcuts", detach), prints: "detached from api"},
		cue{at: "agentd top", before: func() { r.AwaitPrompt("now the docs") }, during: r.leaves("q quit", "q")},
		cue{at: "agentd resume", before: r.quitsClaudeCode, during: r.leaves("Reply to: "+earlier, detach), after: r.goesOn},
	)
}

const earlier = "why is the total wrong?"

// quitsClaudeCode has a turn in a Claude Code that agentd did not start, and leaves it as the README says.
func (r *reader) quitsClaudeCode() {
	r.run("claude", func() {
		r.sees("? for shortcuts")
		r.enters(earlier)
		r.sees("Reply to: " + earlier)
		r.awaitObserved("its turn to end", func(a rpc.Agent) bool { return a.Turn == rpc.TurnCompleted })
		if out := r.Try("resume"); out.Code != 5 {
			r.t.Errorf("resuming a session that is still open: %+v", out)
		}
		r.enters("/exit")
	})
	r.run("clear", nil)
}

// enters types a line into Claude Code, which would take an Enter that came with the text as a part of a paste.
func (r *reader) enters(line string) {
	r.window.Type(line)
	r.sees(line)
	r.window.Type("\r")
}

func (r *reader) awaitObserved(what string, holds func(rpc.Agent) bool) {
	r.Eventually(what, func() bool {
		return slices.ContainsFunc(r.agents(), func(a rpc.Agent) bool { return !a.Managed && holds(a) })
	})
}

func (r *reader) agents() []rpc.Agent {
	var list rpc.AgentList
	r.MustCall(rpc.MethodAgentList, rpc.ListParams{}, &list)
	return list.Agents
}

// goesOn checks that the session is now an agent's, and takes messages.
func (r *reader) goesOn() {
	agents := r.agents()
	i := slices.IndexFunc(agents, func(a rpc.Agent) bool { return a.Name != "api" })
	if len(agents) != 2 || !agents[i].Managed {
		r.Fatalf("after the resume, the agents are %+v", agents)
	}
	r.Agent(agents[i].ID).Send("and the tax?").AwaitReply()
}
