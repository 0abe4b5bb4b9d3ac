// Package novelty finds unlabelled items that belong to no known class.
//
// Its two detectors differ only in how they score an item. Both estimate the new share by
// comparing the pool's scores with those of held-out labelled items, and group what they mark.
package novelty

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/hashicorp/go-hclog"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
	"example.com/abl/sdk/vectors"
)

// A marker is what the detectors share.
type marker struct {
	log     hclog.Logger
	share   float64 // as the user gives it, or 0
	threads int
}

func (m *marker) configure(share float64, threads int) error {
	if share < 0 || share >= 1 {
		return mistake.Errorf("share is %v, but must be at least 0 and below 1", share)
	}
	m.share, m.threads = share, threads
	return nil
}

// propose marks and groups the pool, given its scores and those of the held-out items.
func (m *marker) propose(ctx context.Context, req *sdk.DetectRequest, pool, holdout []float32) (*sdk.DetectResponse, error) {
	if len(pool) == 0 {
		return nil, errors.New("there are no unlabelled items to look among")
	}
	estimate := estimateNew(req, pool, holdout)
	if estimate.share < rareShare && len(holdout) >= ampleHoldout {
		evenPool, evenHoldout, err := byCompany(ctx, req, pool, holdout, m.threads)
		if err != nil {
			return nil, err
		}
		if second := estimateNew(req, evenPool, evenHoldout); second.share >= estimate.share {
			pool, estimate = evenPool, second
		}
	}
	if m.share > 0 {
		estimate = shareEstimate{share: m.share, sure: max(1, int(m.share*float64(len(pool))))}
	}
	m.log.Debug("scored the pool", "share", estimate.share, "marked", estimate.sure)
	response := &sdk.DetectResponse{Scores: pool, Share: estimate.share, Marked: highest(pool, estimate.sure)}
	marked := vectors.Pick(req.Pool.Embeddings, response.Marked)
	for k := 1; k <= min(req.MaxGroups, marked.Rows()); k++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		response.Groupings = append(response.Groupings, vectors.Cluster(marked, k, req.Seed))
	}
	return response, nil
}

// highest returns the places of the n highest scores, best first.
func highest(scores []float32, n int) []int32 {
	order := make([]int32, len(scores))
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(scores[b], scores[a]) })
	return order[:n]
}
