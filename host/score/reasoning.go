package score

import (
	"context"
	"slices"

	"example.com/abl/host/task"
	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
)

func (s *scorer) reasoningAccuracy(ctx context.Context, observed []sdk.Example) (*float64, error) {
	if len(observed) == 0 {
		return nil, nil
	}
	answers, err := s.model.Conclude(ctx, observed)
	if err != nil {
		return nil, err
	}
	right := 0
	for i, answer := range answers {
		if s.isRight(answer.Conclusion, observed[i].Observed) {
			right++
		}
	}
	return share(right, len(answers)), nil
}

func (s *scorer) ruleAccuracy(ctx context.Context) (*float64, error) {
	knowledge, classes := s.withEveryTrueClass()
	request := &sdk.DeduceRequest{Knowledge: knowledge}
	var observed []*sdk.Observation
	for _, example := range s.key.Test {
		if labels, known := s.trueCase(example, classes); known && example.Observed != nil {
			request.Cases = append(request.Cases, sdk.Case{Shape: example.Shape, Labels: labels})
			observed = append(observed, example.Observed)
		}
	}
	if len(observed) == 0 {
		return nil, nil
	}
	response, err := s.model.Abduction.Deduce(ctx, request)
	if err != nil {
		return nil, err
	}
	right := 0
	for i, conclusion := range response.Conclusions {
		if s.isRight(conclusion, observed[i]) {
			right++
		}
	}
	return share(right, len(observed)), nil
}

// withEveryTrueClass adds to the knowledge, under their own names, the true classes that were
// not found. It also gives each true class's index there, by concept.
func (s *scorer) withEveryTrueClass() (*sdk.Knowledge, [][]int) {
	knowledge := *s.model.Knowledge
	knowledge.Concepts = slices.Clone(knowledge.Concepts)
	classes := make([][]int, len(s.confusions))
	for i, c := range s.confusions {
		concept := &knowledge.Concepts[i]
		classes[i] = slices.Clone(c.partner)
		for truth, term := range c.truths {
			if c.partner[truth] != unmatched {
				continue
			}
			if !slices.Contains(concept.Classes, term) {
				concept.Classes = append(slices.Clip(concept.Classes), term)
				concept.Found++
			}
			classes[i][truth] = slices.Index(concept.Classes, term)
		}
	}
	return &knowledge, classes
}

func (s *scorer) trueCase(example task.Example, classes [][]int) (labels []int32, known bool) {
	for slot, item := range example.Items {
		truth := s.truth[item]
		if truth == nil || slices.Contains(truth, task.Unlabelled) {
			return nil, false
		}
		for head, concept := range example.Shape.Slots[slot].Concepts {
			labels = append(labels, int32(classes[concept][truth[head]]))
		}
	}
	return labels, true
}

// isRight reports whether a conclusion has exactly the observed atoms of the observed predicates.
func (s *scorer) isRight(conclusion sdk.Conclusion, observed *sdk.Observation) bool {
	said := restate(conclusion.Targets, observed.Predicates, s.trueTerms)
	return !conclusion.Violated && slices.Equal(said, slices.Compact(slices.Sorted(slices.Values(observed.True))))
}

// restate keeps the atoms of some predicates, gives their classes other terms, and sorts them.
func restate(atoms []string, predicates []sdk.Predicate, terms map[string]string) []string {
	rename := func(term logic.Term) logic.Term {
		if other, renamed := terms[term.String()]; renamed {
			return logic.TermOfName(task.ClassName(other))
		}
		return term
	}
	kept := []string{}
	for _, text := range atoms {
		switch atom, err := logic.ParseAtom(text); {
		case err != nil:
			kept = append(kept, text) // which no observation holds
		case slices.Contains(predicates, atom.Predicate()):
			kept = append(kept, atom.MapTerms(rename).String())
		}
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}
