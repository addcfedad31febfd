package manual_test

import (
	"strings"
	"testing"

	"agentd/internal/selftest/model"
	"agentd/rpc"
)

const (
	plainReturn   = "  return request.next;"
	defaultReturn = `  return request.next ?? "/";`
	homeReturn    = `  return request.next ?? "/home";`
	loginTest     = `const { afterLogin } = require("./login.js");
require("node:test")("has a page to go to", () => require("node:assert").ok(afterLogin({})));
`
)

// scriptLogin has the model mend the login in a worktree, add a test, and heed a comment.
func scriptLogin(s *model.Server, worktree string) {
	s.On("blank page", model.Read(worktree+"/login.js"), model.Edit(worktree+"/login.js", plainReturn, defaultReturn),
		model.Say("A login with no next page had nowhere to go. It now goes to the front page."))
	s.On("add a test", model.Write(worktree+"/login.test.js", loginTest), model.Say("I added login.test.js."))
	s.On("review comment", model.Edit(worktree+"/login.js", defaultReturn, homeReturn), model.Say("It goes to /home now."))
}

func TestGuide(t *testing.T) {
	r := newReader(t, "claude", "codex", "pi")
	login, prices := r.Work+".worktrees/login", r.Work+".worktrees/prices"
	scriptLogin(r.Model, login)
	const exact, rounded = "  return price * (1 + taxRate);", "  return Math.round(price * (1 + taxRate) * 100) / 100;"
	r.Model.On("whole cents", model.Stall("lunch"), model.Edit(prices+"/price.js", exact, rounded), model.Say("Totals are rounded to cents."))
	r.Model.On("Tidy up", model.Write(prices+"/money.js", "exports.Money = class {};\n"), model.Say("I added a class for money."))
	r.Model.On("How is tax", model.Say("Tax is added in price.js, as a rate on the whole price."))

	r.follow("docs/guide.md",
		cue{at: "agentd list", before: func() {
			r.Agent("login").AwaitQuestion()
			r.AwaitPrompt("whole cents")
			r.Agent("prices").Await("working", func(a rpc.Agent) bool { return a.Activity == rpc.ActivityWorking })
			r.Agent("ask").AwaitReady()
		}},
		cue{at: "agentd attach", during: r.leaves("Tax is added", detach)},
		cue{at: "agentd top", during: r.leaves("q quit", "q")},
		cue{at: "agentd wait", before: func() { r.Model.Release("lunch") }},
		cue{at: "agentd review", after: func() { r.AwaitPrompt("Send them to /home") }},
		cue{at: "agentd diff login", prints: "-" + defaultReturn + "\n+" + homeReturn},
		cue{at: "agentd undo", after: func() {
			r.expectFile(prices+"/price.js", rounded)
			if r.Exists(prices + "/money.js") {
				t.Error("the undo left the turn's new file")
			}
		}},
		cue{at: "agentd land prices", after: func() {
			r.expectFile("login.js", homeReturn)
			r.expectFile("price.js", rounded)
			if left := shell(t, r.Sandbox, "git worktree list; git status --short"); strings.Count(left, "\n") != 1 {
				t.Errorf("the landings left:\n%s", left)
			}
		}},
		cue{at: "agentd search", prints: "blank page"},
		cue{at: "agentd resume", skip: unlessSoak("the recipes run the same"), after: func() { r.Agent("ask").AwaitScreen("Tax is added") }},
	)
}
