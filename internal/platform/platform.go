// Package platform holds what differs between Linux and macOS, apart from processes (internal/proc)
// and sockets (internal/sock).
//
// The build tag likemacos makes a Linux build for tests that takes the paths of macOS wherever they
// can run, and whose terminals are as narrow as those of macOS.
package platform
