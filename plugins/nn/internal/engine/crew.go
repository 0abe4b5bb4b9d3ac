package engine

import (
	"sync/atomic"
	"time"
)

// A crew shares tasks between its caller and some helpers. Whoever is free takes the next task,
// so a helper that the system leaves waiting holds nothing up unless it has begun one.
type crew []chan *job

type job struct {
	tasks      int64
	do         func(worker, task int)
	next, done atomic.Int64
	finished   chan struct{}
}

// hire starts a crew with so many workers, the caller included.
func hire(workers int) crew {
	helpers := make(crew, workers-1)
	for i := range helpers {
		jobs := make(chan *job, 4)
		helpers[i] = jobs
		go func() {
			for j := await(jobs); j != nil; j = await(jobs) {
				j.work(i + 1)
			}
		}()
	}
	return helpers
}

func (c crew) dismiss() {
	for _, jobs := range c {
		close(jobs)
	}
}

// run returns when every task is done. There must be at least one.
func (c crew) run(tasks int, do func(worker, task int)) {
	j := &job{tasks: int64(tasks), do: do, finished: make(chan struct{})}
	for _, jobs := range c[:min(len(c), tasks-1)] {
		select {
		case jobs <- j:
		default:
		}
	}
	j.work(0)
	await(j.finished)
}

func (j *job) work(worker int) {
	for task := j.next.Add(1) - 1; task < j.tasks; task = j.next.Add(1) - 1 {
		j.do(worker, int(task))
		if j.done.Add(1) == j.tasks {
			close(j.finished)
		}
	}
}

// await polls for about as long as it takes to wake a thread, and then sleeps.
func await[T any](channel <-chan T) T {
	const patience = 50 * time.Microsecond
	for start := time.Now(); time.Since(start) < patience; {
		select {
		case value := <-channel:
			return value
		default:
		}
	}
	return <-channel
}
