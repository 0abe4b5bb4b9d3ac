package reduce

import (
	"context"
	"errors"

	"example.com/abl/sdk"
	"example.com/abl/sdk/ilp"
	"example.com/abl/sdk/logic"
)

// A Search finds rules for a plain task. Its context ends at the time limit, and it may then return
// the best so far beside the context's error.
type Search func(context.Context, *ilp.Plain) ([]logic.Rule, error)

// Textbook makes a learner for the whole loop, and for abl learn, of a search that knows only
// positive and negative atoms.
func Textbook(name string, search Search) *Learner {
	return &Learner{Name: name, Dialect: sdk.ASP, Solve: search.solve}
}

func (search Search) solve(ctx context.Context, req *sdk.InduceRequest) (*sdk.InduceResponse, error) {
	task, err := ilp.NewPlain(req)
	if err != nil {
		return nil, err
	}
	limited := ctx
	if req.Timeout > 0 {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, req.Timeout)
		defer cancel()
	}
	rules, err := search(limited, task)
	response := &sdk.InduceResponse{TimedOut: errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil}
	if err != nil && !response.TimedOut {
		return nil, err
	}
	if len(rules) == 0 {
		return response, nil
	}
	var hypothesis sdk.Hypothesis
	for _, rule := range rules {
		text, err := ilp.FormatRule(req.Knowledge.Dialect, rule)
		if err != nil {
			return nil, err
		}
		hypothesis.Rules, hypothesis.Cost = append(hypothesis.Rules, text), hypothesis.Cost+float64(task.Bias.Length(rule))
	}
	response.Outcome, response.Hypotheses = sdk.Feasible, []sdk.Hypothesis{hypothesis}
	return response, nil
}
