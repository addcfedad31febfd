package rpc_test

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestEveryMethodIsInTheManual(t *testing.T) {
	source, err := os.ReadFile("methods.go")
	if err != nil {
		t.Fatal(err)
	}
	page, err := os.ReadFile("../docs/protocol.md")
	if err != nil {
		t.Fatal(err)
	}
	methods := regexp.MustCompile(`Method\w+ += "([^"]+)"`).FindAllSubmatch(source, -1)
	if len(methods) == 0 {
		t.Fatal("methods.go declares no methods")
	}
	for _, method := range methods {
		if !strings.Contains(string(page), "`"+string(method[1])) {
			t.Errorf("docs/protocol.md lacks %s", method[1])
		}
	}
}
