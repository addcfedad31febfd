package claude_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func TestQuestionsAt120Columns(t *testing.T) {
	testQuestions(start(t, clis.Options{Untrusted: true}, 120, 40))
}

func TestQuestionsAt40Columns(t *testing.T) {
	testQuestions(start(t, clis.Options{Untrusted: true, Inline: true, Env: titleOnly, Args: []string{"--name", "narrow"}}, 40, 24))
}

func testQuestions(w world) {
	trust := w.asked(rpc.QuestionTrust)
	equal(w.t, "the refusing option", trust.Options[0].Refuses, true)
	w.agent.Answer(trust, 2)

	w.step("the same command twice", sameCommandTwice)
	w.step("a refusal with a note", refusalWithNote)
	w.step("an edit", edit)
	w.step("a choice", choice)
	w.step("free text", freeText)
	w.step("checkboxes", checkboxes)
	w.step("several and their review", several)
	w.step("behind a draft", behindDraft)
	w.step("a plan", plan)
}

// A screen too short for the list grows, and without colours only the layout tells its parts apart.
func TestQuestionsThatScroll(t *testing.T) {
	w := start(t, clis.Options{Env: rpc.Env{"NO_COLOR": "1"}}, 40, 16)
	options := []string{"The first of four wordy options", "The second of four wordy options", "The third of four wordy options", "Last"}
	w.step("a choice", func(w world) {
		w.Model.On("one of four", model.Ask(model.Question{Text: "Which one?", Options: options}))
		w.agent.Send("one of four")
		q := w.asked(rpc.QuestionChoice)
		equal(w.t, "cut", q.Cut, false)
		w.agent.Answer(q, 4)
		w.returned(`"Which one?"="Last"`)
	})
	w.step("checkboxes", func(w world) {
		w.Model.On("two of four", model.Ask(model.Question{Text: "Which ones?", Options: options, Multi: true}))
		w.agent.Send("two of four")
		w.agent.Answer(w.asked(rpc.QuestionMulti), 1, 4)
		w.returned(`"Which ones?"="` + options[0] + `, Last"`)
	})
}

func (w world) asked(kind rpc.QuestionKind) rpc.Question {
	w.t.Helper()
	q := w.agent.AwaitQuestion()
	if q.Kind != kind {
		w.Fatalf("the question is %+v, want kind %s", q, kind)
	}
	return q
}

func (w world) holds(path, want string) {
	w.t.Helper()
	data, _ := os.ReadFile(w.Path(path))
	equal(w.t, path, string(data), want)
}

func sameCommandTwice(w world) {
	const command = "echo one line that is wider than forty columns >> count"
	w.agent.Send("[[approve " + command + "]] [[approve " + command + "]]")
	first := w.asked(rpc.QuestionApproval)
	equal(w.t, "detail", first.Detail, command)
	w.agent.Answer(first, 1)
	second := w.asked(rpc.QuestionApproval)
	if out := w.Try("answer", w.agent.ID, "--question", first.ID, "1"); out.Code != 5 || second.ID == first.ID {
		w.t.Errorf("an answer to %s while %s is open: %+v", first.ID, second.ID, out)
	}
	w.agent.Answer(second, len(second.Options))
	w.awaitTurn(rpc.TurnInterrupted)
	w.holds("count", "one line that is wider than forty columns\n")
}

func refusalWithNote(w world) {
	const note = "use another name please, because this one is taken"
	w.Model.On("a tall file", model.Write(w.Path("refused.txt"), strings.Repeat("one of very many lines, each wider than forty columns\n", 250)))
	w.agent.Send("a tall file")
	q := w.asked(rpc.QuestionApproval)
	equal(w.t, "cut", q.Cut, true)
	no := slices.IndexFunc(q.Options, func(option rpc.Option) bool { return option.Refuses && option.Note })
	w.agent.AnswerWith(q, note, no+1)
	w.returned(note)
	equal(w.t, "written", w.Exists("refused.txt"), false)
}

func edit(w world) {
	path, rest := w.Path("notes.txt"), strings.Repeat("unchanged\n", 50)
	const goodbye = "goodbye, in a line that is wrapped on a narrow screen"
	w.WriteFile(path, "hello\n"+rest)
	w.Model.On("greet", model.Read(path), model.Edit(path, "hello", goodbye))
	w.agent.Send("greet")
	q := *w.agent.Await("showing a diff", func(a rpc.Agent) bool { return a.Question != nil && len(a.Question.Diff) == 1 }).Question
	equal(w.t, "diff", q.Diff[0], rpc.FileDiff{Path: path, Before: "hello\n" + rest, After: goodbye + "\n" + rest})
	equal(w.t, "the detail starts with the file", strings.HasPrefix(q.Detail, "notes.txt\n"), true)
	w.agent.Press("Down")
	w.agent.Await("on the second option", func(a rpc.Agent) bool { return a.Question != nil && a.Question.Options[1].Selected })
	w.agent.Answer(q, 1)
	w.awaitTurn(rpc.TurnCompleted)
	w.holds(path, goodbye+"\n"+rest)
}

