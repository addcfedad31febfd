package bench

import (
	"fmt"
	"testing"
	"time"

	"agentd/internal/selftest/model"
	"agentd/internal/testrig"
	"agentd/internal/testrig/clis"
)

var realCLIs = []struct{ kind, name string }{{"claude", "Claude Code"}, {"codex", "Codex"}}

// BenchmarkAnswer approves commands in the real CLIs.
func BenchmarkAnswer(b *testing.B) {
	const rounds = 10
	// A CLI ignores keys in a dialog's first moments, and agentd waits those out.
	const takesKeysAfter = 500 * time.Millisecond
	for _, cli := range realCLIs {
		b.Run(cli.kind, func(b *testing.B) {
			s := testrig.New(b)
			agent := s.StartCLI(cli.kind, clis.Options{})
			var times samples
			for n := range rounds {
				file := fmt.Sprintf("approved-%d.txt", n)
				s.Model.On(file, model.ShellAsking("touch "+file))
				sent := agent.Send("Make " + file)
				question := agent.AwaitQuestion()
				time.Sleep(takesKeysAfter)
				_, took := timed(s, "answer", agent.Name, "--question", question.ID, "1")
				times.add(took)
				if sent.AwaitReply(); !s.Exists(file) {
					s.Fatalf("the approved command did not make %s", file)
				}
			}
			report(b, row{measure: "`agentd answer`, whole process, " + cli.name, unit: "ms", values: times, limit: 300})
		})
	}
}
