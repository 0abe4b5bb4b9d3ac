package refine

import (
	"slices"

	"example.com/abl/sdk/logic"
)

// A bound is what is known of one term beside another, weakest first.
type bound int

const (
	unrelated bound = iota
	atMost
	below
)

// An ordering holds the bound of each term by each other.
type ordering struct {
	terms  []logic.Term
	bounds [][]bound
}

// orderable reports whether some total order meets the comparisons. Values keep their own order,
// and any other term may lie anywhere.
func orderable(comparisons []logic.Comparison, isValue func(logic.Term) bool) bool {
	o := newOrdering(comparisons, isValue)
	for _, c := range comparisons {
		left, right := o.index(c.Left), o.index(c.Right)
		o.require(left, c.Op, right)
		o.require(right, c.Op.Flip(), left)
	}
	o.close()
	// Terms that bound each other are equal, so a comparison between them must allow that.
	return !o.hasStrictCycle() && !slices.ContainsFunc(comparisons, func(c logic.Comparison) bool {
		left, right := o.index(c.Left), o.index(c.Right)
		return c.Op == logic.NotEqual && o.bounds[left][right] != unrelated && o.bounds[right][left] != unrelated
	})
}

func newOrdering(comparisons []logic.Comparison, isValue func(logic.Term) bool) *ordering {
	o := new(ordering)
	for _, c := range comparisons {
		for _, term := range []logic.Term{c.Left, c.Right} {
			if o.index(term) < 0 {
				o.terms = append(o.terms, term)
			}
		}
	}
	for i, a := range o.terms {
		row := make([]bound, len(o.terms))
		for j, b := range o.terms {
			if isValue(a) && isValue(b) && logic.Compare(a, b) < 0 {
				row[j] = below
			}
		}
		row[i] = atMost
		o.bounds = append(o.bounds, row)
	}
	return o
}

func (o *ordering) index(term logic.Term) int {
	return slices.IndexFunc(o.terms, func(known logic.Term) bool { return logic.Compare(known, term) == 0 })
}

// require records the upper bound, if any, that a relation puts on its left side.
func (o *ordering) require(left int, relation logic.Relation, right int) {
	switch {
	case relation.Holds(+1):
	case relation.Holds(0):
		o.bounds[left][right] = max(o.bounds[left][right], atMost)
	default:
		o.bounds[left][right] = below
	}
}

// close makes the bounds transitive, by Floyd and Warshall's method.
func (o *ordering) close() {
	for via, onward := range o.bounds {
		for _, from := range o.bounds {
			for to := range from {
				if from[via] != unrelated && onward[to] != unrelated {
					from[to] = max(from[to], from[via], onward[to])
				}
			}
		}
	}
}

func (o *ordering) hasStrictCycle() bool {
	for i, row := range o.bounds {
		if row[i] == below {
			return true
		}
	}
	return false
}
