package selftest

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"agentd/internal/selftest/model"
	"agentd/internal/system/cliversion"
	"agentd/rpc"
)

func (s *session) write(path, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		s.fail("%v", err)
	}
}

func edit(s *session) string {
	want := rpc.FileDiff{Path: filepath.Join(s.Work, "notes.txt"), Before: "one\ntwo\nthree\n", After: "one\n2\nthree\n"}
	if s.setup.EditsFreely {
		want.Path = filepath.Join(s.Home, "notes.txt")
	}
	s.write(want.Path, want.Before)
	message := s.begin("change a file", model.Read(want.Path), model.Edit(want.Path, "two", "2"))
	late := len(s.awaitQuestion(message, rpc.QuestionApproval, "").Diff) == 0 && s.olderThan(s.setup.DiffsSince)
	q := *s.await("the question's diff", func(a rpc.Agent) bool {
		return a.Question != nil && (len(a.Question.Diff) > 0 || late && strings.Contains(a.Question.Detail, "- two"))
	}).Question
	if late = len(q.Diff) == 0; !late && !slices.Equal(q.Diff, []rpc.FileDiff{want}) {
		s.fail("the diff is %+v, not %+v", q.Diff, want)
	}
	s.answer(q, "", s.yes(q))
	s.checkReply(message)
	if got, _ := os.ReadFile(want.Path); string(got) != want.After {
		s.fail("after a yes the file holds %q", got)
	}
	if late {
		s.notOffered("the edit was shown and made, but has no diff, since the CLI writes a call down only after it has run")
	}
	return "the edit that was made is the one that was shown"
}

// olderThan asks the CLI for its version. It is false if either version is unknown.
func (s *session) olderThan(version string) bool {
	if version == "" {
		return false
	}
	its, _ := s.program.version(s.ctx, s.cli)
	return its != "" && cliversion.Compare(its, version) < 0
}

// enterPlanMode goes round the CLI's modes until the screen shows the one that plans.
func (s *session) enterPlanMode() {
	sign := regexp.MustCompile(s.setup.PlanSign)
	for presses := 0; !sign.MatchString(s.screen()); presses++ {
		if presses == 5 {
			s.notOffered("the CLI has no plan mode")
		}
		rested, looked := time.Duration(0), time.Now()
		s.press("", s.setup.PlanKey)
		// Other modes have no sign, and a version without modes ignores the key.
		s.await("the next mode", func(rpc.Agent) bool {
			if !busy(s.daemon) {
				rested += min(time.Since(looked), glance)
			}
			looked = time.Now()
			return sign.MatchString(s.screen()) || rested > time.Second
		})
	}
	s.awaitReady()
}

// ask begins a turn in which the model puts the questions.
func (s *session) ask(text string, steps ...model.Step) rpc.Message {
	if s.setup.AsksInPlanMode {
		s.enterPlanMode()
	}
	return s.begin(text, steps...)
}

func database() model.Question {
	return model.Question{Text: "Which database?", Options: []string{"Postgres", "SQLite"}}
}

func choice(s *session) string {
	first := s.ask("offer a choice", model.Ask(database()), model.Stall("chosen"))
	s.await("the model's question", func(rpc.Agent) bool { return s.prompt(first.Text).Calls > 0 || s.prompt(first.Text).NotOffered != "" })
	if s.prompt(first.Text).NotOffered != "" {
		s.awaitQuestion(first, rpc.QuestionChoice, "")
	}
	second, lift := s.sendGuarded("behind the choice", rpc.HoldQuestion)
	q := s.awaitQuestion(first, rpc.QuestionChoice, "")
	if q.Text != database().Text {
		s.fail("the question reads %q, not %q", q.Text, database().Text)
	}
	s.awaitHeld(second, rpc.HoldQuestion)
	s.answer(q, "", s.labelled(q, "SQLite"))
	lift()
	s.model.Release("chosen")
	s.checkResult(first, []string{"SQLite"}, "Postgres")
	s.checkReply(second)
	return "a message waited behind the question, and the model got the pick"
}

// confirm answers the review, if the CLI has one before the model is told.
func (s *session) confirm(message rpc.Message, answered rpc.Question, results int) (reviewed bool) {
	agent := s.await("a review or the answer's arrival", func(a rpc.Agent) bool {
		return len(s.model.Results()) > results || a.Question != nil && a.Question.Kind == rpc.QuestionReview
	})
	if agent.Question == nil || agent.Question.Kind != rpc.QuestionReview {
		return false
	}
	s.answer(s.awaitQuestion(message, rpc.QuestionReview, answered.ID), "", 1)
	return true
}

