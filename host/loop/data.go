package loop

import (
	"context"
	"math"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

const (
	holdoutShare = 0.1
	mostHoldout  = 2000
	mostSearched = 10000 // examples; more no longer change which rules and classes are found
	// commonCount is how often an observation must occur for its frequency to be its chance.
	commonCount = 5
)

// data is the training examples, divided and weighed.
type data struct {
	// Rules and classes are proposed from searched, and a change is checked on holdout, which the
	// networks do not see until the rules are final. Without anything to propose, both are empty.
	searched, holdout []task.Example
	kept              []task.Example // all but holdout
	shapes            []*sdk.Shape
	meanWeight        float64
	logChance         map[question]float64
}

// A question is what an example asks of the logic.
type question struct {
	shape    *sdk.Shape
	observed *sdk.Observation
}

func (l *learner) prepare(ctx context.Context) error {
	all := l.Problem.Train
	l.data = &data{kept: all, shapes: distinctShapes(all)}
	for _, example := range all {
		l.data.meanWeight += example.Weight / float64(len(all))
	}
	if l.Problem.Bias != nil || slices.ContainsFunc(l.Problem.New, task.NewClasses.Possible) {
		l.data.divide(shuffled(l.random("holdout"), all))
	}
	return l.estimateChances(ctx)
}

func (d *data) divide(examples []task.Example) {
	var observed, silent []task.Example
	for _, example := range examples {
		if example.Observed != nil {
			observed = append(observed, example)
		} else {
			silent = append(silent, example)
		}
	}
	held := min(mostHoldout, int(holdoutShare*float64(len(observed))))
	d.holdout, observed = observed[:held], observed[held:]
	d.searched = observed[:min(len(observed), mostSearched)]
	d.kept = slices.Concat(observed, silent)
}

func distinctShapes(examples []task.Example) []*sdk.Shape {
	var shapes []*sdk.Shape
	seen := map[*sdk.Shape]bool{}
	for _, example := range examples {
		if !seen[example.Shape] {
			seen[example.Shape] = true
			shapes = append(shapes, example.Shape)
		}
	}
	return shapes
}

// estimateChances says how likely each observation is as a wrong target: about as likely as it is
// frequent. A target that is all but unique, such as a long sum, is far less likely than its count
// suggests, so it takes the chance that random labels give it.
func (l *learner) estimateChances(ctx context.Context) error {
	defer l.time("abduce")()
	counts := map[*sdk.Observation]int{}
	for _, example := range l.Problem.Train {
		counts[example.Observed]++
	}
	observed := float64(len(l.Problem.Train) - counts[nil])
	l.data.logChance = map[question]float64{}
	given := l.Problem.Knowledge
	rare := &sdk.AbduceRequest{Knowledge: &given}
	for _, example := range l.Problem.Train {
		asked := question{example.Shape, example.Observed}
		if _, done := l.data.logChance[asked]; done || example.Observed == nil {
			continue
		}
		l.data.logChance[asked] = math.Log(float64(counts[example.Observed]) / observed)
		if counts[example.Observed] < commonCount {
			rare.Examples = append(rare.Examples, sdk.Example{Shape: example.Shape, Observed: example.Observed})
		}
	}
	if len(rare.Examples) == 0 {
		return nil
	}
	response, err := l.Abduction.Abduce(ctx, rare)
	if err != nil {
		return err
	}
	for i, result := range response.Results {
		if asked := (question{rare.Examples[i].Shape, rare.Examples[i].Observed}); result.Outcome != sdk.Infeasible {
			l.data.logChance[asked] = min(l.data.logChance[asked], result.LogLikelihood)
		}
	}
	return nil
}

// perceive turns examples into evidence, by the networks as they now are.
func (l *learner) perceive(ctx context.Context, examples []task.Example) ([]sdk.Evidence, error) {
	defer l.time("perceive")()
	perceived, err := l.model().Perceive(ctx, examples)
	if err != nil {
		return nil, err
	}
	evidence := make([]sdk.Evidence, len(examples))
	for i, example := range examples {
		evidence[i] = sdk.Evidence{
			Example:   perceived[i],
			Weight:    example.Weight / l.data.meanWeight,
			LogChance: l.data.logChance[question{example.Shape, example.Observed}],
		}
	}
	return evidence, nil
}
