// Package exhaustive is a reasoner for the host's tests, which may not import the plugins.
// It tries every labelling, so it suits only small examples.
package exhaustive

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/ground"
)

// An Abducer is an sdk.Prover that gives no posteriors. Its zero value is ready for use.
type Abducer struct {
	Asked int // how many examples it has abduced
}

// Describe implements sdk.Backend.
func (*Abducer) Describe(context.Context) (*sdk.Description, error) {
	return &sdk.Description{Name: "exhaustive", Service: sdk.Abduction, Capabilities: []sdk.Capability{sdk.Proves}}, nil
}

// Configure implements sdk.Backend.
func (*Abducer) Configure(context.Context, *sdk.Config) error { return nil }

// Deduce implements sdk.Abducer.
func (*Abducer) Deduce(ctx context.Context, req *sdk.DeduceRequest) (*sdk.DeduceResponse, error) {
	program, err := ground.New(ctx, req.Knowledge, ground.Options{})
	if err != nil {
		return nil, err
	}
	response := new(sdk.DeduceResponse)
	for _, c := range req.Cases {
		settled, err := program.Settle(ctx, c.Shape, c.Labels)
		if err != nil {
			return nil, err
		}
		response.Conclusions = append(response.Conclusions, settled.Conclude())
	}
	return response, nil
}

// Prove implements sdk.Prover.
func (*Abducer) Prove(ctx context.Context, req *sdk.ProveRequest) (*sdk.ProveResponse, error) {
	program, err := ground.New(ctx, req.Knowledge, ground.Options{Proofs: true})
	if err != nil {
		return nil, err
	}
	settled, err := program.Settle(ctx, req.Case.Shape, req.Case.Labels)
	if err != nil {
		return nil, err
	}
	return &sdk.ProveResponse{Proofs: settled.Prove()}, nil
}

// Abduce implements sdk.Abducer.
func (a *Abducer) Abduce(ctx context.Context, req *sdk.AbduceRequest) (*sdk.AbduceResponse, error) {
	a.Asked += len(req.Examples)
	var cases []sdk.Case
	ends := make([]int, len(req.Examples))
	for i, example := range req.Examples {
		cases = append(cases, Cases(req.Knowledge.Concepts, example.Shape)...)
		ends[i] = len(cases)
	}
	deduced, err := a.Deduce(ctx, &sdk.DeduceRequest{Knowledge: req.Knowledge, Cases: cases})
	if err != nil {
		return nil, err
	}
	response, next := new(sdk.AbduceResponse), 0
	for i, example := range req.Examples {
		var found []sdk.Explanation
		for ; next < ends[i]; next++ {
			if labels := cases[next].Labels; explains(deduced.Conclusions[next], example.Observed) {
				found = append(found, sdk.Explanation{Labels: labels, LogProbability: logProbability(req.Knowledge.Concepts, example, labels)})
			}
		}
		response.Results = append(response.Results, summarise(found, req.Best))
	}
	return response, nil
}

// Cases lists every labelling of a shape.
func Cases(concepts []sdk.Concept, shape *sdk.Shape) []sdk.Case {
	cases := []sdk.Case{{Shape: shape}}
	for _, width := range widths(concepts, shape) {
		var longer []sdk.Case
		for _, c := range cases {
			for class := range int32(width) {
				longer = append(longer, sdk.Case{Shape: shape, Labels: append(slices.Clip(c.Labels), class)})
			}
		}
		cases = longer
	}
	return cases
}

func widths(concepts []sdk.Concept, shape *sdk.Shape) (widths []int) {
	for _, slot := range shape.Slots {
		for _, concept := range slot.Concepts {
			widths = append(widths, concepts[concept].Width())
		}
	}
	return widths
}

func explains(concluded sdk.Conclusion, observed *sdk.Observation) bool {
	if concluded.Violated || observed == nil {
		return !concluded.Violated
	}
	return slices.Equal(observed.True, slices.DeleteFunc(concluded.Targets, func(text string) bool {
		atom, _ := logic.ParseAtom(text)
		return !slices.Contains(observed.Predicates, atom.Predicate())
	}))
}

func logProbability(concepts []sdk.Concept, example sdk.Example, labels []int32) (sum float64) {
	start := 0
	for i, width := range widths(concepts, example.Shape) {
		p := 1 / float64(width)
		if example.Beliefs != nil {
			p = float64(example.Beliefs[start+int(labels[i])])
		}
		sum, start = sum+math.Log(p), start+width
	}
	return sum
}

func summarise(found []sdk.Explanation, best int) sdk.Abduced {
	total := 0.0
	for _, explanation := range found {
		total += math.Exp(explanation.LogProbability)
	}
	if total == 0 {
		return sdk.Abduced{Outcome: sdk.Infeasible, LogLikelihood: math.Inf(-1)}
	}
	slices.SortStableFunc(found, func(a, b sdk.Explanation) int { return cmp.Compare(b.LogProbability, a.LogProbability) })
	return sdk.Abduced{Outcome: sdk.Optimal, LogLikelihood: math.Log(total), Best: found[:min(best, len(found))]}
}
