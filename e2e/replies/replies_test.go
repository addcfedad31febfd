// Package replies checks, on the real CLIs, that a reply is the latest turn's on the live branch.
package replies

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/profile"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

// run is one CLI's way through the checks.
type run struct {
	*testrig.Sandbox
	profile profile.Profile
	agent   *testrig.Agent
}

func TestReplies(t *testing.T) {
	checks := []struct {
		name  string
		check func(*run)
	}{{"rewind", rewind}, {"removal", removal}, {"silent turns", silentTurns}, {"clear", newConversation}}
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			testrig.LeaveSlowToSoak(t, kind)
			t.Parallel()
			s := testrig.New(t)
			r := &run{profile: profile.Of(kind), agent: s.StartCLI(kind, clis.Options{})}
			for _, c := range checks {
				if !t.Run(c.name, func(t *testing.T) {
					r.Sandbox, r.agent = s.For(t), r.agent.For(t)
					c.check(r)
				}) {
					return
				}
			}
		})
	}
}

func rewind(r *run) {
	r.ask("kept")
	// The second rewind crosses the branch that the first has left.
	for _, prompt := range []string{"dropped", "dropped too"} {
		if r.profile.Rewind == nil {
			break
		}
		r.ask(prompt)
		r.perform(r.profile.Rewind)
		r.agent.AwaitHeld(rpc.HoldDraft)
		r.awaitReply(r.agent.ID, "Reply to: kept")
		r.agent.Press("C-u")
	}
	r.ask("after")
	r.hasPrompts("kept", "after")
}

// removal also reads the rewound conversation as an observed session, and resumes it.
func removal(r *run) {
	session := r.agent.Get().Transcript.SessionID
	r.Run("rm", r.agent.ID)
	r.RestartDaemon()
	var recent, all []rpc.Agent
	r.RunJSON(&recent, "list")
	r.RunJSON(&all, "list", "--all")
	all = slices.DeleteFunc(all, func(a rpc.Agent) bool { return a.Transcript.SessionID != session })
	if len(recent) != 0 || len(all) != 1 || all[0].Model == "" {
		r.Fatalf("the list has %+v, and with --all the session is %+v", recent, all)
	}
	r.awaitReply(session, "Reply to: after")
	r.Run("resume", session)
	r.agent = r.Agent(session)
	r.agent.AwaitReady()
	r.awaitReply(r.agent.ID, "Reply to: after")
	r.ask("resumed")
	r.hasPrompts("kept", "after", "resumed")
}

func silentTurns(r *run) {
	r.agent.Send("wait [[stall never]]").AwaitDelivered()
	r.AwaitPrompt("[[stall never]]")
	r.hasNoReply("said nothing yet")
	r.agent.Do(rpc.MethodAgentInterrupt)
	r.agent.Await("interrupted", func(a rpc.Agent) bool { return a.Turn == rpc.TurnInterrupted })
	r.hasNoReply("was interrupted")
	if r.agent.Get().HeldBy == rpc.HoldDraft {
		r.agent.Press("C-u")
	}

	r.ask("between")
	r.agent.Send("break [[fail 400]]").AwaitReply()
	out := r.Try("reply", "--json", r.agent.ID)
	var reply rpc.Reply
	if out.Stdout != "" && (json.Unmarshal([]byte(out.Stdout), &reply) != nil || reply.Turn != rpc.TurnError) ||
		out.Code == 0 || strings.Contains(out.Stdout, "between") || !strings.Contains(out.Stderr, "scripted") {
		r.Fatalf("after a failed turn, reply gave %+v", out)
	}
}

func newConversation(r *run) {
	r.ask("before clearing")
	r.perform(r.profile.Clear)
	r.Eventually("the old reply to go", func() bool { return r.Try("reply", r.agent.ID).Code != 0 })
	// A CLI may show its work on the command as a turn, which has no reply for another reason.
	r.agent.AwaitReady()
	r.hasNoReply("present conversation")
	r.ask("afresh")
	if log := r.Run("log", r.agent.ID, "--last", "2"); !strings.Contains(log, "Reply to: before clearing\n\n[Went on in another session]\n") {
		r.Fatalf("the log of both conversations is\n%s", log)
	}
}

// ask has a whole turn, whose reply both the message and the agent must give.
func (r *run) ask(prompt string) {
	want := "Reply to: " + prompt
	if got := r.agent.Send(prompt).AwaitReply().Reply; got != want {
		r.Fatalf("the message's reply is %q, want %q", got, want)
	}
	if got := r.Run("reply", r.agent.ID); got != want+"\n" {
		r.Fatalf("the agent's reply is %q, want %q", got, want)
	}
	r.agent.AwaitReady()
}

// hasPrompts checks that the log has only the live branch.
func (r *run) hasPrompts(want ...string) {
	var entries []rpc.LogEntry
	r.RunJSON(&entries, "log", r.agent.ID)
	entries = slices.DeleteFunc(entries, func(e rpc.LogEntry) bool { return e.Role != rpc.RoleUser })
	if !slices.EqualFunc(entries, want, func(e rpc.LogEntry, prompt string) bool { return e.Text == prompt }) {
		r.Fatalf("the log's prompts are %+v, want %q", entries, want)
	}
}

func (r *run) perform(steps []profile.Step) {
	for _, step := range steps {
		if strings.HasPrefix(step.Input, "/") {
			r.agent.SendWith(rpc.SendParams{Text: step.Input, Command: true})
		} else {
			r.agent.Press(strings.Fields(step.Input)...)
		}
		r.agent.AwaitScreen(step.Shows)
	}
}

func (r *run) awaitReply(agent, want string) {
	r.Eventually("the reply to be "+want, func() bool { return r.Try("reply", agent).Stdout == want+"\n" })
}

func (r *run) hasNoReply(cause string) {
	if out := r.Try("reply", r.agent.ID); out.Code != 4 || out.Stdout != "" || !strings.Contains(out.Stderr, cause) {
		r.Fatalf("reply gave %+v, want no reply because of %q", out, cause)
	}
}
