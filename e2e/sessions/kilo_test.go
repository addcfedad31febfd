package sessions

import (
	"os"
	"slices"
	"strings"
	"testing"

	"agentd/aca"
	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// TestKilosOwnDialogs covers what Kilo has added to OpenCode.
func TestKilosOwnDialogs(t *testing.T) {
	testrig.LeaveSlowToSoak(t, "kilo")
	t.Parallel()
	s := testrig.New(t)
	agent := s.StartCLI("kilo", clis.Options{})
	r := &run{T: t, s: s, wide: agent, narrow: agent}
	// The start and the first prompt are slow, and get a wait each.
	agent.AwaitReady()
	r.expectReply(agent.Send("hello"), "hello")
	r.check("a refusal with a note", (*run).refusesWithNote)
	r.check("a suggestion", (*run).passesSuggestion)
	r.check("allow always", (*run).allowsAlways)
	r.check("Vim", (*run).typesIntoVim)
	r.check("a plan in a new session", (*run).followsPlan)
}

func (r *run) refusesWithNote() {
	note := strings.Repeat("not before the tests are done, ", 8) + "日本語"
	message := r.wide.Send("[[approve touch refused]]")
	if result := r.wide.AnswerWith(r.wide.AwaitQuestion(), note, 3); result.Next != nil {
		r.Errorf("another question follows: %+v", result.Next)
	}
	message.AwaitReply()
	if results := r.s.Model.Results(); r.s.Exists("refused") || len(results) != 1 || !strings.HasSuffix(results[0].Text, note) {
		r.Errorf("the model got %+v", results)
	}
}

func (r *run) passesSuggestion() {
	r.s.Model.On("suggest", model.Say("All done."), model.Tool("suggest", aca.Table{
		"suggest": "Review it?", "actions": []aca.Table{{"label": "Review", "prompt": "review it"}},
	}))
	first, second := r.wide.Send("suggest"), r.wide.Send("something else")
	r.expectReply(second, "something else")
	if got := first.AwaitReply(); got.Reply != "All done." || got.Turn != rpc.TurnCompleted {
		r.Errorf("got %+v", got)
	}
}

func (r *run) allowsAlways() {
	message := r.wide.Send("[[approve mkdir kept]]")
	first := r.wide.AwaitQuestion()
	r.wide.Answer(first, 2)
	confirm := r.wide.Await("the second step", func(a rpc.Agent) bool { return a.Question != nil && a.Question.ID != first.ID }).Question
	r.wide.Answer(*confirm, 1)
	message.AwaitReply()
	settings, _ := os.ReadFile(r.s.Home + "/.config/kilo/kilo.json")
	more, _ := os.ReadFile(r.s.Home + "/.config/kilo/kilo.jsonc")
	if !strings.Contains(string(settings)+string(more), "mkdir") || first.Options[1].Grants != rpc.GrantAlways || confirm.Options[0].Grants != rpc.GrantAlways {
		r.Errorf("%+v and %+v left the settings %s %s", first, confirm, settings, more)
	}
}

func (r *run) typesIntoVim() {
	r.wide.SendWith(rpc.SendParams{Text: "/vim", Command: true}).AwaitDelivered()
	r.wide.AwaitScreen("INSERT")
	r.wide.Press("Escape")
	r.wide.AwaitScreen("NORMAL")
	r.expectReply(r.wide.Send("dd is no command here"), "dd is no command here")
	endless := r.wide.Send("[[stall never]]")
	r.s.AwaitPrompt("[[stall never]]")
	r.wide.Do(rpc.MethodAgentInterrupt)
	if got := endless.AwaitReply(); got.Turn != rpc.TurnInterrupted || r.wide.AwaitReady().Model != "mock-large" {
		r.Errorf("got %+v of %+v", got, r.wide.Get())
	}
}

func (r *run) followsPlan() {
	before := r.sessionOf(r.wide)
	r.wide.Press("S-Tab")
	r.wide.AwaitScreen("┃  Plan ")
	r.s.WriteFile(".kilo/plans/a.md", "1. Add the parser\n")
	r.s.Model.On("make a plan", model.Plan(".kilo/plans/a.md", ""))
	r.wide.Send("make a plan")
	after := r.wide.Send("after the plan")
	plan := r.wide.Await("the plan", func(a rpc.Agent) bool { return a.Question != nil && a.Question.Detail == "1. Add the parser" }).Question
	r.wide.Answer(*plan, 1)
	r.expectReply(after, "after the plan")
	// Kilo's own prompt must have had its turn before the message that waited.
	prompts := r.s.Model.Prompts()
	if len(prompts) < 2 || !strings.Contains(prompts[len(prompts)-2].Text, "Plan file:") || slices.ContainsFunc(prompts, func(p model.Prompt) bool { return p.Joined }) {
		r.Errorf("the model got %+v", prompts)
	}
	if r.sessionOf(r.wide) == before {
		r.Error("the agent is still bound to the session that made the plan")
	}
}
