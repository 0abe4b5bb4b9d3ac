package novelty

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/abl/sdk"
)

const (
	// newPurity is the least part of the items above a threshold that must be new for it to count.
	// A known class that is merely commoner in the pool than among the labelled items stays below it.
	newPurity = 0.7
	// wrongMarkCost is how many marks it takes to make up for one on an item of a known class.
	// It is high because the marked items are going to teach the new classes.
	wrongMarkCost = 8
	// significance is strict because every threshold is tried.
	significance = 1e-3
	// suspectShare of the pool is marked even without a sign, for the targets to judge.
	suspectShare = 0.005
	leastMarked  = 10
)

type shareEstimate struct {
	share float64
	sure  int // how many of the highest scores to mark
}

func estimateNew(req *sdk.DetectRequest, pool, holdout []float32) shareEstimate {
	estimate := estimateShare(pool, holdout)
	if estimate.share > 0 && merelyCommoner(req, pool, holdout, estimate.sure) {
		estimate.share = 0
	}
	return estimate
}

// estimateShare compares the upper tails of the scores. Held-out items are of known classes, so
// whatever the pool has above a threshold beyond their rate is new. The threshold with the greatest
// excess gives the share.
func estimateShare(pool, holdout []float32) shareEstimate {
	pool, holdout = slices.Sorted(slices.Values(pool)), slices.Sorted(slices.Values(holdout))
	size, known := float64(len(pool)), float64(len(holdout))
	var estimate shareEstimate
	bestExcess, bestWorth := 0.0, 0.0
	// Only the thresholds just above a held-out score can be best.
	for place, threshold := range holdout {
		if place+1 < len(holdout) && holdout[place+1] == threshold {
			continue
		}
		above, knownAbove := countAbove(pool, threshold), len(holdout)-1-place
		tail, knownTail := float64(above)/size, float64(knownAbove)/known
		if worth := tail - wrongMarkCost*knownTail; worth > bestWorth {
			bestWorth, estimate.sure = worth, above
		}
		chance := distuv.Binomial{N: float64(above + knownAbove), P: known / (known + size)}
		// Without an allowance for sampling, the luckiest threshold would win.
		excess := tail - knownTail - 2*math.Sqrt(float64(knownAbove+1))/known
		if excess > bestExcess && excess >= newPurity*tail && chance.CDF(float64(knownAbove)) < significance {
			bestExcess, estimate.share = excess, (tail-knownTail)/(1-knownTail)
		}
	}
	if estimate.share == 0 {
		// One known item in known+1 outscores every held-out one, which matters when those are few.
		estimate.sure = max(estimate.sure/3, estimate.sure-int(2*size/(known+1)))
	}
	floor := max(leastMarked, int(size*max(suspectShare, estimate.share/2)))
	estimate.sure = min(max(estimate.sure, floor), len(pool))
	return estimate
}

// merelyCommoner reports whether the marked items are accounted for by known classes that are far
// commoner in the pool than among the labelled items: their held-out items then score as high.
func merelyCommoner(req *sdk.DetectRequest, pool, holdout []float32, marked int) bool {
	threshold := pool[highest(pool, marked)[marked-1]]
	held, high := make([]float64, req.Classes), make([]float64, req.Classes)
	for i, class := range req.Holdout.Labels {
		held[class]++
		if holdout[i] >= threshold {
			high[class]++
		}
	}
	expected := 0.0
	for i := range pool {
		known := req.Pool.Probabilities.Row(i)[:req.Classes]
		class := slices.Index(known, slices.Max(known))
		expected += high[class] / max(1, held[class])
	}
	return expected > float64(marked)/2
}

func countAbove(sorted []float32, threshold float32) int {
	first, _ := slices.BinarySearchFunc(sorted, threshold, func(score, threshold float32) int {
		if score > threshold {
			return 1
		}
		return -1
	})
	return len(sorted) - first
}
