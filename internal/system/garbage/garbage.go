// Package garbage sets how much garbage Go may leave between its collections.
package garbage

import (
	"runtime/debug"
	"sync"
)

// These are percents of the memory in use. Go's own default is usual.
const little, usual = 50, 100

var (
	mu sync.Mutex
	// frugal is true once KeepLittle has been called, and allowances counts the work that needs more meanwhile.
	frugal     bool
	allowances int
)

// KeepLittle is for a process that lives long and whose memory is mostly in use, which Go would else let double.
func KeepLittle() { change(func() { frugal = true }) }

// Allow lifts KeepLittle until end is called. It is for work that makes much garbage, and would spend its time on collections.
func Allow() (end func()) {
	change(func() { allowances++ })
	return func() { change(func() { allowances-- }) }
}

func change(how func()) {
	mu.Lock()
	defer mu.Unlock()
	switch how(); {
	case !frugal:
	case allowances > 0:
		debug.SetGCPercent(usual)
	default:
		debug.SetGCPercent(little)
	}
}
