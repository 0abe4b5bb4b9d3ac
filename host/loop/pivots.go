package loop

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/vectors"
)

// A yes/no target is lopsided when random labels all but settle it, as they do "some item of the
// bag is positive". Posteriors then mislead: many small beliefs add up to a probable target
// that the likeliest labelling does not give, and the longest examples drown the rest. So such a
// task weighs every example alike, and teaches only its pivots: the labels that the answer turns on.
const (
	lopsidedChance = 0.15
	leastLopsided  = 3   // items
	pivotBudget    = 0.4 // of the main cycle's, for vectors; drawing the pivots wastes few steps
	mostPivots     = 16  // in an example, or a long one would teach little but its average item
	pivotExamples  = 16  // in a stretch, at least
	pivotStretches = 32  // at least
	hardening      = 8   // a power
	negligible     = 1e-30
)

// lopsided is a learner with the two observations of its target. Random labels give the usual one.
type lopsided struct {
	*learner
	usual, rare *sdk.Observation
}

func (l *learner) suitPivots(ctx context.Context, s *style) error {
	found, err := l.findLopsided(ctx)
	if found == nil {
		return err
	}
	examples := len(l.data.all)
	if l.Problem.Kinds[0].Items.Shape.IsVector() {
		s.main *= pivotBudget
	}
	s.fewest = min(pivotExamples, examples)
	s.leastItems = pivotStretches * s.fewest * countItems(l.data.all) / examples
	s.trustsStarts = true
	s.lessons, s.conclude, s.judge = found.pivotLessons, found.setThreshold, l.harden
	s.kinds[0].firm = func(*lesson, float64, float64) {} // pivots are sharp already
	return nil
}

// findLopsided returns nil unless the task is lopsided, and has nothing to learn but yes/no labels that are not those of scenes.
func (l *learner) findLopsided(ctx context.Context) (*lopsided, error) {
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
	if response.Results[0].LogLikelihood < response.Results[1].LogLikelihood {
		slices.Reverse(sides)
	}
	return &lopsided{l, sides[0], sides[1]}, nil
}

func (l *learner) hasPivots() bool {
	p := l.Problem
	return len(p.Knowledge.Targets) == 1 && p.Knowledge.Targets[0].Arity == 0 && len(p.Kinds) == 1 && !l.isScene(0) &&
		!slices.ContainsFunc(l.model().Heads(0), func(classes int) bool { return classes != 2 }) &&
		p.Bias == nil && !slices.ContainsFunc(p.New, task.NewClasses.Possible) && !p.Select.Hard() &&
		!slices.ContainsFunc(p.Frequencies, func(shares []float64) bool { return shares != nil })
}

// pivotLessons draws as many labels as the examples have items, about equally many from each example.
func (l *lopsided) pivotLessons(ctx context.Context, examples []task.Example, fitted fit, random *rand.Rand) ([]*lesson, error) {
	opposed, err := l.oppose(ctx, fitted.evidence)
	if err != nil {
		return nil, err
	}
	return []*lesson{l.stakes(examples, fitted, opposed).resample(countItems(examples), random)}, nil
}

// oppose abduces each example under the target that it does not have.
func (l *lopsided) oppose(ctx context.Context, evidence []sdk.Evidence) (fit, error) {
	contrary := slices.Clone(evidence)
	for i, example := range evidence {
		if contrary[i].Observed = l.usual; example.Observed == l.usual {
			contrary[i].Observed = l.rare
		}
	}
	return l.abduce(ctx, &l.state.Knowledge, contrary, true)
}

func (l *lopsided) stakes(examples []task.Example, fitted, opposed fit) *lesson {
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
	return stakes
}

// stake shares an example's weight among the classes that its target favours most over the rival, by the odds
// of their lead. Where any one item can settle the target, that is a softmax of the items' logits.
func stake(stakes, posteriors, opposed []float32, weight float32) {
	const certain = 1.001 // keeps the odds finite
	for i, p := range posteriors {
		lead := max(0, p-opposed[i])
		stakes[i] = lead / (certain - lead)
	}
	least := slices.Sorted(slices.Values(stakes))[max(0, len(stakes)-mostPivots)]
	for i := range stakes {
		if stakes[i] < least {
			stakes[i] = 0
		}
	}
	if vectors.Sum(stakes) > negligible {
		scaleTo(weight, stakes)
	}
}

// resample returns so many rows, drawn evenly in proportion to their weight, and each of weight 1.
// Weighting them instead would spend most steps on items that count for nothing.
func (l *lesson) resample(count int, random *rand.Rand) *lesson {
	drawn := newLesson(l.heads, count)
	pace := float64(vectors.Sum(l.targets.Values)) / float64(count)
	if pace == 0 {
		return drawn
	}
	due := random.Float64()
	for i, row := range l.rows {
		target := l.targets.Row(i)
		for due += float64(vectors.Sum(target)) / pace; due >= 1 && len(drawn.rows) < count; due-- {
			scaleTo(1, target)
			copy(drawn.add(row), target)
		}
	}
	return drawn
}

// harden makes beliefs all but certain, so that an example is judged by its likeliest labelling.
func (l *learner) harden(evidence []sdk.Evidence) {
	for _, example := range evidence {
		for _, belief := range model.Distributions(&l.state.Knowledge, example.Shape, example.Beliefs) {
			greatest := slices.Max(belief)
			for class, p := range belief {
				belief[class] = float32(max(math.Pow(float64(p/greatest), hardening), negligible))
			}
			scaleTo(1, belief)
		}
	}
}
