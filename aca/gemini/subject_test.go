package gemini

import (
	"testing"

	"agentd/aca/internal/acatest"
)

func TestAnApprovalHasOnlyItsOwnCallsDiff(t *testing.T) {
	acatest.CheckTies(t, subject, []acatest.Tie{
		{Text: "Allow execution of [Shell]?", Detail: "main.go",
			Calls: "main.go:one:1"},
		{Text: `Allow execution of MCP tool "main.go" from server "files"?`, Detail: "main.go",
			Calls: "main.go:one:1"},
		{Text: "Apply this change?", Detail: "main.go\n1 - one\n1 + 12\n2   two",
			Calls: "main.go:one:1 main.go:one:12 main.go:two:2 sub/main.go:one:1", Want: "main.go 12 two"},
	})
}
