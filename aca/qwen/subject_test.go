package qwen

import (
	"testing"

	"agentd/aca"
	"agentd/aca/internal/acatest"
	"agentd/aca/internal/sketch"
	"agentd/internal/conversation"
)

func TestAnApprovalHasOnlyItsOwnCallsDiff(t *testing.T) {
	acatest.CheckTies(t, subject, []acatest.Tie{
		{Text: "Allow execution of: 'cat'?", Detail: "main.go", Calls: "main.go:one:1"},
		{Text: "是否应用此更改？", Detail: "main.go\n1 - one\n1 + 12\n2   two", Calls: "main.go:one:1 main.go:one:12 sub/main.go:one:12", Want: "main.go 12 two"},
	})
}

// Qwen Code drops the end of a long command's rows, so "rm -rf build /" can read as "rm -rf build".
func TestACommandThatIsClippedWithoutASignIsCutUntilItsCallIsKnown(t *testing.T) {
	q := read(sketch.Draw(40, "{paste}  ? Shell ←\n\n     make clean all && rm -rf build\n     && make\n\n"+
		"   Allow execution of: 'rm'?\n\n   › 1. Yes, allow once\n     2. No"+waiting)).Question
	if !q.Cut || q.Detail != "make clean all && rm -rf build…\n&& make" {
		t.Fatalf("the question is %+v", q)
	}
	const whole = "make clean all && rm -rf build / && make"
	session := aca.Session{Calls: []aca.Call{
		toolCall("1", "run_shell_command", []byte(`{"command":"make clean all && rm -rf build && ls"}`)),
		toolCall("2", "run_shell_command", []byte(`{"command":"`+whole+`"}`)),
	}}
	if got := conversation.Tie(&session, q).Command; got != whole {
		t.Errorf("it is tied to %q", got)
	}
}
