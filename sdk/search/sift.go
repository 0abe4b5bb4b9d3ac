package search

import (
	"context"
	"slices"

	"example.com/abl/sdk"
)

// A Sifter is a reasoner that can rule out many labellings for less than it takes to deduce from each.
// Walks then go faster, and end as they would without it.
type Sifter interface {
	// Sift returns, for each sieve, the labellings within it that may explain the example.
	// An entry is nil where it cannot tell, and may be empty.
	Sift(ctx context.Context, knowledge *sdk.Knowledge, sieves []Sieve) ([][][]int32, error)
}

// MostCost bounds the labellings within a Sieve.
const MostCost = 10_000

// A Sieve holds the labellings of an example whose costs add up to at most MostCost.
type Sieve struct {
	Shape    *sdk.Shape
	Observed *sdk.Observation // nil if only the constraints count
	Costs    [][]int          // by label and class
	Size     int              // about how many labellings it holds
}

// sift marks the labellings that long walks need not ask about.
func (b *batch) sift(ctx context.Context, waiting []*inquiry) error {
	sifter, able := b.Deducer.(Sifter)
	long := slices.DeleteFunc(slices.Clone(waiting), func(q *inquiry) bool { return !able || len(q.walk.ahead) <= firstReach })
	if len(long) == 0 {
		return nil
	}
	sieves := make([]Sieve, len(long))
	for i, q := range long {
		sieves[i] = q.sieve()
	}
	passed, err := sifter.Sift(ctx, b.req.Knowledge, sieves)
	for i, labellings := range passed {
		if labellings != nil {
			long[i].walk.keepOnly(labellings)
		}
	}
	return err
}

// sieve holds every labelling up to the last that the walk has taken. Costs round down, so that none is lost.
func (q *inquiry) sieve() Sieve {
	const slack = 1e-6 // against rounding, and a regret of 0
	w := q.walk
	regret := q.weigh(w.order.best).LogProbability - q.weigh(w.ahead[len(w.ahead)-1]).LogProbability + slack
	sieve, logs := Sieve{Shape: q.space.shape, Observed: q.observation, Size: w.tried + len(w.ahead)}, q.logs
	for label, width := range q.space.widths {
		costs := make([]int, width)
		for class := range costs {
			costs[class] = int(min(MostCost*(logs[w.order.best[label]]-logs[class])/regret, MostCost+1))
		}
		sieve.Costs, logs = append(sieve.Costs, costs), logs[width:]
	}
	return sieve
}

func (w *walk) keepOnly(labellings [][]int32) {
	w.ruledOut = make(map[string]bool, len(w.ahead))
	for _, labels := range w.ahead {
		w.ruledOut[keyOf(labels)] = true
	}
	for _, labels := range labellings {
		delete(w.ruledOut, keyOf(labels))
	}
	w.reach *= reachGrowth // a wider sieve costs little more
}
