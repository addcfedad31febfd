package main

import (
	"os"
	"testing"
)

func TestTheEditorsTypesAreUpToDate(t *testing.T) {
	for path, want := range files() {
		if got, err := os.ReadFile("../../../" + path); string(got) != want {
			t.Errorf("%s is stale; run make generate (%v)", path, err)
		}
	}
}
