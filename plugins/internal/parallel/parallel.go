// Package parallel spreads a loop over threads.
package parallel

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
)

// For calls do for each i below n, on at most the given number of threads. Calls with the same
// worker, a number below threads, never overlap, so it can index scratch space.
func For(threads, n int, do func(worker, i int)) {
	const runsPerThread = 16
	inRuns(threads, n, max(1, n/(runsPerThread*max(1, threads))), func(worker, start, end int) bool {
		for i := start; i < end; i++ {
			do(worker, i)
		}
		return true
	})
}

// Try is For with calls that can fail, and stops soon after one does or ctx ends.
// The error is that of the lowest i to have one, whatever the timing.
func Try(ctx context.Context, threads, n int, do func(worker, i int) error) error {
	const runsPerThread, longestRun = 8, 256
	length := min(longestRun, 1+n/(runsPerThread*max(1, threads)))
	failures := make([]error, (n+length-1)/length)
	inRuns(threads, n, length, func(worker, start, end int) bool {
		for i := start; i < end; i++ {
			if err := cmp.Or(ctx.Err(), do(worker, i)); err != nil {
				failures[start/length] = err
				return false
			}
		}
		return true
	})
	return cmp.Or(failures...)
}

// inRuns deals out the numbers below n in order, in runs of neighbours, until do returns false.
func inRuns(threads, n, length int, do func(worker, start, end int) bool) {
	var next atomic.Int64
	work := func(worker int) {
		for {
			start := int(next.Add(int64(length))) - length
			if start >= n {
				return
			}
			if !do(worker, start, min(start+length, n)) {
				next.Store(int64(n))
			}
		}
	}
	var group sync.WaitGroup
	for worker := 1; worker < threads && worker*length < n; worker++ {
		group.Go(func() { work(worker) })
	}
	work(0)
	group.Wait()
}
