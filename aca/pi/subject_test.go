package pi

import (
	"testing"

	"agentd/aca/internal/acatest"
)

func TestAnApprovalHasOnlyItsOwnCallsDiff(t *testing.T) {
	acatest.CheckTies(t, subject, []acatest.Tie{
		{Text: "Run this command?", Detail: "cat main.go",
			Calls: "main.go:one:1"},
		{Text: "Allow edit main.go?", Detail: "",
			Calls: "main.go:one:1 running"},
		{Text: "Allow this edit?", Detail: "main.go",
			Calls: "main.go:one:1", Want: "main.go 1 two"},
	})
}
