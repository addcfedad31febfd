package codex_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestQuestions(t *testing.T) {
	t.Parallel()
	for _, size := range []struct{ cols, rows int }{{120, 40}, {40, 24}} {
		t.Run(fmt.Sprint(size.cols, " columns"), func(t *testing.T) {
			t.Parallel()
			c := start(t, size.cols, size.rows, clis.Options{Untrusted: true})
			c.step("trust", answerTrust)
			c.step("the same command twice", answerCommands)
			c.step("a command that fills the screen", answerALongCommand)
			c.step("an edit", answerAnEdit)
			c.step("async", answerAsync)
			c.agent.Press("S-Tab")
			c.agent.AwaitScreen("Plan mode")
			c.step("several questions, and a note", answerSeveral)
			c.step("a list that scrolls", answerALongList)
			c.step("a review", answerAReview)
			c.step("a plan", answerAPlan)
		})
	}
}

// asked waits for a question, which must be of that kind and have labels that start so.
func (c scene) asked(kind rpc.QuestionKind, labels ...string) rpc.Question {
	c.Helper()
	q := c.agent.AwaitQuestion()
	starts := func(o rpc.Option, label string) bool { return strings.HasPrefix(o.Label, label) }
	if q.Kind != kind || len(labels) > 0 && !slices.EqualFunc(q.Options, labels, starts) {
		c.s.Fatalf("got %+v, want %s with %q", q, kind, labels)
	}
	return q
}

func (c scene) wantFile(path, want string) {
	c.Helper()
	if got, _ := os.ReadFile(path); string(got) != want {
		c.Errorf("%s holds %q, want %q", filepath.Base(path), got, want)
	}
}

func answerTrust(c scene) {
	q := c.asked(rpc.QuestionTrust, "Trust", "")
	if !q.Cut && q.Detail != c.s.Work {
		c.Errorf("the folder is %q", q.Detail)
	}
	c.agent.Answer(q, 1)
	c.agent.AwaitReady()
	if config, _ := os.ReadFile(filepath.Join(c.s.Home, ".codex/config.toml")); !strings.Contains(string(config), "trusted") {
		c.Error("the trust was not saved")
	}
}

func answerCommands(c scene) {
	const command = "echo once >> count"
	message := c.begin("twice", model.ShellAsking(command), model.ShellAsking(command))
	first := c.asked(rpc.QuestionApproval, "Yes, proceed", "Yes, and don't ask again", "No, and tell Codex what to do differently")
	if first.Detail != command || first.Cut || !first.Options[2].Refuses {
		c.Errorf("got %+v", first)
	}
	c.agent.Answer(first, 1)
	second := c.asked(rpc.QuestionApproval)
	if out := c.s.Try("answer", c.agent.ID, "--question", first.ID, "1"); out.Code != 5 {
		c.Errorf("a stale answer gave %+v", out)
	}
	c.s.Run("answer", c.agent.ID, "--question", second.ID, "No")
	if turn := message.AwaitReply().Turn; turn != rpc.TurnInterrupted {
		c.Errorf("the turn is %s", turn)
	}
	c.wantFile(c.s.Path("count"), "once\n")
}

func answerALongCommand(c scene) {
	message := c.begin("a script", model.ShellAsking(strings.Repeat("touch from-the-script\n", 250)))
	q := c.asked(rpc.QuestionApproval)
	if !q.Cut || !strings.HasPrefix(q.Detail, "touch from-the-script\ntouch") {
		c.Errorf("got %+v", q)
	}
	c.agent.Answer(q, 3)
	if turn := message.AwaitReply().Turn; turn != rpc.TurnInterrupted || c.s.Exists("from-the-script") {
		c.Errorf("the refusal did not hold: the turn is %s", turn)
	}
}

func answerAnEdit(c scene) {
	c.s.WriteFile("../outside.txt", "one\ntwo\nthree\n")
	path := c.s.Path("../outside.txt")
	message := c.begin("edit it", model.Edit(path, "two", "2"))
	c.asked(rpc.QuestionApproval, "Yes, proceed", "Yes, and don't ask again for these files", "No")
	q := c.agent.Await("showing a diff", func(a rpc.Agent) bool { return a.Question != nil && a.Question.Diff != nil }).Question
	want := rpc.FileDiff{Path: path, Before: "one\ntwo\nthree\n", After: "one\n2\nthree\n"}
	if q.Detail != path || !slices.Equal(q.Diff, []rpc.FileDiff{want}) {
		c.Errorf("got %+v", q)
	}
	c.agent.Answer(*q, 1)
	message.AwaitReply()
	c.wantFile(path, want.After)
}

