// Package witness looks for an input that shows something about a program, among every
// labelling of some shapes. It writes the question as rules, and an Abducer answers it.
package witness

import (
	"context"
	"errors"
	"slices"

	"example.com/abl/sdk"
)

// ErrUndecided says that the Abducer neither found a witness nor proved that there is none.
var ErrUndecided = errors.New("the reasoner could not search every labelling")

// batch is how many shapes are searched in one call, so that a search stops soon after a find.
const batch = 512

// Find returns a case of the first shape that has one which meets the constraints and derives the
// goal, a target without arguments. It returns nil if there is none.
func Find(ctx context.Context, abducer sdk.Abducer, knowledge *sdk.Knowledge, goal string, shapes []*sdk.Shape) (*sdk.Case, error) {
	observed := &sdk.Observation{Predicates: []sdk.Predicate{{Name: goal}}, True: []string{goal}}
	var undecided error
	for some := range slices.Chunk(shapes, batch) {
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
				undecided = ErrUndecided
			}
		}
	}
	return nil, undecided
}
