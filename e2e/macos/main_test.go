// Package macos tests what differs on macOS. On Linux it runs a build with the tag likemacos.
package macos

import (
	"testing"

	"agentd/internal/testrig"
)

func TestMain(m *testing.M) { testrig.MainLikeMacOS(m) }
