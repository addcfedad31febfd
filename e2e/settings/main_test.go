//go:build settings

// Package settings runs the real CLIs with the settings that their users have.
package settings

import (
	"testing"

	"agentd/internal/testrig"
)

func TestMain(m *testing.M) { testrig.Main(m) }
