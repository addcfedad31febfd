package codex

import (
	"testing"

	"agentd/aca/internal/acatest"
)

func TestAnApprovalHasOnlyItsOwnCallsDiff(t *testing.T) {
	acatest.CheckTies(t, subject, []acatest.Tie{
		{Text: "Would you like to run the following command?\nWould you like to make the following edits?", Detail: "cat main.go",
			Calls: "main.go:one:1"},
		{Text: "Would you like to make the following edits?", Detail: "CWD/main.go",
			Calls: "sub/main.go:one:1 main.go:one:1 running", Want: "main.go 1 two"},
		{Text: "Would you like to make the following edits?", Detail: "CWD/main.go",
			Calls: "main.go:one:1 main.go:one:12 main.go:two:2 sub/main.go:one:1"},
		{Text: "Would you like to make the following edits?", Detail: "CWD/main.go",
			Calls: "main.go:one:1 writing"},
		{Text: "Would you like to make the following edits?", Detail: "CWD/main.go\nCWD/sub/main.go",
			Calls: "main.go:one:1"},
	})
}
