package conversation

import (
	"runtime"
	"sync"
	"sync/atomic"

	"agentd/internal/system/garbage"
)

const (
	// maxWorkers bounds the memory of readings that run side by side.
	maxWorkers = 4
	// many items make it worth pausing all goroutines, as a change to the garbage collector does.
	many = 8
)

// EachInParallel calls do for each item, in about their order, on a few cores.
func EachInParallel[T any](items []T, do func(T)) {
	if len(items) >= many {
		defer garbage.Allow()()
	}
	var taken atomic.Int64
	var workers sync.WaitGroup
	for range min(len(items), runtime.GOMAXPROCS(0), maxWorkers) {
		workers.Go(func() {
			for i := taken.Add(1); i <= int64(len(items)); i = taken.Add(1) {
				do(items[i-1])
			}
		})
	}
	workers.Wait()
}
