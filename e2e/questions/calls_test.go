package questions

import (
	"slices"
	"strings"

	"agentd/aca"
	"agentd/internal/selftest/model"
	"agentd/rpc"
)

// severalCalls has a command and edits of the same and of a like-named file pending together.
// Each edit's diff must be its own.
func severalCalls(c scene) {
	top, nested := c.Path("main.go"), c.Path("sub/main.go")
	if c.kind == "codex" {
		top, nested = c.Path("../main.go"), c.Path("../sub/main.go")
	}
	const before = "one\ntwo\nthree\n"
	c.WriteFile(top, before)
	c.WriteFile(nested, before)
	calls := []model.Step{model.ShellAsking("touch " + top), model.Edit(top, "one", "1"), model.Edit(nested, "one", "1"), model.Edit(top, "three", "3")}
	steps := []model.Step{model.Together(calls...)}
	switch c.kind {
	case "pi":
		// Only a command asks there.
		calls = calls[:1]
	case "claude", "qwen":
		// They edit only what they have read.
		steps = append([]model.Step{model.Together(model.Read(top), model.Read(nested))}, steps...)
	}
	message := c.begin(steps...)
	last := ""
	for answered := 0; answered < len(calls); {
		q := c.await("asking about the next call", func(q *rpc.Question) bool { return q.ID != last && len(q.Options) > 0 })
		last = q.ID
		if strings.Contains(q.Detail, "touch") {
			if q.Diff != nil {
				c.Fatalf("a command has the diff %+v", q.Diff)
			}
		} else if c.kind != "codex" || q.Detail == nested {
			// Codex lists no lines, so two edits of one file may not be told apart.
			q = c.await("showing a diff", func(q *rpc.Question) bool { return q.Diff != nil })
		}
		// Gemini CLI counts its calls anew when one has run, which gives the open question another id.
		if c.Try("answer", c.agent.ID, "--question", q.ID, "1").Code != 0 {
			continue
		}
		answered++
		for _, diff := range q.Diff {
			// Some CLIs run nothing until all is answered, so the dialog's own rows are the check.
			changed := slices.DeleteFunc(strings.Fields(diff.After), func(word string) bool { return strings.Contains(diff.Before, word) })
			// Copilot gives a file's folder a row of its own.
			showsNested := strings.Contains(q.Detail, "sub/") || strings.Contains(q.Detail, "/sub\n")
			if len(changed) != 1 || (diff.Path == nested) != showsNested ||
				c.kind != "codex" && !strings.Contains(aca.Squeeze(q.Detail), "+"+changed[0]) {
				c.Fatalf("%q has the diff %+v", q.Detail, diff)
			}
		}
	}
	message.AwaitReply()
}
