// Package version names this build.
package version

import (
	"runtime/debug"
	"strings"
)

// release is set by -ldflags "-X agentd/internal/system/version.release=1.2.3".
var release string

// String returns the release, or else the version that Go stamped on the build.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && strings.HasPrefix(info.Main.Version, "v") {
		return info.Main.Version[1:]
	}
	return "0.1.0-dev"
}
