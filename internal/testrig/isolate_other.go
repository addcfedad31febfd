//go:build !linux

package testrig

// isolate does nothing: only Linux has network namespaces.
func isolate(string) {}
