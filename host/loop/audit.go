package loop

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// worryingShare of unexplained examples is more than misread items account for.
const worryingShare = 0.03

// audit looks at every training example with the final networks, to list those that stay
// unexplained and to measure the found classes.
func (l *learner) audit(ctx context.Context) error {
	counted := newCensus(&l.state.Knowledge)
	for examples := range model.Batches(l.data.all) {
		unexplained, fitted, err := l.unexplainedAmong(ctx, examples)
		if err != nil {
			return err
		}
		l.state.Unexplained = append(l.state.Unexplained, unexplained...)
		l.state.Approximated += fitted.approximated()
		counted.add(fitted.evidence)
	}
	for c, concept := range l.state.Knowledge.Concepts {
		for class := len(concept.Classes) - concept.Found; class < len(concept.Classes); class++ {
			l.state.NewClasses = append(l.state.NewClasses, NewClass{concept.Name, concept.Classes[class], counted.share(c, class)})
		}
	}
	if counted.hasCollapsed() {
		l.warn("the networks see every item alike, so training has failed; try a lower perception.rate, or look for extreme values in the items")
	}
	l.warnOfDoubts()
	return l.warnOfStall(ctx)
}

func (l *learner) unexplainedAmong(ctx context.Context, examples []task.Example) (origins []string, fitted fit, err error) {
	evidence, err := l.perceive(ctx, examples)
	if err != nil {
		return nil, fitted, err
	}
	l.style.judge(evidence)
	if fitted, err = l.abduce(ctx, &l.state.Knowledge, evidence, false); err != nil {
		return nil, fitted, err
	}
	for i, example := range examples {
		if !fitted.explains(i) {
			origins = append(origins, example.Origin)
		}
	}
	return origins, fitted, nil
}

// approximated counts the results that are not exact.
func (f fit) approximated() (count int) {
	for _, result := range f.results {
		if result.IsApproximate() {
			count++
		}
	}
	return count
}

// setAsideUnexplained takes a last look at the held-out examples. A network can learn by heart
// whatever labels make a wrong program fit a small table, and then only these show the fault.
// If they do, their targets stay untaught, so that the audit can still point to them.
func (l *learner) setAsideUnexplained(ctx context.Context) error {
	unexplained, _, err := l.unexplainedAmong(ctx, l.data.holdout)
	if clearlyAbove(len(unexplained), len(l.data.holdout), worryingShare) {
		l.state.SetAside = slices.Sorted(slices.Values(unexplained))
	}
	return err
}

func (l *learner) warnOfDoubts() {
	left, all := len(l.state.Unexplained), len(l.data.all)
	worrying := float64(left) > worryingShare*float64(all)
	doubt := fmt.Sprintf("%d of %d training examples are unexplained", left, all)
	if aside := len(l.state.SetAside); aside > 0 && !worrying {
		worrying, doubt = true, fmt.Sprintf("%d of %d held-out training examples are unexplained", aside, len(l.data.holdout))
	}
	searched := l.state.Induction != nil
	switch {
	case searched && len(l.state.Rules) == 0 && (worrying || len(l.state.NewClasses) > 0):
		l.warn("no rule in the bias was kept, so the program is unchanged; %s", doubt)
	case worrying:
		l.warn("%s: their targets are wrong, the program lacks something, or perception failed", doubt)
	}
	if searched && l.state.Induction.TimedOut {
		l.warn("the search for rules reached induction.timeout, so another run may find other rules")
	}
}

// A census counts the items that the networks put in each class of each concept.
type census struct {
	knowledge *sdk.Knowledge
	counts    [][]float64
	totals    []float64
}

func newCensus(knowledge *sdk.Knowledge) *census {
	c := &census{knowledge: knowledge, totals: make([]float64, len(knowledge.Concepts))}
	for _, concept := range knowledge.Concepts {
		c.counts = append(c.counts, make([]float64, concept.Width()))
	}
	return c
}

func (c *census) add(evidence []sdk.Evidence) {
	for _, example := range evidence {
		for concept, belief := range model.Distributions(c.knowledge, example.Shape, example.Beliefs) {
			c.counts[concept][model.Likeliest(belief)]++
			c.totals[concept]++
		}
	}
}

// hasCollapsed reports whether each concept has all its items in one class, as after steps that were too large.
func (c *census) hasCollapsed() bool {
	const fewest = 100 // labels, or it could be chance
	for concept, counts := range c.counts {
		if slices.Max(counts) < c.totals[concept] {
			return false
		}
	}
	return floats.Sum(c.totals) >= fewest
}

func (c *census) share(concept, class int) float64 {
	return c.counts[concept][class] / max(1, c.totals[concept])
}
