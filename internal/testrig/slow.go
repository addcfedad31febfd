package testrig

import "os"

// LeaveSlowToSoak skips a test of one of the two CLIs that take seconds to start, except in make soak.
// The conformance suite still runs them in every make test.
func LeaveSlowToSoak(t T, kind string) {
	if os.Getenv("AGENTD_TEST_SOAK") == "" && (kind == "gemini" || kind == "opencode") {
		t.Skipf("left to make soak")
	}
}
