// Package selection picks one explanation for each example, in the ways that abduction.select
// names. It asks a reasoner only for the most probable explanations, so it serves every one.
package selection

import (
	"context"
	"math"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/sdk"
)

// A Selector picks among the explanations that a reasoner finds. Its methods return a labelling
// for each example, or nil for one that has no explanation.
type Selector struct {
	Abducer   sdk.Abducer
	Knowledge *sdk.Knowledge
}

// mostProbable picks the explanation that the beliefs favour.
func (s Selector) mostProbable(ctx context.Context, examples []sdk.Example) ([][]int32, error) {
	response, err := s.Abducer.Abduce(ctx, &sdk.AbduceRequest{Knowledge: s.Knowledge, Examples: examples, Best: 1})
	if err != nil {
		return nil, err
	}
	return Firsts(response.Results), nil
}

// Firsts takes the best explanation from each result.
func Firsts(results []sdk.Abduced) [][]int32 {
	labellings := make([][]int32, len(results))
	for i, result := range results {
		if len(result.Best) > 0 {
			labellings[i] = result.Best[0].Labels
		}
	}
	return labellings
}

// FewestChanges picks the explanation that revises the fewest of the likeliest labels,
// and of several such the most probable.
func (s Selector) FewestChanges(ctx context.Context, examples []sdk.Example) ([][]int32, error) {
	stubborn := make([]sdk.Example, len(examples))
	for i, example := range examples {
		stubborn[i] = s.stubborn(example)
	}
	return s.mostProbable(ctx, stubborn)
}

// changeCost is what a stubborn belief charges for any change, in nats.
const changeCost = 8

// stubborn replaces the beliefs with ones under which fewer changes are always more probable.
// The true beliefs survive at a power so small that, all together, they cannot pay for one change.
func (s Selector) stubborn(example sdk.Example) sdk.Example {
	regret := 0.0 // of the least probable labelling
	for _, belief := range model.Distributions(s.Knowledge, example.Shape, example.Beliefs) {
		regret += math.Log(float64(slices.Max(belief)) / max(float64(slices.Min(belief)), math.SmallestNonzeroFloat32))
	}
	power := changeCost / (2*regret + 1)
	example.Beliefs = slices.Clone(example.Beliefs)
	for _, belief := range model.Distributions(s.Knowledge, example.Shape, example.Beliefs) {
		guess, greatest, total := model.Likeliest(belief), slices.Max(belief), float32(0)
		for class, p := range belief {
			belief[class] = 1
			if class != guess {
				belief[class] = float32(math.Exp(-changeCost) * math.Pow(float64(p/greatest), power))
			}
			total += belief[class]
		}
		for class := range belief {
			belief[class] /= total
		}
	}
	return example
}

// mostCandidates bounds how many of an example's explanations with the fewest changes are compared.
const mostCandidates = 32

// leastChanged lists each example's explanations with the fewest changes, most probable first.
func (s Selector) leastChanged(ctx context.Context, examples []sdk.Example) ([][]sdk.Explanation, error) {
	firsts, err := s.FewestChanges(ctx, examples)
	if err != nil {
		return nil, err
	}
	lists := make([][]sdk.Explanation, len(examples))
	var revised []int
	request := &sdk.AbduceRequest{Knowledge: s.Knowledge, Best: mostCandidates}
	for i, first := range firsts {
		if first == nil {
			continue
		}
		if explanation, changes := s.weigh(examples[i], first); changes == 0 {
			lists[i] = []sdk.Explanation{explanation}
		} else {
			revised, request.Examples = append(revised, i), append(request.Examples, s.stubborn(examples[i]))
		}
	}
	response, err := s.Abducer.Abduce(ctx, request)
	if err != nil {
		return nil, err
	}
	for n, i := range revised {
		_, fewest := s.weigh(examples[i], firsts[i])
		for _, found := range response.Results[n].Best {
			if explanation, changes := s.weigh(examples[i], found.Labels); changes <= fewest {
				lists[i] = append(lists[i], explanation)
			}
		}
	}
	return lists, nil
}

// weigh gives a labelling its probability, and counts its departures from the likeliest labels.
func (s Selector) weigh(example sdk.Example, labels []int32) (weighed sdk.Explanation, changes int) {
	weighed.Labels = labels
	for _, belief := range model.Distributions(s.Knowledge, example.Shape, example.Beliefs) {
		weighed.LogProbability += math.Log(float64(belief[labels[0]]))
		if int(labels[0]) != model.Likeliest(belief) {
			changes++
		}
		labels = labels[1:]
	}
	return weighed, changes
}
