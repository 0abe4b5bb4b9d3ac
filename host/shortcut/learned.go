package shortcut

import (
	"context"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/bias"
)

// Defer takes back a finding about rules that learning must still complete. It stands if learned rules
// may name the classes concerned, since such rules can be relabelled along with them.
func (f *Finding) Defer(allowed *bias.Bias) *Finding {
	namesClasses := func(mode bias.Mode) bool { return slices.ContainsFunc(mode.ConstantTypes(), f.Affects) }
	if !f.Found() || slices.ContainsFunc(slices.Concat(allowed.Heads, allowed.Bodies), namesClasses) {
		return f
	}
	return &Finding{
		Unidentified: []Unidentified{}, Deferred: true,
		Message: "whether the targets tell the classes apart depends on the rules to be learned, so a run looks for shortcuts once it has them",
	}
}

// FindUnder settles a deferred finding, with the knowledge that a run has learned.
func FindUnder(ctx context.Context, learned *sdk.Knowledge, problem *task.Problem, abducer sdk.Abducer) (*Finding, error) {
	final := *problem
	final.Knowledge, final.Bias = *learned, nil
	finding, err := Find(ctx, &final, abducer)
	if finding != nil || err != nil {
		return finding, err
	}
	return &Finding{
		Unidentified: []Unidentified{},
		Message:      "the learned rules tell the classes apart, but they come from the same targets, so other rules with other labels may fit as well",
	}, nil
}
