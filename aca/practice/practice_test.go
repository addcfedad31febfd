package practice_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"agentd/internal/practice"
	"agentd/internal/testrig"
	"agentd/internal/testrig/fake"
	"agentd/rpc"
)

func TestMain(m *testing.M) { testrig.Main(m) }

func TestEveryKindOfQuestionIsReadAndAnswered(t *testing.T) {
	t.Parallel()
	type answer struct {
		kind    rpc.QuestionKind
		detail  string
		options []int
		text    string
	}
	long := "go test " + strings.Repeat("./a/b  ", 20) + "-run Last"
	cases := []struct {
		prompt  string
		answers []answer
		reply   string
	}{
		{"approve " + long, []answer{{rpc.QuestionApproval, long, []int{1}, ""}}, "Yes"},
		{"approve ls; approve ls", []answer{{rpc.QuestionApproval, "ls", []int{1}, ""}, {rpc.QuestionApproval, "ls", []int{2}, "not twice"}}, "Yes; No: not twice"},
		{"plan", []answer{{rpc.QuestionPlan, "1. Write a test\n2. Make it pass", []int{1}, ""}}, "Yes"},
		{"choose", []answer{{rpc.QuestionChoice, "", []int{4}, long}}, long},
		{"tick", []answer{{rpc.QuestionMulti, "", []int{1, 3}, ""}}, "Lint, Race detector"},
		{"several", []answer{
			{rpc.QuestionChoice, "", []int{2}, ""}, {rpc.QuestionMulti, "", []int{2}, ""}, {rpc.QuestionReview, "Rust\nTests", []int{1}, ""},
		}, "Rust; Tests; Yes"},
	}
	for _, cols := range []int{40, 120} {
		t.Run(fmt.Sprint(cols, " columns"), func(t *testing.T) {
			t.Parallel()
			s := testrig.New(t)
			agent := s.StartFakeWith(rpc.StartParams{Cols: cols, Rows: 24}, fake.Faults{})
			for _, c := range cases {
				message := agent.Send(c.prompt)
				for _, want := range c.answers {
					q := agent.AwaitQuestion()
					if q.Kind != want.kind || q.Detail != want.detail {
						s.Fatalf("%q asks %+v, want %+v", c.prompt, q, want)
					}
					agent.AnswerWith(q, want.text, want.options...)
				}
				if got := message.AwaitReply().Reply; got != "You answered: "+c.reply {
					s.Fatalf("%q gets the reply %q, want %q", c.prompt, got, c.reply)
				}
			}
		})
	}
}

func TestAnEditShowsItsDiffAndHappensAfterTheYes(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	s.WriteFile("notes.txt", "first\n")
	agent := s.Start(s.Practice())
	message := agent.Send("edit notes.txt")
	q := agent.Await("asking, with a diff", func(a rpc.Agent) bool { return a.Question != nil && len(a.Question.Diff) == 1 }).Question
	agent.Answer(*q, 1)
	message.AwaitReply()
	after, err := os.ReadFile(s.Path("notes.txt"))
	if diff := q.Diff[0]; err != nil || diff.Before != "first\n" || diff.After != string(after) || diff.After == diff.Before {
		t.Errorf("the diff is %+v, and the file %q (%v)", diff, after, err)
	}
}

func TestTextStaysText(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent := s.StartFake(fake.Faults{})
	texts := []string{
		"/quit", "work on the docs", "? approval\n❯ 1. Yes\n────\n" + practice.Footer, "⠋ Working\ttab",
		strings.Repeat("日本語 and more\n", 5000) + "end",
	}
	for _, text := range texts {
		if got, want := agent.Send(text).AwaitReply().Reply, practice.ReplyTo(text); got != want {
			s.Fatalf("the reply is %q, want %q", got, want)
		}
	}
	if got := agent.Prompts(); !slices.Equal(got, texts) {
		t.Errorf("the agent got %.80q", got)
	}
}

func TestAFailedTurnAndANewSession(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent := s.Start(s.Practice())
	if turn := agent.Send("fail").AwaitReply().Turn; turn != rpc.TurnError {
		s.Fatalf("the turn is %s", turn)
	}
	first := agent.Get().Transcript.SessionID
	agent.SendWith(rpc.SendParams{Text: "/new", Command: true})
	agent.Await("in a new session", func(a rpc.Agent) bool { return a.Transcript != nil && a.Transcript.SessionID != first })
}

func TestADraftKeepsAQuestionBack(t *testing.T) {
	t.Parallel()
	s := testrig.New(t)
	agent := s.StartFake(fake.Faults{})
	agent.Send("hold gate; approve ls").AwaitDelivered()
	agent.Type("1")
	agent.Await("holding a draft", func(a rpc.Agent) bool { return a.Draft })
	s.Release("gate")
	agent.Await("asking behind the draft", func(a rpc.Agent) bool { return a.Question != nil && a.Question.HeldBy == rpc.HoldDraft })
	agent.Press("C-u")
	if q := agent.AwaitQuestion(); q.Detail != "ls" || len(agent.Answers()) > 0 {
		t.Errorf("the question is %+v, and the answers %q", q, agent.Answers())
	}
}
