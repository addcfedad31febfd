package testrig

import (
	"os"

	"agentd/internal/testrig/profile"
)

// LeaveSlowToSoak skips a test of a CLI that takes seconds to start, except in make soak.
// The conformance suite still runs it in every make test.
func LeaveSlowToSoak(t T, kind string) {
	if os.Getenv("AGENTD_TEST_SOAK") == "" && !profile.Of(kind).Quick {
		t.Skipf("left to make soak")
	}
}
