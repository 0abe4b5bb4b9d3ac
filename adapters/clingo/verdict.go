package clingo

import (
	"cmp"
	"slices"
	"strings"

	"example.com/abl/sdk"
	"example.com/abl/sdk/mistake"
)

type answerSet struct {
	targets []string
	costs   []int64 // by falling priority
}

// A verdict sums up the cheapest answer sets of one case.
type verdict struct {
	first, rival *answerSet // the rival has other targets
	any, all     []string
}

func (v *verdict) add(set answerSet) {
	switch {
	case v.first == nil || slices.Compare(set.costs, v.first.costs) < 0:
		*v = verdict{first: &set, any: set.targets, all: set.targets}
	case slices.Equal(set.costs, v.first.costs) && !slices.Equal(set.targets, v.first.targets):
		v.rival = cmp.Or(v.rival, &set)
		v.any = slices.Compact(slices.Sorted(slices.Values(slices.Concat(v.any, set.targets))))
		v.all = slices.DeleteFunc(slices.Clone(v.all), func(atom string) bool { return !slices.Contains(set.targets, atom) })
	}
}

func (v *verdict) conclusion(answers string) sdk.Conclusion {
	if answers == brave {
		return sdk.Conclusion{Targets: v.any, Violated: v.first == nil}
	}
	return sdk.Conclusion{Targets: v.all, Violated: v.first == nil}
}

func (v *verdict) disagreement(concepts []sdk.Concept, c sdk.Case) error {
	list := func(atoms []string) string { return "{" + strings.Join(atoms, " ") + "}" }
	given := strings.TrimSpace(list(c.Atoms(concepts)) + " " + c.Shape.Context)
	return mistake.Errorf("answer sets disagree on the target: given %s, one has %s and another %s; "+
		"constrain the program, or set abduction.answers to brave or cautious", given, list(v.first.targets), list(v.rival.targets))
}
