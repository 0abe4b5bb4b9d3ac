package induce

import (
	"context"
	"slices"
)

const (
	// dearWords is the mean size of the shapes' diagrams from which a search scores roughly.
	dearWords = 1 << 13
	// negligible is the belief under which a rough score leaves a value out, as a share of the
	// probability that a wrong target gives the example anyway.
	negligible = 0.5
)

// dear reports whether the shapes are many and their diagrams large. Most of such a diagram is
// about labellings that the shape's few examples are most unlikely to have.
func (s *scorer) dear() bool {
	return len(s.groups) >= chunkSize && s.words > dearWords*len(s.groups)
}

// narrow has each negligible value read as the first example's likeliest.
func (g *group) narrow() {
	likeliest := make([]int32, len(g.widths))
	g.batches[0].settle(0, likeliest)
	g.readAs = make([][]int, len(g.widths))
	for label, width := range g.widths {
		g.readAs[label] = slices.Repeat([]int{int(likeliest[label])}, width)
		for value := range width {
			if slices.ContainsFunc(g.batches, func(b *batch) bool { return b.entertains(label, value) }) {
				g.readAs[label][value] = value
			}
		}
	}
}

func (b *batch) entertains(label, value int) bool {
	for example, belief := range b.row(label, value) {
		if float64(belief) >= negligible*b.probability(example, 0) {
			return true
		}
	}
	return false
}

// admits reports whether hypotheses keep the answers that must be preserved. A rough scorer has
// seen that only for the labellings that it did not leave out.
func (s *scorer) admits(results []*scored) bool {
	patient := *s
	patient.ctx = context.WithoutCancel(s.ctx) // a search that timed out still gives its best
	breaks := func(r *scored) bool { return patient.measure(gain, false, r.hypothesis)[0] == ruledOut }
	return !s.preserve || !slices.ContainsFunc(results, breaks)
}
