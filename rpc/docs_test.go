package rpc_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"agentd/rpc"
)

func TestEveryMethodIsInTheManual(t *testing.T) {
	page, err := os.ReadFile("../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, method := range slices.Concat(rpc.Requests(), rpc.Notifications()) {
		if !strings.Contains(string(page), "`"+method.Name+"`") {
			t.Errorf("docs/protocol.md lacks %s", method.Name)
		}
	}
}
