// Package setcover chooses, among sets with costs, those that best cover the wanted items and
// avoid the others. It also prices the items, so that a caller can tell which further sets are
// worth looking for, as in column generation.
package setcover

import "slices"

// A Set has items in any order.
type Set struct {
	Cost  int
	Items []int32
}

// A Problem groups items into examples. A choice of sets costs their own costs, and the weight of
// each example that has a wanted item uncovered or an unwanted one covered.
type Problem struct {
	Wanted   int     // the items below this number are wanted
	Examples []int32 // by item
	Weights  []int   // by example
	Hard     int     // a weight that exceeds the cost of any choice which avoids it
	MaxSets  int     // in a choice; 0 for no limit
	MinCost  int     // of any set, known or not
}

// A Cover is the best choice known among a pool of sets.
type Cover struct {
	Problem
	Sets   []*Set
	Chosen []*Set
	Cost   int
	Work   int

	// Covering an item is worth about stakes[item], and at least shares[item] of an example's
	// weight is lost with it. Both are negative for an unwanted item.
	stakes, shares []float64
}

// New returns the empty choice.
func New(p Problem) *Cover {
	c := &Cover{Problem: p, stakes: make([]float64, len(p.Examples)), shares: make([]float64, len(p.Examples))}
	wanted, all := make([]float64, len(p.Weights)), make([]float64, len(p.Weights))
	for item, example := range p.Examples {
		if all[example]++; item < p.Wanted {
			wanted[example]++
		}
	}
	for item, example := range p.Examples {
		weight := float64(p.Weights[example])
		if c.stakes[item], c.shares[item] = -weight, -weight/all[example]; item < p.Wanted {
			c.stakes[item], c.shares[item] = weight/wanted[example], weight/all[example]
		}
	}
	c.Cost = c.newChoice(c.stakes).cost
	return c
}

// Weight is that of an item's example.
func (p *Problem) Weight(item int32) int { return p.Weights[p.Examples[item]] }

// Length is the cost of the chosen sets alone.
func (c *Cover) Length() (length int) {
	for _, set := range c.Chosen {
		length += set.Cost
	}
	return length
}

// Usable reports whether a set avoids the items that must not be covered.
func (p *Problem) Usable(set *Set) bool {
	return !slices.ContainsFunc(set.Items, func(item int32) bool { return int(item) >= p.Wanted && p.Weight(item) >= p.Hard })
}

// mostSets bounds the sets in a choice that is better than the best.
func (c *Cover) mostSets() int {
	most := c.Wanted
	if c.MinCost > 0 {
		most = min(most, (c.Cost-1)/c.MinCost)
	}
	if c.MaxSets > 0 {
		most = min(most, c.MaxSets)
	}
	return max(most, 1)
}