func answerAsync(c scene) {
	var gate string
	ask := func(prompt string, question map[string]any) {
		gate = prompt
		c.begin(prompt, model.Tool("request_user_input_async", map[string]any{"questions": []any{question}}), model.Stall(gate))
	}
	answered := func(answer string) {
		c.Helper()
		c.s.Release(gate) // The answer goes in with the turn's next request.
		c.s.AwaitModel(answer, func() bool {
			return slices.ContainsFunc(c.s.Model.Requests(), func(r model.Request) bool {
				return strings.Contains(r.Body, `\"answer\":\"`+answer+`\"`)
			})
		})
		c.agent.AwaitReady()
	}
	colours := map[string]any{"title": "Which colour?", "options": []string{"Red", "Green"}}
	ask("pick a colour", colours)
	c.agent.Answer(c.asked(rpc.QuestionChoice, "Red", "Green", "Other"), 2)
	answered("Green")

	const text = "a shade of blue with a name that is long enough to wrap"
	ask("pick another", colours)
	c.agent.AnswerWith(c.asked(rpc.QuestionChoice, "Red", "Green", "Other"), text, 3)
	answered(text)

	ask("name it", map[string]any{"title": "What is its name?"})
	c.agent.AnswerWith(c.asked(rpc.QuestionChoice, "Other"), "Azure")
	answered("Azure")
}

var twoQuestions = model.Ask(
	model.Question{Text: "Where should all of the notes be kept from now on?", Options: []string{"In one SQLite file beside the code", "Plain files"}},
	model.Question{Text: "Add tests?", Options: []string{"Add", "Skip"}},
)

func answerSeveral(c scene) {
	message := c.begin("two things", twoQuestions)
	first := c.asked(rpc.QuestionChoice, "In one SQLite file beside the code", "Plain files", "None of the above")
	if first.Text != twoQuestions.Questions[0].Text || first.Options[1].Description != "Go with Plain files" {
		c.Errorf("got %+v", first)
	}
	next := c.agent.Answer(first, 2).Next
	if next == nil || next.Text != "Add tests?" {
		c.s.Fatalf("the next question is %+v", next)
	}
	const note = "!only the quick ones, and not before Friday @x"
	c.agent.AnswerWith(*next, note, 2)
	message.AwaitReply()
	c.wantResult(`"q1":{"answers":["Plain files"]}`, `"q2":{"answers":["Skip","user_note: `+note+`"]}`)
}

func answerALongList(c scene) {
	question := model.Question{Text: "Which one?"}
	for i := range 11 {
		question.Options = append(question.Options, fmt.Sprint("The choice with the number ", i+1))
	}
	message := c.begin("many", model.Ask(question))
	c.agent.AnswerWith(c.asked(rpc.QuestionChoice), "far down", 11)
	message.AwaitReply()
	c.wantResult(`["The choice with the number 11","user_note: far down"]`)
}

func answerAReview(c scene) {
	message := c.begin("skip one", twoQuestions)
	c.asked(rpc.QuestionChoice)
	c.agent.Press("Right")
	c.agent.Await("at the second question", func(a rpc.Agent) bool { return a.Question != nil && a.Question.Text == "Add tests?" })
	c.agent.Answer(c.asked(rpc.QuestionChoice), 1)
	c.agent.Answer(c.asked(rpc.QuestionReview, "Proceed", "Go back"), 1)
	message.AwaitReply()
	c.wantResult(`"q1":{"answers":[]}`)
}

func answerAPlan(c scene) {
	c.begin("make a plan", model.Say("<proposed_plan>\n1. Do this.\n2. Do that.\n</proposed_plan>"))
	q := c.asked(rpc.QuestionPlan, "Yes, implement", "Yes, clear context", "No, stay")
	if q.Detail != "1. Do this.\n2. Do that." || q.Cut {
		c.Errorf("got %+v", q)
	}
	c.agent.Answer(q, 1)
	c.s.AwaitPrompt("Implement the plan")
}
