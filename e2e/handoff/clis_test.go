package handoff

import (
	"slices"
	"strings"
	"testing"
	"time"

	"agentd/internal/daemon/brief"
	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/internal/testrig/repo"
	"agentd/rpc"
)

// finish approves what an agent asks until a message has come so far.
func (s scene) finish(agent *testrig.Agent, sent *testrig.Message, over func(rpc.Message) bool) {
	agent.Await("done with "+sent.ID, func(a rpc.Agent) bool {
		if a.Question != nil && len(a.Question.Options) > 0 && a.Status != rpc.AgentLimited {
			err := s.Call(rpc.MethodAgentAnswer, rpc.AnswerParams{Agent: a.ID, Question: a.Question.ID, Options: []int{1}}, nil)
			// A dialog that is slow to close counts as a new question until it has gone.
			if err != nil && rpc.AsError(err).Reason != "staleQuestion" {
				s.Fatalf("answering %s: %v", a.Question.ID, err)
			}
		}
		return over(sent.Get())
	})
}

func completed(m rpc.Message) bool { return m.Turn == rpc.TurnCompleted }

func TestATaskIsFinishedInAnotherCLI(t *testing.T) {
	for i, from := range clis.Kinds {
		// Each CLI hands over to the next, and one of them only when it is asked to.
		to, unasked := clis.Kinds[(i+1)%len(clis.Kinds)], i != 1
		t.Run(from+" to "+to, func(t *testing.T) {
			testrig.LeaveSlowToSoak(t, from)
			testrig.LeaveSlowToSoak(t, to)
			s := scene{repo.New(t), t}
			s.Model.On("greeting", model.Write(s.Path("hello.txt"), "hello\n"), model.Say("The first half is written."))
			s.Model.On("farewell", model.UsedUp(time.Hour))
			s.Model.On("You are taking over", model.Write(s.Path("bye.txt"), "bye\n"), model.Say("The second half is written."))
			s.Setup(to, clis.Options{})
			if unasked {
				s.configure("on_limit = '"+to+"'", "")
			}
			// The request is longer than a brief may be, but short of the 20 kB that Copilot would put into a file.
			first := "write a greeting\n" + strings.Repeat("and mind that it is a kind one, 親切に\n", 450) + "that is all"
			params := s.Setup(from, clis.Options{Subscribed: true})
			params.Name = "api"
			old := s.Start(params)
			s.finish(old, old.Send(first), completed)
			old.Send("now a farewell")
			old.Send("queued one")
			last := old.Send("queued two")
			if !unasked {
				old.Await("limited", func(a rpc.Agent) bool { return a.Status == rpc.AgentLimited })
				s.handOff("api", "--to", to)
			}
			next := s.Agent(old.Await("handed over", func(a rpc.Agent) bool { return a.HandedTo != "" }).HandedTo)
			s.finish(next, last, completed)

			var got []string
			for _, prompt := range s.Model.Prompts() {
				text := prompt.Text
				if strings.Contains(text, "You are taking over") {
					wantIn(t, text, "write a greeting", "that is all", "The first half is written.", "hello.txt (added", "not completed\n<request>\nnow a farewell", "ended\n- Failed: ", "agentd log api")
					if len(text) > brief.MaxBytes {
						t.Errorf("the brief has %d bytes", len(text))
					}
					text = "BRIEF"
				}
				line, _, _ := strings.Cut(text, "\n")
				got = append(got, prompt.CLI+": "+line)
			}
			want := []string{from + ": write a greeting", from + ": now a farewell", to + ": BRIEF", to + ": queued one", to + ": queued two"}
			if !slices.Equal(got, want) {
				s.Fatalf("the model got %q, want %q", got, want)
			}
			s.wantDiff("bye.txt hello.txt", next.Name)
		})
	}
}