func multi(s *session) string {
	message := s.ask("offer checkboxes", model.Ask(model.Question{Text: "Which checks?", Options: []string{"Lint", "Race", "Fuzz"}, Multi: true}))
	q := s.awaitQuestion(message, rpc.QuestionMulti, "")
	results := len(s.model.Results())
	s.answer(q, "", s.labelled(q, "Lint"), s.labelled(q, "Fuzz"))
	s.confirm(message, q, results)
	s.checkResult(message, []string{"Lint", "Fuzz"}, "Race")
	return "the model got both ticks"
}

func freeText(s *session) string { return s.answerInWords("ask for words", "a store of my own") }

func (s *session) answerInWords(prompt, words string) string {
	question, kind := database(), rpc.QuestionChoice
	if s.setup.AsksBareText {
		question.Options, kind = nil, rpc.QuestionOther
	}
	message := s.ask(prompt, model.Ask(question))
	q := s.awaitQuestion(message, kind, "")
	s.answer(q, words, s.option(q, "takes text", func(o rpc.Option) bool {
		return o.Takes == rpc.TakesText || o.Note && !slices.Contains(question.Options, o.Label)
	}))
	s.checkResult(message, []string{words}, database().Options...)
	return "the model got the words"
}

func review(s *session) string {
	message := s.ask("ask two things", model.Ask(database(), model.Question{Text: "Which licence?", Options: []string{"Apache", "Mozilla"}}))
	q := s.awaitQuestion(message, rpc.QuestionChoice, "")
	results, picks := len(s.model.Results()), []string{"Mozilla"}
	if s.setup.SkipKey != "" {
		s.press("", s.setup.SkipKey)
	} else {
		s.answer(q, "", s.labelled(q, "SQLite"))
		picks = append(picks, "SQLite")
	}
	s.await("the second question", func(a rpc.Agent) bool { return a.Question != nil && a.Question.Text == "Which licence?" })
	q = s.awaitQuestion(message, rpc.QuestionChoice, q.ID)
	s.answer(q, "", s.labelled(q, "Mozilla"))
	reviewed := s.confirm(message, q, results)
	s.checkResult(message, picks, "Postgres", "Apache")
	if !reviewed {
		s.notOffered("the answers went to the model with no review")
	}
	return "the model got the answers after their review"
}

func plan(s *session) string {
	const text, prompt = "1. Add the parser\n2. Add its tests\n", "make a plan"
	s.enterPlanMode()
	// The CLI tells the model where a plan's file belongs, and shows that file.
	s.checkReply(s.send("look around first"))
	path := regexp.MustCompile(regexp.QuoteMeta(s.Home) + `/[\w./-]*/plans(/[\w-]+\.md)?`).FindString(s.lastRequest())
	if path != "" {
		if filepath.Ext(path) != ".md" {
			path = filepath.Join(path, "plan.md")
		}
		s.write(path, text)
	}
	message := s.begin(prompt, model.Plan(path, text))
	s.awaitQuestion(message, rpc.QuestionPlan, "")
	q := *s.await("the question to show the plan", func(a rpc.Agent) bool {
		return a.Question != nil && strings.Contains(a.Question.Detail, "Add its tests")
	}).Question
	results := len(s.model.Results())
	s.answer(q, "", s.yes(q))
	s.await("the model to hear of the yes", func(rpc.Agent) bool {
		if prompts := s.model.Texts(); len(prompts) > len(s.sent) {
			// A CLI whose turn ended with the plan writes the next prompt itself.
			s.sent = append(s.sent, strings.TrimSpace(prompts[len(s.sent)]))
			return true
		}
		return slices.ContainsFunc(s.model.Results()[results:], func(r model.Result) bool { return strings.Contains(r.Text, "approved") })
	})
	return "the plan was shown, and the model heard of the yes"
}

func trust(s *session) string {
	const text = "sent before the dialog"
	message := s.send(text)
	shown := false
	lift := s.guard("a message went in past the trust dialog", func() bool { return shown && s.prompt(text) != nil })
	dialog := regexp.MustCompile(`(?i)\btrust\b.*\?`)
	s.await("the trust dialog", func(a rpc.Agent) bool {
		shown = shown || dialog.MatchString(s.screen())
		return a.Question != nil || s.prompt(text) != nil
	})
	if s.prompt(text) != nil {
		s.checkReply(message)
		s.notOffered("the CLI did not ask about a new folder")
	}
	q := s.awaitQuestion(message, rpc.QuestionTrust, "")
	s.awaitHeld(message, rpc.HoldQuestion)
	s.option(q, "refuses", func(o rpc.Option) bool { return o.Refuses })
	lift()
	s.answer(q, "", s.yes(q))
	s.checkReply(message)
	return "a message waited until the folder was trusted"
}
