package parallel_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	"example.com/abl/plugins/internal/parallel"
)

func TestForVisitsEachOnce(t *testing.T) {
	for _, threads := range []int{1, 2, 7} {
		for _, n := range []int{0, 1, 5, 1000} {
			byWorker := make([][]int, threads)
			parallel.For(threads, n, func(worker, i int) { byWorker[worker] = append(byWorker[worker], i) })
			visited := slices.Sorted(slices.Values(slices.Concat(byWorker...)))
			if len(visited) != n || len(slices.Compact(visited)) != n || n > 0 && visited[n-1] != n-1 {
				t.Errorf("%d on %d threads: visited %v", n, threads, byWorker)
			}
		}
	}
}

func TestTryGivesTheFirstError(t *testing.T) {
	for threads := 1; threads <= 8; threads++ {
		err := parallel.Try(t.Context(), threads, 5000, func(_, i int) error {
			if i >= 700 {
				return fmt.Errorf("at %d", i)
			}
			return nil
		})
		if fmt.Sprint(err) != "at 700" {
			t.Errorf("%d threads: got %v", threads, err)
		}
	}
}

func TestTryStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	err := parallel.Try(ctx, 1, 5000, func(_, _ int) error { calls++; cancel(); return nil })
	if !errors.Is(err, context.Canceled) || calls > 2 {
		t.Errorf("got %v after %d calls", err, calls)
	}
}
