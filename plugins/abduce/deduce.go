package abduce

import (
	"context"

	"example.com/abl/plugins/internal/parallel"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic/ground"
)

// Deduce grounds each case with its labels as facts, so it also works where the program is too
// large to ground with them open.
func (b *backend) Deduce(ctx context.Context, req *sdk.DeduceRequest) (*sdk.DeduceResponse, error) {
	program, err := b.program(ctx, req.Knowledge, digestOfKnowledge(req.Knowledge))
	if err != nil {
		return nil, err
	}
	firsts := firstsOfKind(req.Cases)
	conclusions := make([]sdk.Conclusion, len(req.Cases))
	deduce := func(_, i int) error {
		if firsts[i] != i {
			return nil
		}
		grounding, err := program.Settle(ctx, req.Cases[i].Shape, req.Cases[i].Labels)
		if err == nil {
			conclusions[i] = grounding.Conclude()
		}
		return err
	}
	if err := parallel.Try(ctx, b.threads, len(req.Cases), deduce); err != nil {
		return nil, err
	}
	for i, first := range firsts {
		conclusions[i] = conclusions[first]
	}
	return &sdk.DeduceResponse{Conclusions: conclusions}, nil
}

// firstsOfKind returns, for each case, the index of the first that equals it.
func firstsOfKind(cases []sdk.Case) []int {
	type kind struct {
		shape  *sdk.Shape
		labels string
	}
	firsts, seen := make([]int, len(cases)), map[kind]int{}
	for i, c := range cases {
		k := kind{c.Shape, string(appendNumbers(nil, c.Labels...))}
		if _, ok := seen[k]; !ok {
			seen[k] = i
		}
		firsts[i] = seen[k]
	}
	return firsts
}

func (b *backend) Prove(ctx context.Context, req *sdk.ProveRequest) (*sdk.ProveResponse, error) {
	program, err := ground.New(ctx, req.Knowledge, ground.Options{Proofs: true})
	if err != nil {
		return nil, err
	}
	grounding, err := program.Settle(ctx, req.Case.Shape, req.Case.Labels)
	if err != nil {
		return nil, err
	}
	return &sdk.ProveResponse{Proofs: grounding.Prove()}, nil
}
