package loop

import (
	"context"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/sdk"
)

const (
	auditChunk = 8192 // examples at a time, to bound memory
	// worryingShare of unexplained examples is more than misread items account for.
	worryingShare = 0.03
)

// audit looks at every training example with the final networks, to list those that stay
// unexplained and to measure the found classes.
func (l *learner) audit(ctx context.Context) error {
	counted := newCensus(&l.state.Knowledge)
	for examples := range slices.Chunk(l.Problem.Train, auditChunk) {
		evidence, err := l.perceive(ctx, examples)
		if err != nil {
			return err
		}
		fitted, err := l.abduce(ctx, &l.state.Knowledge, evidence, false)
		if err != nil {
			return err
		}
		for i, example := range examples {
			if !fitted.explains(i) {
				l.state.Unexplained = append(l.state.Unexplained, example.Origin)
			}
		}
		counted.add(evidence)
	}
	for c, concept := range l.state.Knowledge.Concepts {
		for class := len(concept.Classes) - concept.Found; class < len(concept.Classes); class++ {
			l.state.NewClasses = append(l.state.NewClasses, NewClass{concept.Name, concept.Classes[class], counted.share(c, class)})
		}
	}
	l.warnOfDoubts()
	return nil
}

func (l *learner) warnOfDoubts() {
	left, all := len(l.state.Unexplained), len(l.Problem.Train)
	worrying := float64(left) > worryingShare*float64(all)
	searched := l.state.Induction != nil
	switch {
	case searched && len(l.state.Rules) == 0 && (worrying || len(l.state.NewClasses) > 0):
		l.warn("no rule in the bias was kept, so the program is unchanged; %d of %d training examples are unexplained", left, all)
	case worrying:
		l.warn("%d of %d training examples are unexplained: their targets are wrong, the program lacks something, or perception failed", left, all)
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

func (c *census) share(concept, class int) float64 {
	return c.counts[concept][class] / max(1, c.totals[concept])
}
