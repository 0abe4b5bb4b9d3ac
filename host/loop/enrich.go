package loop

import (
	"context"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/sdk"
)

// ampleInvolved is how many examples with a found class settle its rules.
const ampleInvolved = 1500

// enrich adds spare examples in which the networks see a found class, while the evidence has few.
// They are chosen without a look at their targets, so they favour no rule.
func (l *learner) enrich(ctx context.Context, evidence []sdk.Evidence) ([]sdk.Evidence, error) {
	if !anyFound(l.state.Theory) || len(l.data.spare) == 0 {
		return evidence, nil
	}
	wanted := ampleInvolved - len(slices.DeleteFunc(slices.Clone(evidence), l.seesOnlyKnown))
	for examples := range model.Batches(l.data.spare) {
		if wanted <= 0 {
			break
		}
		more, err := l.perceive(ctx, examples)
		if err != nil {
			return nil, err
		}
		more = slices.DeleteFunc(more, l.seesOnlyKnown)
		evidence, wanted = append(evidence, more...), wanted-len(more)
	}
	return evidence, nil
}

func (l *learner) seesOnlyKnown(example sdk.Evidence) bool {
	for concept, belief := range model.Distributions(&l.state.Knowledge, example.Shape, example.Beliefs) {
		if model.Likeliest(belief) >= len(belief)-l.state.Knowledge.Concepts[concept].Found {
			return false
		}
	}
	return true
}

func anyFound(theory Theory) bool {
	return slices.ContainsFunc(theory.Knowledge.Concepts, func(c sdk.Concept) bool { return c.Found > 0 })
}
