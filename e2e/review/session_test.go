package review_test

import (
	"os"
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
	"agentd/rpc"
)

func leaveToSoak(t *testing.T) {
	if os.Getenv("AGENTD_TEST_SOAK") == "" {
		t.Skip("left to make soak")
	}
}

// approveUntilReady says yes to whatever the CLI asks in its turn.
func (p project) approveUntilReady(agent *testrig.Agent, turn int) {
	p.t.Helper()
	answered := map[string]bool{}
	agent.Await("done with its turn", func(a rpc.Agent) bool {
		if q := a.Question; q != nil && len(q.Options) > 0 && !answered[q.ID] {
			answered[q.ID] = true
			agent.Answer(*q, 1)
		}
		return a.TurnNumber == turn && a.Ready
	})
	agent.AwaitReady()
}

// TestFromDoneToMerged is a whole review, of edits by a CLI's own tools and by its shell.
func TestFromDoneToMerged(t *testing.T) {
	for _, kind := range clis.Kinds {
		t.Run(kind, func(t *testing.T) {
			if kind != "claude" {
				leaveToSoak(t)
			}
			p := newProject(t)
			// The CLI is set up to trust the folder that the sandbox calls Work, so that becomes the worktree.
			main := p.Work + "-main"
			p.sh("git branch -M main; cd ..; mv demo demo-main; git -C demo-main worktree add -q -b api ../demo")
			params := p.Setup(kind, clis.Options{})
			params.Name = "api"
			api, numbers := p.Start(params), p.Path("numbers")
			api.AwaitReady()

			p.Model.On("spell them", model.Read(numbers), model.Edit(numbers, "15", "fifteen"), model.Shell("sed -i s/^5$/five/ numbers; echo 21 > more"))
			api.Send("spell them")
			p.approveUntilReady(api, 1)
			p.wantText(p.Run("list"), "done", "+3 -2 in 2 files")
			p.wantText(p.Run("diff", "api"), "\n+five\n", "\n+fifteen\n", "+++ b/more")

			p.Model.On("in capitals", model.Shell("sed -i s/^five$/FIVE/ numbers"), model.Write(p.Path("notes"), "done\n"))
			p.Run("comment", "api", "numbers:4-5", "in capitals")
			p.Run("review", "api", "--send")
			p.approveUntilReady(api, 2)
			p.wantText(p.AwaitPrompt("in capitals").Text, "numbers:4-5", "five")
			p.wantFiles(p.diff("api"), "added notes +1 -0", "modified numbers +1 -1")
			for _, turn := range p.turns("api") {
				p.want("the turn's doubts", []any{turn.Approximate, turn.Shared, turn.NoCheckpoint}, []any{false, false, ""})
			}

			p.sh("sed -i s/^20$/mine/ numbers")
			p.Run("undo", "api")
			p.wantFiles(p.diff("api"))
			if listed := p.Run("list"); strings.Contains(listed, " file") {
				t.Fatalf("an undone turn is still to review:\n%s", listed)
			}

			p.Work = main
			p.Run("land", "api", "--check", "grep -q five numbers")
			p.want("what has landed", p.sh("git status --porcelain; git ls-files; grep '[a-zA-Z]' numbers"), ".gitignore\nmore\nnumbers\nfive\nfifteen\nmine")
		})
	}
}
