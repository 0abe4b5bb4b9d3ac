package search

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/abl/sdk"
)

// A Request says what to estimate, and how hard to try.
type Request struct {
	// Weights has each label's probabilities. A value whose weight is not positive is never taken.
	Weights    [][]float64
	Posteriors bool
	Best       int
	Width      int // of the beam
	Seed       uint64
}

const (
	// A beam that finds nothing is followed by wider ones.
	attempts, widening = 3, 4
	// mostWork bounds a beam's time and memory. Each particle visits each gate, and is copied at
	// each label, which takes about as long for copiesPerVisit gates as a visit does.
	mostWork, copiesPerVisit = 20_000_000, 64
	// negligible is the share of the weight found so far below which a find adds nothing to the posteriors.
	negligible = 1e-7
)

// Estimate is Feasible if it finds an explanation, and else Unknown. Where the beam was wide
// enough to drop nothing, it is exact, and Optimal or Infeasible. Each of the best labellings
// does explain the observation, but a better one may have been missed.
func (p *Problem) Estimate(req *Request) sdk.Abduced {
	result := sdk.Abduced{Outcome: sdk.Infeasible, LogLikelihood: logZero}
	if p.root == nil {
		return result
	}
	b := &beam{tally: newTally(req), random: rand.New(rand.NewPCG(req.Seed, 0))}
	widest := max(2, mostWork/(len(p.gates)+len(p.widths))/(1+len(p.widths)/copiesPerVisit))
	for attempt, width := 0, req.Width; attempt < attempts && b.width < widest; attempt, width = attempt+1, widening*width {
		b.width, b.thinned = min(width, widest), false
		if b.run(p); b.total > 0 {
			return b.result(!b.thinned && req.Best <= 1)
		}
		if !b.thinned {
			return result
		}
	}
	result.Outcome = sdk.Unknown
	return result
}

// A tally adds up the particles in which every labelling is an explanation.
type tally struct {
	weights      [][]float64
	scale, total float64   // their weight is total × e^scale
	shares       []float64 // of the total, by label and value; nil if they are not wanted
	best         []sdk.Explanation
	wanted       int
}

func newTally(req *Request) *tally {
	t := &tally{weights: req.Weights, scale: logZero, wanted: req.Best}
	if req.Posteriors {
		t.shares = append([]float64{}, slices.Concat(req.Weights...)...)
		clear(t.shares)
	}
	return t
}

func (t *tally) add(p *particle) {
	if p.logWeight > t.scale {
		factor := math.Exp(t.scale - p.logWeight)
		floats.Scale(factor, t.shares)
		t.scale, t.total = p.logWeight, factor*t.total
	}
	weight := math.Exp(p.logWeight - t.scale)
	if t.total += weight; t.shares != nil && weight > negligible*t.total {
		t.share(p, weight)
	}
	if t.wanted > 0 {
		t.rank(p)
	}
}

func (t *tally) share(p *particle, weight float64) {
	shares := t.shares
	for label, weights := range t.weights {
		factor := weight / p.masses[label]
		for value := range members(p.domain(label)) {
			shares[value] += factor * weights[value]
		}
		shares = shares[len(weights):]
	}
}

// rank offers a particle's best labelling for the list of the best.
func (t *tally) rank(p *particle) {
	found := sdk.Explanation{Labels: make([]int32, len(t.weights))}
	for label, weights := range t.weights {
		greatest := 0.0
		for value := range members(p.domain(label)) {
			if weights[value] > greatest {
				greatest, found.Labels[label] = weights[value], int32(value)
			}
		}
		found.LogProbability += math.Log(greatest)
	}
	place, _ := slices.BinarySearchFunc(t.best, found, func(a, b sdk.Explanation) int { return cmp.Compare(b.LogProbability, a.LogProbability) })
	t.best = slices.Insert(t.best, place, found)
	t.best = t.best[:min(t.wanted, len(t.best))]
}

func (t *tally) result(exact bool) sdk.Abduced {
	result := sdk.Abduced{Outcome: sdk.Feasible, LogLikelihood: min(0, t.scale+math.Log(t.total)), Best: t.best}
	if exact {
		result.Outcome = sdk.Optimal
	}
	if t.shares != nil {
		result.Posteriors = make([]float32, len(t.shares))
		for i, share := range t.shares {
			result.Posteriors[i] = float32(min(1, share/t.total))
		}
	}
	return result
}
