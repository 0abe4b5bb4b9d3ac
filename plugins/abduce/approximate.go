package abduce

import (
	"cmp"
	"context"
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/ground"
	"example.com/abl/sdk/logic/search"
)

const (
	// bestWidening is how much wider the beam is for the best labellings, where errors do not average out.
	bestWidening = 4
	// narrowLabellings is the most labellings that a narrowed grounding covers.
	narrowLabellings = 1000
)

// search estimates with a beam, on the circuit that was too hard to compile.
func (w *worker) search(ctx context.Context, q *query, example *sdk.Example) (sdk.Abduced, error) {
	k := q.key
	k.method = searching
	problem, err := cached(w.cache, k, func() (*search.Problem, error) {
		grounding, err := w.ground(ctx, q.family)
		if err != nil {
			return nil, err
		}
		return pose(grounding, q.observation)
	})
	if err != nil {
		return sdk.Abduced{}, err
	}
	return problem.Estimate(w.searchRequest(example, w.counter.Weights())), nil
}

func pose(grounding *ground.Grounding, observation *sdk.Observation) (*search.Problem, error) {
	hold, fail, err := grounding.Conditions(observation)
	return search.New(grounding.Circuit, grounding.Circuit.Contenders(grounding.Order())[0], hold, fail), err
}

// searchRequest takes the seed from the beliefs: so an answer does not depend on the rest of its
// batch, and yet a network in training gets fresh samples.
func (w *worker) searchRequest(example *sdk.Example, weights [][]float64) *search.Request {
	beliefs, _ := binary.Append(nil, binary.LittleEndian, example.Beliefs) // fails only for other types
	req := &search.Request{
		Weights: weights, Posteriors: w.req.Posteriors, Best: w.req.Best, Width: w.options.Beam, Seed: uint64(crc32.ChecksumIEEE(beliefs)),
	}
	if req.Best > 0 {
		req.Width *= bestWidening
	}
	return req
}

// narrow grounds the program for this example alone, with only its likeliest values open.
// The likelihood leaves out all other labellings, so it errs on the low side.
func (w *worker) narrow(ctx context.Context, q *query, example *sdk.Example) (sdk.Abduced, error) {
	unknown := sdk.Abduced{Outcome: sdk.Unknown, LogLikelihood: math.Inf(-1)}
	if example.Beliefs == nil && w.req.Best == 0 { // no values are likelier than others
		return unknown, nil
	}
	weights := w.counter.Weights()
	keepLikeliest(weights)
	grounding, err := w.program.Narrow(ctx, example.Shape, weights)
	if err != nil {
		return unknown, err
	}
	problem, err := pose(grounding, q.observation)
	if err != nil {
		return unknown, err
	}
	result := problem.Estimate(w.searchRequest(example, weights))
	if math.IsInf(result.LogLikelihood, -1) {
		return unknown, nil
	}
	result.Outcome = sdk.Feasible
	return result, nil
}

// keepLikeliest zeroes all weights but each label's best, and those that come nearest to their
// label's best while the labellings stay few.
func keepLikeliest(weights [][]float64) {
	type rival struct {
		label, value int
		odds         float64
	}
	var rivals []rival
	for label, values := range weights {
		best := slices.Index(values, slices.Max(values))
		for value, weight := range values {
			if value != best && weight > 0 {
				rivals = append(rivals, rival{label, value, weight / values[best]})
			}
		}
	}
	slices.SortStableFunc(rivals, func(a, b rival) int { return cmp.Compare(b.odds, a.odds) })
	labellings, kept := 1, slices.Repeat([]int{1}, len(weights))
	for _, r := range rivals {
		if more := labellings + labellings/kept[r.label]; more <= narrowLabellings {
			labellings = more
			kept[r.label]++
		} else {
			weights[r.label][r.value] = 0
		}
	}
}
