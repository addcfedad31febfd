package testrig

import (
	"fmt"
	"os"
	"testing"
)

// Main is the TestMain of a package that runs agentd or an AI CLI. It builds agentd, and runs
// the tests with pids of their own and no network but loopback, where such namespaces can be made.
func Main(m *testing.M) {
	// The build comes first because it may have modules to download.
	path, err := binary()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	isolate(binaryVariable + "=" + path)
	os.Exit(m.Run())
}

// MainLikeMacOS is Main with an agentd that takes the paths of macOS on Linux too: see internal/system/platform.
func MainLikeMacOS(m *testing.M) {
	likeMacOS = true
	Main(m)
}
