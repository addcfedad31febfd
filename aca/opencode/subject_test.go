package opencode

import (
	"testing"

	"agentd/aca/internal/acatest"
)

func TestAnApprovalHasOnlyItsOwnCallsDiff(t *testing.T) {
	acatest.CheckTies(t, subject, []acatest.Tie{
		{Text: "Permission required: Read main.go", Detail: "main.go",
			Calls: "main.go:one:1"},
		{Text: "Permission required: Edit main.go", Detail: "main.go\n1   one       1   one\n2 - two       2 + 2",
			Calls: "main.go:one:1 main.go:one:12 main.go:two:2 sub/main.go:one:1", Want: "main.go one 2"},
	})
}
