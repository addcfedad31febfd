package undo

import (
	"os"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

// From a real CLI's edits, by its edit tool and by its shell, through a review to an undo.
func TestReviewAndUndoOnTheRealCLIs(t *testing.T) {
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			if kind != "claude" && os.Getenv("AGENTD_TEST_SOAK") == "" {
				t.Skip("left to make soak")
			}
			t.Parallel()
			p := &project{Sandbox: testrig.New(t), t: t}
			p.commitNumbers()
			p.Model.On("do the work", model.Read(p.Path("f")), model.Edit(p.Path("f"), "17", "tool"))
			p.Model.On("round half to even", model.ShellAsking("sed s/tool/shell/ f > g; cat g > f"))
			params := p.Setup(kind, clis.Options{})
			params.Name = "api"
			agent := p.Start(params)
			agent.AwaitReady()
			finish := func(turn int) {
				for agent.Await("a question or the turn's end", func(a rpc.Agent) bool {
					return a.Question != nil && len(a.Question.Options) > 0 || a.TurnNumber == turn && a.Turn.Ended() && a.Ready
				}).Question != nil {
					agent.Answer(agent.AwaitQuestion(), 1)
				}
			}

			agent.Send("do the work")
			finish(1)
			p.wantToReview("f")
			p.Run("comment", "api", "f:16-17", "round half to even")
			p.Run("review", "api", "--send")
			finish(2)
			if prompt := p.AwaitPrompt("round half to even"); !strings.Contains(prompt.Text, "f:16-17\n```\n16\ntool\n```\nround") {
				t.Errorf("the model got %q", prompt.Text)
			}
			p.want(0, "diff api", "-tool\n+shell")
			p.sh("sub f s/^2$/person/")
			p.want(0, "undo api --tell", "turn 2 in 2 files")
			p.wantWords("f", "person tool")
			p.AwaitPrompt("- g is gone")
			finish(3)
			p.want(0, "undo api", "turn 1")
			p.wantWords("f", "person")
		})
	}
}