func choice(w world) {
	const text, long = "Which of these databases should the new service use?", "Postgres, with a replica in each region"
	w.agent.Send("[[ask " + text + "|" + long + "|SQLite]]")
	q := w.asked(rpc.QuestionChoice)
	equal(w.t, "text", q.Text, text)
	equal(w.t, "option", q.Options[0], rpc.Option{Label: long, Description: "Go with " + long, Takes: rpc.TakesChoice, Selected: true})
	w.Run("answer", w.agent.ID, "sql")
	w.returned(`"="SQLite"`)
}

func freeText(w world) {
	const text = "2 of them,\non Friday,\nor\nlater, when the others have had time to look \\"
	w.agent.Send("[[ask When?|Now|Never]]")
	q := w.asked(rpc.QuestionChoice)
	if out := w.Try("answer", w.agent.ID, "3", "--text", strings.Repeat("taller than any screen\n", 250)); !strings.Contains(out.Stderr, "too long") {
		w.t.Errorf("an answer that cannot be checked: %+v", out)
	}
	w.agent.AnswerWith(q, text, 3)
	w.returned(text)
}

func checkboxes(w world) {
	w.agent.Send("[[multi Which checks?|Lint|Unit|Race]]")
	w.agent.AnswerWith(w.asked(rpc.QuestionMulti), "Fuzz", 1, 3, 4)
	w.returned(`"="Lint, Race, Fuzz"`)
}

func several(w world) {
	w.Model.On("survey", model.Ask(
		model.Question{Text: "Language?", Options: []string{"Go", "Rust"}},
		model.Question{Text: "Targets?", Options: []string{"Linux", "macOS"}, Multi: true}))
	w.agent.Send("survey")
	q := w.asked(rpc.QuestionChoice)
	for _, kind := range []rpc.QuestionKind{rpc.QuestionMulti, rpc.QuestionReview} {
		next := w.agent.Answer(q, 2).Next
		if next == nil || next.Kind != kind {
			w.Fatalf("the next question is %+v, want kind %s", next, kind)
		}
		q = *next
	}
	w.agent.Answer(q, 1)
	w.returned(`"Language?"="Rust", "Targets?"="macOS"`)
}

func behindDraft(w world) {
	w.begin("[[stall typed]] [[approve touch behind]]")
	w.agent.Type("half a thought")
	w.agent.Await("holding a draft", func(a rpc.Agent) bool { return a.Draft })
	w.Model.Release("typed")
	q := w.asked(rpc.QuestionApproval)
	equal(w.t, "held by", q.HeldBy, rpc.HoldDraft)
	equal(w.t, "answer's exit code", w.Try("answer", w.agent.ID, "1").Code, 5)
	equal(w.t, "the draft is untouched", strings.Contains(w.agent.Peek(), "half a thought\n"), true)
	w.agent.Press("C-u")
	w.agent.Answer(*w.agent.Await("free to be answered", func(a rpc.Agent) bool { return a.Question != nil && a.Question.HeldBy == "" }).Question, 1)
	w.awaitTurn(rpc.TurnCompleted)
	equal(w.t, "approved", w.Exists("behind"), true)
}

func plan(w world) {
	w.Run("send", w.agent.ID, "--command", "--wait", "/plan")
	w.agent.AwaitScreen("plan mode on")
	exit := model.Tool("ExitPlanMode", map[string]any{})
	w.Model.On("propose", model.Stall("planned"), exit)
	w.Model.On("fewer steps", exit)
	w.begin("propose")
	// Claude Code shows the file that it has told the model to write.
	path := regexp.MustCompile(regexp.QuoteMeta(w.Home) + `/\.claude/plans/[\w-]+\.md`).FindString(w.history("propose"))
	w.WriteFile(path, "1. Add the parser\n2. Add its tests\n")
	w.Model.Release("planned")

	q := w.asked(rpc.QuestionPlan)
	equal(w.t, "detail", q.Detail, "1. Add the parser\n2. Add its tests")
	w.agent.AnswerWith(q, "fewer steps", len(q.Options))
	w.returned("fewer steps")
	w.agent.Answer(w.asked(rpc.QuestionPlan), 2)
	w.returned("approved your plan")
}

func TestQuestionsAfterAResizeAndADetach(t *testing.T) {
	w := start(t, clis.Options{}, 120, 40)
	w.agent.Send("[[write " + w.Path("wide.txt") + "|a line that fits at first and is wrapped after the resize]]")
	q := w.asked(rpc.QuestionApproval)
	detach := w.onTerminal(w.Command("attach", w.agent.ID), 40, 30)
	w.agent.AwaitScreen("for this\n")
	w.agent.Answer(q, 1)
	w.awaitTurn(rpc.TurnCompleted)
	equal(t, "written", w.Exists("wide.txt"), true)

	// Without the focus, labels take the colour of descriptions until the next key.
	const long = "Postgres, with a replica in each region"
	w.agent.Send("[[multi Which?|" + long + "|SQLite]]")
	w.agent.AwaitScreen("esc to cancel")
	focused := w.Run("peek", w.agent.ID, "--color")
	detach()
	w.Eventually("the dialog to fade", func() bool { return w.Run("peek", w.agent.ID, "--color") != focused })
	q = w.asked(rpc.QuestionMulti)
	equal(t, "label", q.Options[0].Label, long)
	w.agent.Answer(q, 1)
	w.returned(long)
}
