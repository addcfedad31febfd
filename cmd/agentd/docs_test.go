package main

import (
	"os"
	"strings"
	"testing"
)

func TestEveryCommandIsInTheManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, cmd := range rootCommand(nil).Commands() {
		name := cmd.Name()
		if !cmd.Hidden && !strings.Contains(string(page), "\n| `"+name+" ") && !strings.Contains(string(page), "\n| `"+name+"`") {
			t.Errorf("docs/cli.md has no row for %s", name)
		}
	}
}
