package claude

import (
	"testing"

	"agentd/aca/internal/acatest"
)

func TestAnApprovalHasOnlyItsOwnCallsDiff(t *testing.T) {
	acatest.CheckTies(t, subject, []acatest.Tie{
		{Text: "Do you want to proceed?", Detail: "rm main.go",
			Calls: "main.go:one:1 running"},
		{Text: "Do you want to proceed?", Detail: "Read(main.go)",
			Calls: "main.go:one:1"},
		{Text: "Do you want to make this edit to main.go?", Detail: "main.go\n1 -one\n1 +1\n2  two",
			Calls: "main.go:one:1 main.go:one:12 main.go:two:2 sub/main.go:one:1", Want: "main.go 1 two"},
		{Text: "Do you want to make this edit to main.go?", Detail: "main.go\n1  one\n2 -two\n2 +2",
			Calls: "main.go:one:1 main.go:one:12 main.go:two:2 sub/main.go:one:1", Want: "main.go one 2"},
		{Text: "Do you want to make this edit to main.go?", Detail: "sub/main.go\n1 -one\n1 +1",
			Calls: "main.go:one:1 main.go:one:12 main.go:two:2 sub/main.go:one:1", Want: "sub/main.go 1 two"},
		{Text: "Do you want to make this edit to main.go?", Detail: "main.go\n1 -one\n1 +1",
			Calls: "sub/main.go:one:1 main.go:two:2"},
		{Text: "Do you want to make this edit to main.go?", Detail: "1 +1",
			Calls: "main.go:one:1 sub/main.go:one:1"},
	})
}
