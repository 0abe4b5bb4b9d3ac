package selection

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/abl/host/model"
	"example.com/abl/sdk"
)

// The settings of ABLSim.
const (
	batchSize        = 128 // examples
	beamWidth        = 800
	similarityWeight = 0.99 // the rest goes to probability
)

// MostSimilar is ABLSim (Huang et al., 2021). Among the explanations with the fewest changes, it
// picks those under which a batch's items lie near their own class and far from the others.
// Each example comes with a look for each of its slots.
//
// Where an item has several concepts, each label counts as an item, among those of its concept.
func (s Selector) MostSimilar(ctx context.Context, examples []sdk.Example, looks [][]model.Look) ([][]int32, error) {
	lists, err := s.leastChanged(ctx, examples)
	if err != nil {
		return nil, err
	}
	var entries []entry
	for i, list := range lists {
		if len(list) > 0 {
			entries = append(entries, entry{i, examples[i].Shape, looks[i], list})
		}
	}
	labellings := make([][]int32, len(examples))
	for batch := range slices.Chunk(entries, batchSize) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for n, pick := range searchBeam(s.Knowledge.Concepts, batch, beamWidth) {
			labellings[batch[n].example] = batch[n].candidates[pick].Labels
		}
	}
	return labellings, nil
}

// An entry is an example that has something to choose from.
type entry struct {
	example    int
	shape      *sdk.Shape
	looks      []model.Look
	candidates []sdk.Explanation
}

// A joint labels the examples so far.
type joint struct {
	parent         *joint
	pick           int     // the candidate taken for the last example
	contested      []int32 // the class of each of space.contested; filled in if the joint survives
	tallies        []tally // for each class of the space
	logProbability float64
	score          float64
}

// searchBeam adds one example at a time, and returns the candidate picked for each.
func searchBeam(concepts []sdk.Concept, batch []entry, width int) []int {
	space := newSpace(concepts, batch)
	beam := []*joint{{tallies: make([]tally, space.classes)}}
	for n, e := range batch {
		arrivals := space.arrive(e)
		pool := make([]*joint, 0, len(beam)*len(e.candidates))
		for _, parent := range beam {
			pool = extend(pool, parent, arrivals, e.candidates)
		}
		if len(pool) > width || n == len(batch)-1 {
			rank(pool, space)
		}
		beam = pool[:min(width, len(pool))]
		for _, survivor := range beam {
			survivor.contested = arrivals.contest(survivor.parent.contested, e.candidates[survivor.pick].Labels)
		}
	}
	picks := make([]int, len(batch))
	for n, j := len(batch)-1, beam[0]; n >= 0; n, j = n-1, j.parent {
		picks[n] = j.pick
	}
	return picks
}

// extend adds to the pool a joint for each candidate. The last takes over the parent's tallies.
func extend(pool []*joint, parent *joint, arrivals *arrivals, candidates []sdk.Explanation) []*joint {
	arrivals.measure(parent.contested)
	for pick, candidate := range candidates {
		tallies := parent.tallies
		if pick < len(candidates)-1 {
			tallies = slices.Clone(tallies)
		}
		arrivals.add(tallies, candidate.Labels)
		pool = append(pool, &joint{parent: parent, pick: pick, tallies: tallies, logProbability: parent.logProbability + candidate.LogProbability})
	}
	parent.tallies = nil
	return pool
}

// rank sorts the pool, best first.
func rank(pool []*joint, space *space) {
	similarities, probabilities := make([]float64, len(pool)), make([]float64, len(pool))
	for i, j := range pool {
		similarities[i], probabilities[i] = space.similarity(j.tallies), j.logProbability
	}
	// Standardising ignores a common factor, without which the products would underflow.
	greatest := floats.Max(probabilities)
	for i, p := range probabilities {
		probabilities[i] = math.Exp(p - greatest)
	}
	standardise(similarities)
	standardise(probabilities)
	for i, j := range pool {
		j.score = similarityWeight*similarities[i] + (1-similarityWeight)*probabilities[i]
	}
	slices.SortStableFunc(pool, func(a, b *joint) int { return cmp.Compare(b.score, a.score) })
}

// leastSpread tells a real difference from rounding, among values of about 1.
const leastSpread = 1e-9

// standardise turns values into z-scores, all 0 if they have no spread.
func standardise(values []float64) {
	mean, deviation := stat.PopMeanStdDev(values, nil)
	if !(deviation > leastSpread) {
		clear(values)
		return
	}
	floats.AddConst(-mean, values)
	floats.Scale(1/deviation, values)
}
