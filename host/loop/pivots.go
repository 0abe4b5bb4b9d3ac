package loop

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// A yes/no target is lopsided when random labels all but settle it, as they do "some item of the
// bag is positive". Posteriors then mislead: many small beliefs add up to a probable target
// that the likeliest labelling does not give, and the longest examples drown the rest. So such a
// task weighs every example alike, and stresses its pivots: the labels that the answer turns on.
const (
	lopsidedChance = 0.15
	leastLopsided  = 3   // items
	pivotBudget    = 0.4 // of the main cycle's; drawing the pivots wastes few steps
	pivotWeight    = 0.5 // against that of all the posteriors of an example
	hardening      = 8   // a power
	negligible     = 1e-30
)

// rivals maps each observation of a lopsided target to the other one.
type rivals map[*sdk.Observation]*sdk.Observation

// findRivals returns nil unless the task is lopsided, and has nothing to learn but yes/no labels of feature vectors.
func (l *learner) findRivals(ctx context.Context) (rivals, error) {
	var sides []*sdk.Observation
	var longest task.Example
	for _, example := range l.data.all {
		if example.Observed != nil && len(sides) <= 2 && !slices.Contains(sides, example.Observed) {
			sides = append(sides, example.Observed)
		}
		if len(example.Items) > len(longest.Items) {
			longest = example
		}
	}
	if len(sides) != 2 || len(longest.Items) < leastLopsided || !l.hasPivots() {
		return nil, nil
	}
	response, err := l.Abduction.Abduce(ctx, &sdk.AbduceRequest{
		Knowledge: &l.Problem.Knowledge,
		Examples:  []sdk.Example{{Shape: longest.Shape, Observed: sides[0]}, {Shape: longest.Shape, Observed: sides[1]}},
	})
	if err != nil || math.Abs(response.Results[0].LogLikelihood-response.Results[1].LogLikelihood) < math.Log(1/lopsidedChance-1) {
		return nil, err
	}
	return rivals{sides[0]: sides[1], sides[1]: sides[0]}, nil
}

func (l *learner) hasPivots() bool {
	p := l.Problem
	return len(p.Knowledge.Targets) == 1 && p.Knowledge.Targets[0].Arity == 0 && len(p.Kinds) == 1 && p.Kinds[0].Items.Shape.IsVector() &&
		!slices.ContainsFunc(l.model().Heads(0), func(classes int) bool { return classes != 2 }) &&
		p.Bias == nil && !slices.ContainsFunc(p.New, task.NewClasses.Possible) && !p.Select.Hard() &&
		!slices.ContainsFunc(p.Frequencies, func(shares []float64) bool { return shares != nil })
}

// pivotLessons draws as many labels as the examples have items, about equally many from each example.
func (l *learner) pivotLessons(ctx context.Context, examples []task.Example, fitted fit, random *rand.Rand) ([]*lesson, error) {
	contrary := slices.Clone(fitted.evidence)
	for i := range contrary {
		contrary[i].Observed = l.data.rivals[contrary[i].Observed]
	}
	opposed, err := l.abduce(ctx, &l.state.Knowledge, contrary, true)
	if err != nil {
		return nil, err
	}
	stakes := newLesson(l.model().Heads(0), countItems(examples))
	for i, example := range examples {
		first := len(stakes.targets.Values)
		for _, item := range example.Items {
			stakes.add(item.Row)
		}
		if example.Observed != nil && fitted.results[i].Posteriors != nil {
			stake(stakes.targets.Values[first:], fitted.revised(i), opposed.revised(i), float32(fitted.evidence[i].Weight))
		}
	}
	return []*lesson{stakes.resample(random)}, nil
}

// stake shares an example's weight evenly among its labels, by their sharpened posteriors. The classes
// that its target favours over the rival get more, by the square of their lead.
func stake(stakes, posteriors, opposed []float32, weight float32) {
	for i, p := range posteriors {
		lead := max(0, p-opposed[i])
		stakes[i] = lead * lead
	}
	if sum(stakes) > negligible {
		scaleTo(pivotWeight*weight, stakes)
	}
	each := 2 * weight / float32(len(posteriors))
	for i, p := range posteriors {
		other := posteriors[i^1]
		stakes[i] += each * p * p / (p*p + other*other)
	}
}

// resample returns as many rows, drawn evenly in proportion to their weight, and each of weight 1.
// Weighting them instead would spend most steps on items that count for nothing.
func (l *lesson) resample(random *rand.Rand) *lesson {
	drawn := newLesson(l.heads, len(l.rows))
	pace := float64(sum(l.targets.Values)) / float64(len(l.rows))
	if pace == 0 {
		return drawn
	}
	due := random.Float64()
	for i, row := range l.rows {
		target := l.targets.Row(i)
		for due += float64(sum(target)) / pace; due >= 1 && len(drawn.rows) < len(l.rows); due-- {
			scaleTo(1, target)
			copy(drawn.add(row), target)
		}
	}
	return drawn
}

// harden makes beliefs all but certain, so that an example is judged by its likeliest labelling.
func harden(evidence []sdk.Evidence) {
	for _, example := range evidence {
		for belief := range slices.Chunk(example.Beliefs, 2) {
			for class, p := range belief {
				belief[class] = float32(max(math.Pow(float64(p), hardening), negligible))
			}
			scaleTo(1, belief)
		}
	}
}
