package learn

import (
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/analysis"
	"example.com/abl/sdk/logic/prolog"
)

// fewExamples is how many examples cost too little to matter when they are added as facts.
const fewExamples = 10_000

// program returns the rules to ground for a hypothesis. A Popper folder's background can be large,
// and a clause can hold for far more atoms than the examples ask about, so both are cut down.
func (j *judge) program(hypothesis []logic.Rule) ([]logic.Rule, error) {
	if j.Knowledge.Dialect != sdk.Prolog {
		hypothesis, err := logic.Constants{}.Expand(hypothesis)
		return slices.Concat(j.background, hypothesis), err
	}
	proper := slices.Clone(hypothesis)
	for _, rule := range j.background {
		if len(rule.Body) > 0 {
			proper = append(proper, rule)
		}
	}
	relevant := analysis.NewGraph(proper).Reachable(j.observed...)
	var rules []logic.Rule
	for _, rule := range j.background {
		if relevant[rule.Head.Predicate()] {
			rules = append(rules, rule)
		}
	}
	if len(hypothesis) == 0 || len(j.Symbolic.Examples) > max(fewExamples, len(j.background)) && areSafe(hypothesis) {
		return append(rules, hypothesis...), nil
	}
	focused, err := j.focus(hypothesis, proper)
	return append(rules, focused...), err
}

func areSafe(rules []logic.Rule) bool {
	return !slices.ContainsFunc(rules, func(rule logic.Rule) bool { return analysis.Safe(rule) != nil })
}

// focus confines the clauses of a predicate that no rule calls to the atoms of the examples.
func (j *judge) focus(hypothesis, callers []logic.Rule) (rules []logic.Rule, err error) {
	called := map[sdk.Predicate]bool{}
	for _, rule := range callers {
		for _, atom := range rule.BodyAtoms() {
			called[atom.Predicate()] = true
		}
	}
	for _, rule := range hypothesis {
		if !called[rule.Head.Predicate()] {
			rule.Body = slices.Concat([]logic.Literal{{Formula: asked(*rule.Head)}}, rule.Body)
		}
		rules = append(rules, rule)
	}
	for text := range j.atoms {
		atom, err := prolog.ParseAtom(text)
		if err != nil {
			return nil, err
		}
		rules = append(rules, logic.Rule{Head: new(asked(atom))})
	}
	return rules, nil
}

// asked has a name that no clause of the user's can have.
func asked(atom logic.Atom) logic.Atom { return logic.NewAtom("asked "+atom.Name, atom.Args...) }
