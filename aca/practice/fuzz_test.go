package practice_test

import (
	"testing"

	"agentd/aca/internal/acatest"
	"agentd/aca/internal/sketch"
	"agentd/aca/practice"
	agent "agentd/internal/practice"
)

func FuzzScreen(f *testing.F) {
	framed := func(inside string) sketch.Case {
		return sketch.Case{Cols: 60, Sketch: "\n{rule}\n" + inside + "\n{rule}\n" + agent.Footer}
	}
	sketch.Fuzz(f, practice.New(), []sketch.Case{
		framed(agent.MarkCursor + " a draft{cursor}"),
		framed(agent.MarkKind + "approval\n  Run it?\n" + agent.MarkDetail + "ls\n" + agent.MarkCursor + " 1. Yes\n  2. No\n" + agent.MarkField + "why"),
		framed(agent.MarkKind + "multi 1 of 2\n  Which?\n" + agent.MarkCursor + " 1. " + agent.Ticked + "Lint\n  2. " + agent.Unticked + "Tests"),
	})
}

func FuzzTranscript(f *testing.F) {
	f.Add([]byte(`{"type":"prompt","at":"2026-01-02T03:04:05Z","text":"edit"}
{"type":"edit","path":"a","text":"line"}
{"type":"answer","text":"Yes"}
{"type":"command","text":"ls"}
{"type":"end","text":"interrupted"}
`))
	acatest.FuzzTranscripts(f, practice.New())
}
