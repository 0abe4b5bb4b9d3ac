package loop

import (
	"context"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

const (
	holdoutShare = 0.1
	mostHoldout  = 2000
	mostSearched = 10000 // examples; more change the rules only where a found class is rare
)

// data is the training examples, divided and weighed.
type data struct {
	all []task.Example // but for those of weight 0
	// Rules and classes are proposed from searched, and a change is checked on holdout, which the
	// networks do not see until the rules are final. Without anything to propose, both are empty.
	searched, holdout []task.Example
	kept              []task.Example // all but holdout
	spare             []task.Example // those of kept that observe something, but are not searched
	shapes            []*sdk.Shape
	abstains          bool // see sdk.InduceRequest
	meanWeight        float64
	chances           *model.Chances
}

func (l *learner) prepare(ctx context.Context) error {
	all := l.Problem.Train
	if weightless := func(example task.Example) bool { return example.Weight == 0 }; slices.ContainsFunc(all, weightless) {
		all = slices.DeleteFunc(slices.Clone(all), weightless)
	}
	l.data = &data{all: all, kept: all, shapes: task.DistinctShapes(l.Problem.Train), abstains: alwaysSomeTarget(all)}
	for _, example := range all {
		l.data.meanWeight += example.Weight / float64(len(all))
	}
	if l.Problem.Bias != nil || slices.ContainsFunc(l.Problem.New, task.NewClasses.Possible) {
		l.data.divide(shuffled(l.random("holdout"), all))
	}
	var err error
	if l.style, err = l.chooseStyle(ctx); err != nil {
		return err
	}
	l.data.chances, err = model.EstimateChances(ctx, l.Abduction, &l.Problem.Knowledge, all, all)
	return err
}

// divide takes the examples over.
func (d *data) divide(examples []task.Example) {
	var silent []task.Example
	observed := examples[:0]
	for _, example := range examples {
		if example.Observed != nil {
			observed = append(observed, example)
		} else {
			silent = append(silent, example)
		}
	}
	held := min(mostHoldout, int(holdoutShare*float64(len(observed))))
	end := min(len(observed), held+mostSearched)
	d.holdout, d.searched, d.spare = observed[:held], observed[held:end], observed[end:]
	d.kept = append(observed, silent...)[held:]
}

// alwaysSomeTarget reports whether the examples choose among targets, and "none" is never the choice.
func alwaysSomeTarget(examples []task.Example) bool {
	choices := map[*sdk.Observation]bool{}
	for _, example := range examples {
		if example.Observed == nil {
			continue
		}
		if len(example.Observed.True) == 0 {
			return false
		}
		choices[example.Observed] = true
	}
	return len(choices) > 1
}

// perceive turns examples into evidence for judging rules and classes. It takes back most of what
// smoothing has taught the networks to give every class, or a rare rule's few examples could as
// well be explained by a misread item.
func (l *learner) perceive(ctx context.Context, examples []task.Example) ([]sdk.Evidence, error) {
	evidence, err := l.glance(ctx, examples)
	for _, example := range evidence {
		for _, belief := range model.Distributions(&l.state.Knowledge, example.Shape, example.Beliefs) {
			for class, p := range belief {
				belief[class] = max(p-2*smoothing/float32(len(belief)), p/10)
			}
			scaleTo(1, belief)
		}
	}
	return evidence, err
}

// glance turns examples into evidence, with the beliefs as the networks give them.
func (l *learner) glance(ctx context.Context, examples []task.Example) ([]sdk.Evidence, error) {
	evidence, _, err := l.see(ctx, examples, false)
	return evidence, err
}

func (l *learner) see(ctx context.Context, examples []task.Example, embed bool) ([]sdk.Evidence, [][]model.Look, error) {
	defer l.time("perceive")()
	perceived, looks, err := l.model().See(ctx, examples, embed)
	if err != nil {
		return nil, nil, err
	}
	evidence := make([]sdk.Evidence, len(examples))
	for i, example := range examples {
		evidence[i] = sdk.Evidence{
			Example:   perceived[i],
			Weight:    example.Weight / l.data.meanWeight,
			LogChance: l.data.chances.Log(example),
		}
	}
	return evidence, looks, nil
}
