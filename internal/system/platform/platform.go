// Package platform holds what differs between Linux and macOS, apart from processes (internal/system/proc)
// and sockets (internal/system/sock).
//
// The build tag likemacos makes a Linux build for tests that takes the paths of macOS wherever they
// can run, and whose terminals are as narrow as those of macOS.
package platform
