package search

import (
	"context"
	"math"
	"slices"

	"example.com/abl/sdk"
)

const (
	// A walk ends when the next labelling would add less than this share to the probability found.
	negligible = 0.01
	// A walk that has to wait asks about firstReach labellings, and each time after about more.
	firstReach  = 4
	reachGrowth = 4
)

// A walk tries one example's labellings, the most probable first.
type walk struct {
	order     *order
	ahead     [][]int32       // taken from the order, and not yet tried
	ruledOut  map[string]bool // of those, by a Sifter
	reach     int
	tried     int
	found     []sdk.Explanation
	mass      float64 // of those found, in units of the first
	exhausted bool
}

func newWalk(widths []int, logs []float64) *walk {
	return &walk{order: newOrder(widths, logs), reach: firstReach}
}

// walk takes every walk to its end, in rounds. Each round asks the reasoner about what all of them wait for.
func (b *batch) walk(ctx context.Context, inquiries []*inquiry) error {
	for waiting := slices.Clone(inquiries); len(waiting) > 0; {
		waiting = slices.DeleteFunc(waiting, func(q *inquiry) bool { return q.walk == nil || b.advance(q) })
		if err := b.sift(ctx, waiting); err != nil {
			return err
		}
		if err := b.deduceAhead(ctx, waiting); err != nil {
			return err
		}
	}
	return nil
}

// advance goes on while the conclusions are known, and reports whether the walk has ended.
func (b *batch) advance(q *inquiry) bool {
	for w := q.walk; ; w.ahead, w.tried = w.ahead[1:], w.tried+1 {
		if w.lookAhead(1); len(w.ahead) == 0 {
			w.exhausted = true
			return true
		}
		next := q.weigh(w.ahead[0])
		if w.tried == b.options.Budget || len(w.found) >= max(1, b.req.Best) && w.weight(next) < negligible*w.mass {
			return true
		}
		key := keyOf(next.Labels)
		if w.ruledOut[key] {
			continue
		}
		number, known := q.space.known[key]
		if !known {
			w.lookAhead(min(w.reach, b.options.Budget-w.tried))
			w.reach *= reachGrowth
			return false
		}
		if q.sight(number) == q.observed {
			w.found = append(w.found, next)
			w.mass += w.weight(next)
		}
	}
}

func (w *walk) weight(e sdk.Explanation) float64 {
	return math.Exp(e.LogProbability - w.found[0].LogProbability)
}

func (w *walk) lookAhead(count int) {
	for len(w.ahead) < count && w.order.Len() > 0 {
		w.ahead = append(w.ahead, w.order.next())
	}
}

func (b *batch) deduceAhead(ctx context.Context, waiting []*inquiry) error {
	type place struct {
		space *space
		key   string
	}
	var cases []sdk.Case
	asked := map[place]int{}
	for _, q := range waiting {
		for _, labels := range q.walk.ahead {
			at := place{q.space, keyOf(labels)}
			_, known := q.space.known[at.key]
			if _, listed := asked[at]; !known && !listed && !q.walk.ruledOut[at.key] {
				asked[at], cases = len(cases), append(cases, sdk.Case{Shape: q.space.shape, Labels: labels})
			}
		}
	}
	numbers, err := b.deduce(ctx, cases)
	if err != nil {
		return err
	}
	for at, i := range asked {
		at.space.known[at.key] = numbers[i]
		b.cache.bytes += entryBytes + len(at.key)
	}
	return nil
}
