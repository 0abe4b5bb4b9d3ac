// Package score judges a finished model. It alone reads a task's test set, true labels and reference program.
package score

import (
	"context"
	"slices"

	"example.com/abl/host/model"
	"example.com/abl/host/task"
	"example.com/abl/sdk"
)

// A Report is what the key says of a model. A part for which the task has no key is nil.
type Report struct {
	Test      *Test      `json:"test,omitempty"`
	Reference *Agreement `json:"reference,omitempty"`
}

// Test holds the figures on the test set. Those that cannot be computed are nil.
type Test struct {
	// Perception is the share of true labels that the networks give, unaided by the rules.
	// An item counts once, however many examples hold it.
	Perception *float64 `json:"perception_accuracy,omitempty"`
	// Reasoning is the share of examples whose whole target is right.
	Reasoning *float64 `json:"reasoning_accuracy,omitempty"`
	// Rule is the same from the true labels, among the examples that have them all.
	Rule *float64 `json:"rule_accuracy,omitempty"`

	Examples int `json:"examples"` // that observe something
	Labels   int `json:"labels"`   // whose truth is known

	Concepts map[string]float64            `json:"concept_accuracy,omitempty"`
	Recall   map[string]map[string]float64 `json:"recall,omitempty"`  // by concept, then by true class
	Matched  map[string]string             `json:"matched,omitempty"` // the true class of each found one

	Confusion []Confusion `json:"confusion,omitempty"` // for each concept that has true labels
}

// Model scores a model that was learned from a task.
func Model(ctx context.Context, learned model.Model, t *task.Task) (*Report, error) {
	learned.Kinds, learned.Knowledge = t.Key.Kinds, withUnnamedAsFound(*learned.Knowledge, t.Key.Unnamed)
	perceived, err := learned.Perceive(ctx, t.Key.Test)
	if err != nil {
		return nil, err
	}
	s := &scorer{model: &learned, key: t.Key, truth: trueLabels(t.Key)}
	s.compareLabels(perceived)
	report := &Report{}
	if len(t.Key.Test) > 0 {
		if report.Test, err = s.test(ctx, perceived); err != nil {
			return nil, err
		}
	}
	if t.Key.Reference != nil {
		var err error
		if report.Reference, err = s.agreement(ctx, task.DistinctShapes(t.Problem.Train, t.Key.Test)); err != nil {
			return nil, err
		}
	}
	return report, nil
}

// withUnnamedAsFound counts the classes that an earlier run found among the found ones, which they precede.
func withUnnamedAsFound(knowledge sdk.Knowledge, unnamed []int) *sdk.Knowledge {
	knowledge.Concepts = slices.Clone(knowledge.Concepts)
	for i, count := range unnamed {
		knowledge.Concepts[i].Found += count
	}
	return &knowledge
}

type scorer struct {
	model      *model.Model
	key        *task.Key
	truth      map[task.Item][]int32
	confusions []*confusion      // for each concept
	trueTerms  map[string]string // of the found classes that have a match
}

func trueLabels(key *task.Key) map[task.Item][]int32 {
	truth := map[task.Item][]int32{}
	for k, kind := range key.Kinds {
		for _, item := range kind.Labelled {
			truth[task.Item{Kind: k, Row: item.Row}] = item.Classes
		}
	}
	return truth
}

func (s *scorer) test(ctx context.Context, perceived []sdk.Example) (*Test, error) {
	test := s.perceptionFigures()
	observed := slices.DeleteFunc(perceived, func(e sdk.Example) bool { return e.Observed == nil })
	test.Examples = len(observed)
	var err error
	if test.Reasoning, err = s.reasoningAccuracy(ctx, observed); err != nil {
		return nil, err
	}
	test.Rule, err = s.ruleAccuracy(ctx)
	return test, err
}

func share(part, whole int) *float64 {
	if whole == 0 {
		return nil
	}
	return new(float64(part) / float64(whole))
}
