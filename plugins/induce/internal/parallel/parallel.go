// Package parallel spreads a loop over threads.
package parallel

import (
	"sync"
	"sync/atomic"
)

// For calls do for each i below n, on at most the given number of threads. Calls with the same
// worker, a number below threads, never overlap, so it can index scratch space.
func For(threads, n int, do func(worker, i int)) {
	threads = min(threads, n)
	if threads <= 1 {
		for i := range n {
			do(0, i)
		}
		return
	}
	stride := max(1, n/(16*threads))
	var next atomic.Int64
	var group sync.WaitGroup
	for worker := range threads {
		group.Go(func() {
			for {
				start := int(next.Add(int64(stride))) - stride
				if start >= n {
					return
				}
				for i := start; i < min(start+stride, n); i++ {
					do(worker, i)
				}
			}
		})
	}
	group.Wait()
}
