package abduce

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
)

// inParallel does the tasks 0 to count-1, in runs of neighbours. Each thread gets its own
// functions from newWorker, one for a task and one for the end. The error is that of the first task to have one, whatever the timing.
func inParallel(ctx context.Context, threads, count int, newWorker func() (do func(task int) error, end func())) error {
	const runsPerThread, longestRun = 8, 256
	length := min(longestRun, 1+count/(threads*runsPerThread))
	failures := make([]error, (count+length-1)/length)
	var taken atomic.Int64
	var failed atomic.Bool
	var group sync.WaitGroup
	for range min(threads, len(failures)) {
		group.Go(func() {
			do, end := newWorker()
			defer end()
			for !failed.Load() {
				run := int(taken.Add(1)) - 1
				if run >= len(failures) {
					return
				}
				if failures[run] = doRun(ctx, do, run*length, min(count, (run+1)*length)); failures[run] != nil {
					failed.Store(true)
				}
			}
		})
	}
	group.Wait()
	return cmp.Or(failures...)
}

func doRun(ctx context.Context, do func(int) error, start, end int) error {
	for task := start; task < end; task++ {
		if err := cmp.Or(ctx.Err(), do(task)); err != nil {
			return err
		}
	}
	return nil
}
