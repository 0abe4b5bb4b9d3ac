package search

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/abl/sdk"
)

// A table has the conclusions of every labelling of a small space, or of a sample of a large one.
type table struct {
	labellings  [][]int32
	conclusions []int32
	bySight     map[*view]map[string][]int32 // indices into labellings
}

// draws is the size of the sample for a space's table, or 0 if the table is complete.
func (b *batch) draws(s *space) int {
	switch {
	case b.isSmall(s):
		return 0
	case s.shape.Context != "" && b.req.Best == 0 && !b.req.Posteriors:
		return 1 + b.options.Budget/contextSample
	case s.size <= float64(b.options.Budget):
		return 0
	}
	return b.options.Budget
}

// tabulate makes the tables that are lacking.
func (b *batch) tabulate(ctx context.Context, inquiries []*inquiry) error {
	var lacking []*space
	var cases []sdk.Case
	for _, q := range inquiries {
		if q.walk == nil && q.space.tables[b.draws(q.space)] == nil && !slices.Contains(lacking, q.space) {
			lacking = append(lacking, q.space)
			for _, labels := range b.listing(q.space) {
				cases = append(cases, sdk.Case{Shape: q.space.shape, Labels: labels})
			}
		}
	}
	numbers, err := b.deduce(ctx, cases)
	if err != nil {
		return err
	}
	for _, s := range lacking {
		labellings := b.listing(s)
		s.tables[b.draws(s)] = &table{labellings, numbers[:len(labellings)], map[*view]map[string][]int32{}}
		numbers = numbers[len(labellings):]
		b.cache.bytes += 8 * len(labellings)
	}
	return nil
}

// listing returns the labellings of a space's table. Spaces of equal widths share them.
func (b *batch) listing(s *space) [][]int32 {
	draws := b.draws(s)
	key := fmt.Sprint(draws, s.widths)
	if b.theory.listings[key] == nil {
		if draws == 0 {
			b.theory.listings[key] = everyLabelling(s.widths, int(s.size))
		} else {
			b.theory.listings[key] = sample(s.widths, draws)
		}
		b.cache.bytes += len(b.theory.listings[key]) * (24 + 4*len(s.widths))
	}
	return b.theory.listings[key]
}

func everyLabelling(widths []int, count int) [][]int32 {
	labellings := make([][]int32, count)
	for i := range labellings {
		labellings[i] = make([]int32, len(widths))
		for n, rest := len(widths)-1, i; n >= 0; n, rest = n-1, rest/widths[n] {
			labellings[i][n] = int32(rest % widths[n])
		}
	}
	return labellings
}

// sample draws labellings, always the same ones, and drops those that it draws again.
func sample(widths []int, draws int) [][]int32 {
	random, labellings := rand.New(rand.NewPCG(0, 0)), make([][]int32, draws)
	for i := range labellings {
		for _, width := range widths {
			labellings[i] = append(labellings[i], random.Int32N(int32(width)))
		}
	}
	slices.SortFunc(labellings, slices.Compare)
	return slices.CompactFunc(labellings, slices.Equal)
}

func (t *table) answer(req *sdk.AbduceRequest, q *inquiry) sdk.Abduced {
	indices := t.index(q.view)[q.observed]
	found := make([]sdk.Explanation, 0, len(indices))
	for _, i := range indices {
		if explanation := q.weigh(t.labellings[i]); !math.IsInf(explanation.LogProbability, -1) {
			found = append(found, explanation)
		}
	}
	if q.space.size == float64(len(t.labellings)) {
		return q.summarise(req, found, true)
	}
	result := q.summarise(req, found, false)
	result.LogLikelihood = math.Log(float64(len(found)) / float64(len(t.labellings)))
	return result
}

func (t *table) index(v *view) map[string][]int32 {
	if t.bySight[v] == nil {
		index := map[string][]int32{}
		for i, number := range t.conclusions {
			index[v.sight(number)] = append(index[v.sight(number)], int32(i))
		}
		t.bySight[v] = index
	}
	return t.bySight[v]
}
