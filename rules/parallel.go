package rules

import (
	"runtime"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// runInParallel calls do for each index below count, on every core.
func runInParallel(count int, do func(index int)) {
	var (
		group errgroup.Group
		next  atomic.Int64
	)
	// A goroutine for each index would cost more than most of the calls.
	for range min(count, runtime.GOMAXPROCS(0)) {
		group.Go(func() error {
			for index := int(next.Add(1)) - 1; index < count; index = int(next.Add(1)) - 1 {
				do(index)
			}
			return nil
		})
	}
	_ = group.Wait() // no call returns an error
}
