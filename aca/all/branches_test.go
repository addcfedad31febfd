package all

import (
	"testing"

	"agentd/aca"
	"agentd/aca/claude"
	"agentd/aca/codex"
	"agentd/aca/gemini"
	"agentd/aca/internal/sketch"
	"agentd/aca/pi"
)

func TestReadersFollowTheLiveBranch(t *testing.T) {
	claudeTurns := []string{
		`{"type":"user","uuid":"a","timestamp":"2026-01-01T00:00:01Z","message":{"content":"one"}}`,
		`{"type":"assistant","uuid":"b","parentUuid":"a","message":{"content":"1","stop_reason":"end_turn"}}`,
		`{"type":"user","uuid":"c","parentUuid":"b","timestamp":"2026-01-01T00:00:02Z","message":{"content":"two"}}`,
		`{"type":"assistant","uuid":"d","parentUuid":"c","message":{"content":"2","stop_reason":"end_turn"}}`,
	}
	piTurns := []string{
		`{"type":"message","id":"a","message":{"role":"user","content":"one"}}`,
		`{"type":"message","id":"b","parentId":"a","message":{"role":"assistant","content":"1","stopReason":"stop"}}`,
		`{"type":"message","id":"c","parentId":"b","message":{"role":"user","content":"two"}}`,
		`{"type":"message","id":"d","parentId":"c","message":{"role":"assistant","content":"2","stopReason":"stop"}}`,
	}
	geminiTurns := []string{
		`{"type":"user","id":"a","content":"one"}`, `{"type":"gemini","id":"b","content":"1"}`,
		`{"type":"user","id":"c","content":"two"}`, `{"type":"gemini","id":"d","content":"2"}`,
	}
	codexTurns := []string{
		`{"type":"event_msg","payload":{"type":"task_complete","turn_id":"a","last_agent_message":"1"}}`,
		`{"type":"event_msg","payload":{"type":"task_complete","turn_id":"b","last_agent_message":"2"}}`,
	}
	const piBack = `{"type":"branch_summary","id":"e","parentId":"b"}`
	geminiFailure := []string{`{"type":"user","id":"e","content":"three"}`, `{"$rewindTo":"e"}`, `{"type":"error","content":"quota"}`}
	for name, c := range map[string]struct {
		cli            *aca.CLI
		turns, then    []string
		reply, failure string
	}{
		"claude, a command":                {claude.New(), claudeTurns, []string{`{"type":"system","subtype":"local_command","parentUuid":"d"}`}, "2", ""},
		"claude, a command after a rewind": {claude.New(), claudeTurns, []string{`{"type":"system","subtype":"local_command","parentUuid":"b"}`}, "1", ""},
		"pi, a summary":                    {pi.New(), piTurns, []string{piBack}, "1", ""},
		"pi, back to the other branch":     {pi.New(), piTurns, []string{piBack, `{"type":"branch_summary","id":"f","parentId":"d"}`}, "2", ""},
		"pi, to the root":                  {pi.New(), piTurns, []string{`{"type":"branch_summary","id":"e","parentId":null}`}, "", ""},
		"pi, a limit": {pi.New(), piTurns, []string{
			`{"type":"message","id":"e","parentId":"d","message":{"role":"user","content":"three"}}`,
			`{"type":"message","id":"f","parentId":"e","message":{"role":"assistant","stopReason":"error","errorMessage":"429 slow down"}}`,
		}, "", "429 slow down"},
		"gemini, to the start":         {gemini.New(), geminiTurns, []string{`{"$rewindTo":"a"}`}, "", ""},
		"gemini, a failure's clean-up": {gemini.New(), geminiTurns, geminiFailure, "", "quota"},
		"gemini, back over a failure": {gemini.New(), geminiTurns, append(geminiFailure[:3:3],
			`{"type":"user","id":"f","content":"four"}`, `{"type":"gemini","id":"g","content":"4"}`, `{"$rewindTo":"f"}`), "2", ""},
		"codex, a rollback": {codex.New(), codexTurns, []string{`{"type":"event_msg","payload":{"type":"thread_rolled_back","num_turns":1}}`}, "1", ""},
	} {
		session := sketch.Fold(t, c.cli.Transcripts.NewReader("x.jsonl"), append(c.turns[:len(c.turns):len(c.turns)], c.then...)...)
		if got := session.Current(); got.Reply != c.reply || got.Failure != c.failure {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestCutNeedsOneTurnThatFits(t *testing.T) {
	branch := []aca.Turn{{Prompts: []string{"go on"}}, {Prompts: []string{"fix the test"}}, {Prompts: []string{"go on"}}}
	for box, want := range map[string]int{"fix the\n  test": 1, "go on": 0, "[Pasted text #1]": 0} {
		if left := (aca.Cut{Prompt: aca.Fingerprint(box)}).Leaves(branch); len(left) != want {
			t.Errorf("%q leaves %d turns, want %d", box, len(left), want)
		}
	}
}
