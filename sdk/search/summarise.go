package search

import (
	"cmp"
	"math"
	"slices"

	"example.com/abl/sdk"
)

func (q *inquiry) weigh(labels []int32) sdk.Explanation {
	explanation, start := sdk.Explanation{Labels: labels}, 0
	for n, width := range q.space.widths {
		explanation.LogProbability += q.logs[start+int(labels[n])]
		start += width
	}
	return explanation
}

func moreProbable(a, b sdk.Explanation) int { return cmp.Compare(b.LogProbability, a.LogProbability) }

// summarise answers from the explanations that were found, which may be all that there are.
func (q *inquiry) summarise(req *sdk.AbduceRequest, found []sdk.Explanation, all bool) sdk.Abduced {
	switch {
	case len(found) == 0 && all:
		return sdk.Abduced{Outcome: sdk.Infeasible, LogLikelihood: math.Inf(-1)}
	case len(found) == 0:
		return sdk.Abduced{Outcome: sdk.Unknown, LogLikelihood: math.Inf(-1)}
	}
	greatest, weights, total := slices.MinFunc(found, moreProbable).LogProbability, make([]float64, len(found)), 0.0
	for i, explanation := range found {
		weights[i] = math.Exp(explanation.LogProbability - greatest)
		total += weights[i]
	}
	result := sdk.Abduced{Outcome: sdk.Feasible, LogLikelihood: greatest + math.Log(total), Best: best(found, req.Best)}
	if all {
		result.Outcome = sdk.Optimal
	}
	if req.Posteriors {
		result.Posteriors = q.posteriors(found, weights, total)
	}
	return result
}

func (q *inquiry) posteriors(found []sdk.Explanation, weights []float64, total float64) []float32 {
	sums, posteriors := make([]float64, len(q.logs)), make([]float32, len(q.logs))
	for i, explanation := range found {
		start := 0
		for n, width := range q.space.widths {
			sums[start+int(explanation.Labels[n])] += weights[i]
			start += width
		}
	}
	for i, sum := range sums {
		posteriors[i] = float32(sum / total)
	}
	return posteriors
}

// best copies the most probable explanations. Of equal ones, the first found comes first.
func best(found []sdk.Explanation, count int) (top []sdk.Explanation) {
	for _, next := range found {
		if len(top) >= count && (count <= 0 || moreProbable(next, top[count-1]) >= 0) {
			continue
		}
		at := len(top)
		for at > 0 && moreProbable(next, top[at-1]) < 0 {
			at--
		}
		next.Labels = slices.Clone(next.Labels)
		top = slices.Insert(top, at, next)[:min(count, len(top)+1)]
	}
	return top
}
