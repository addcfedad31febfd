package sessions

import (
	"os"
	"slices"
	"strings"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/rpc"
)

const (
	longQuestion = "Which of these many layouts should the new project use?"
	longLabel    = "One folder for each feature, with its tests"
)

var (
	choice = model.Question{Text: longQuestion, Options: []string{"Flat", longLabel}}
	checks = model.Question{Text: "Which checks?", Options: []string{"Lint", "Tests", "Docs", "Types"}, Multi: true}
)

func (r *run) questions(agent *testrig.Agent) {
	if !r.Session.AsksMore {
		message, question := r.ask(agent, model.Ask(choice, model.Question{Text: "Which name?"}))
		r.expectChoice(question)
		question = r.next(agent, agent.Answer(question, 2), rpc.QuestionOther)
		agent.AnswerWith(question, "a name that is longer than a narrow field is wide", 1)
		r.expectResult(message, longLabel+"\na name that is longer than a narrow field is wide")
		return
	}
	message, question := r.ask(agent, model.Ask(choice, checks, choice))
	r.expectChoice(question)
	question = r.next(agent, agent.Answer(question, 2), rpc.QuestionMulti)
	question = r.next(agent, agent.Answer(question, 2, 4), rpc.QuestionChoice)
	answered, ticks := agent.AnswerWith(question, "my own words, which are wider than a narrow field", 3), "Tests, Types"
	if !slices.Contains(r.NotOffered, "review") {
		agent.Answer(r.next(agent, answered, rpc.QuestionReview), 1)
	}
	r.expectResult(message, longLabel, ticks, "my own words, which are wider than a narrow field")
	if results := r.s.Model.Results(); strings.Contains(results[len(results)-1].Text, "Docs") {
		r.Errorf("the model was told of more than %s", ticks)
	}
	r.editApproval(agent)
}

func (r *run) editApproval(agent *testrig.Agent) {
	path := agent.Name + ".txt"
	r.s.WriteFile(path, "one\ntwo\n")
	message, _ := r.ask(agent, model.Read(r.s.Path(path)), model.Edit(r.s.Path(path), "two", "2"))
	question := *agent.Await("showing a diff", func(a rpc.Agent) bool { return a.Question != nil && len(a.Question.Diff) == 1 }).Question
	diff := question.Diff[0]
	if diff.Before != "one\ntwo\n" || diff.After != "one\n2\n" || !strings.Contains(question.Detail, path) {
		r.Errorf("got %+v for %+v", diff, question)
	}
	agent.Answer(question, 1+slices.IndexFunc(question.Options, func(o rpc.Option) bool { return o.Refuses }))
	turn := message.AwaitReply().Turn
	if text, _ := os.ReadFile(r.s.Path(path)); string(text) != diff.Before || turn != rpc.TurnInterrupted {
		r.Errorf("after a refusal the turn is %s and the file holds %q", turn, text)
	}
}

func (r *run) ask(agent *testrig.Agent, steps ...model.Step) (*testrig.Message, rpc.Question) {
	prompt := agent.Name + " " + steps[len(steps)-1].Do
	r.s.Model.On(prompt, steps...)
	message := agent.Send(prompt)
	// Gemini CLI's first drawing of a list may have room for only one option.
	return message, *agent.Await("asking", func(a rpc.Agent) bool { return a.Question != nil && len(a.Question.Options) > 1 }).Question
}

// next returns the question after the one answered, which a CLI may draw a little later.
func (r *run) next(agent *testrig.Agent, answered rpc.AnswerResult, kind rpc.QuestionKind) rpc.Question {
	r.Helper()
	return *agent.Await("asking a question of the kind "+string(kind), func(a rpc.Agent) bool {
		return a.Question != nil && a.Question.ID != answered.Answered && a.Question.Kind == kind && len(a.Question.Options) > 0
	}).Question
}

func (r *run) expectChoice(question rpc.Question) {
	r.Helper()
	if question.Kind != rpc.QuestionChoice || question.Text != longQuestion || question.Options[1].Label != longLabel {
		r.Fatalf("got %+v", question)
	}
}

// expectResult checks what the model was told in the message's turn.
func (r *run) expectResult(message *testrig.Message, parts ...string) {
	r.Helper()
	message.AwaitReply()
	results := r.s.Model.Results()
	told := strings.ReplaceAll(results[len(results)-1].Text, `\"`, `"`)
	for _, part := range parts {
		if !strings.Contains(told, part) {
			r.Errorf("the model was told %q, which lacks %q", told, part)
		}
	}
}
