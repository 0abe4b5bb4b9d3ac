// Package witness looks for an input that shows something about a program, among every
// labelling of some shapes. It writes the question as rules, and an Abducer answers it.
package witness

import (
	"context"
	"errors"

	"example.com/abl/sdk"
)

// ErrUndecided says that the Abducer neither found a witness nor proved that there is none.
var ErrUndecided = errors.New("the reasoner could not search every labelling")

const (
	// Shapes are searched in batches that double up to mostBatch, so that a search stops soon after a find.
	firstBatch, mostBatch = 16, 4096
	// patience is how many shapes may be undecided. Each spends a whole budget, and none can prove anything.
	patience = 32
)

// Find returns a case of the first shape that has one which meets the constraints and derives the
// goal, a target without arguments. It returns nil if there is none.
func Find(ctx context.Context, abducer sdk.Abducer, knowledge *sdk.Knowledge, goal string, shapes []*sdk.Shape) (*sdk.Case, error) {
	observed := &sdk.Observation{Predicates: []sdk.Predicate{{Name: goal}}, True: []string{goal}}
	undecided := 0
	for size := firstBatch; len(shapes) > 0 && undecided < patience; size = min(2*size, mostBatch) {
		some := shapes[:min(size, len(shapes))]
		shapes = shapes[len(some):]
		request := &sdk.AbduceRequest{Knowledge: knowledge, Best: 1}
		for _, shape := range some {
			request.Examples = append(request.Examples, sdk.Example{Shape: shape, Observed: observed})
		}
		response, err := abducer.Abduce(ctx, request)
		if err != nil {
			return nil, err
		}
		for i, result := range response.Results {
			if len(result.Best) > 0 {
				return &sdk.Case{Shape: some[i], Labels: result.Best[0].Labels}, nil
			}
			if result.Outcome != sdk.Infeasible {
				undecided++
			}
		}
	}
	if undecided > 0 {
		return nil, ErrUndecided
	}
	return nil, nil
}
