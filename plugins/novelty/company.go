package novelty

import (
	"context"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/vectors"
)

const (
	// rareShare is the estimate below which the scores get a second look.
	rareShare = 0.015
	// ampleHoldout is enough held-out items for any common new class to show in the plain scores.
	ampleHoldout = 200
	suspectPart  = 7 // one item in so many is a suspect
	mostSuspects = 4000
	companions   = 20
	companyLoops = 3
)

// byCompany gives each of the highest scores the mean of those nearest to it, a few times over. A rare
// class is outscored by the many odd items of known classes, but those lie apart and its items together.
// Held-out items are treated like the others, so they still show how known classes fare.
func byCompany(ctx context.Context, req *sdk.DetectRequest, pool, holdout []float32, threads int) (_, _ []float32, err error) {
	scores := slices.Concat(pool, holdout)
	suspects := highest(scores, min(len(scores)/suspectPart, mostSuspects))
	all := sdk.Matrix{Columns: req.Pool.Embeddings.Columns, Values: slices.Concat(req.Pool.Embeddings.Values, req.Holdout.Embeddings.Values)}
	looks := vectors.Units(vectors.Pick(all, suspects))
	near, err := newSpace(looks, threads).nearest(ctx, looks, companions)
	if err != nil {
		return nil, nil, err
	}
	for range companyLoops {
		before := slices.Clone(scores)
		for i, nearest := range near {
			var sum float32
			for _, n := range nearest {
				sum += before[suspects[n.index]]
			}
			scores[suspects[i]] = sum / float32(len(nearest))
		}
	}
	return scores[:len(pool)], scores[len(pool):], nil
}
