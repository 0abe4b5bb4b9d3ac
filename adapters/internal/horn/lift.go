package horn

import (
	"fmt"
	"slices"

	"example.com/abl/sdk"
	"example.com/abl/sdk/logic"
	"example.com/abl/sdk/logic/prolog"
)

// Lift gives a solver's clauses the user's names back. A clause about anything that the solver was
// not offered is an error.
func (t *Task) Lift(clauses []logic.Rule) (sdk.Hypothesis, error) {
	var hypothesis sdk.Hypothesis
	for _, clause := range clauses {
		rule, err := t.liftClause(clause)
		if err != nil {
			return sdk.Hypothesis{}, err
		}
		text, err := prolog.FormatRule(rule)
		if err != nil {
			return sdk.Hypothesis{}, err
		}
		if !slices.Contains(hypothesis.Rules, text) {
			hypothesis.Rules = append(hypothesis.Rules, text)
			hypothesis.Cost += float64(t.Bias.Length(rule))
		}
	}
	return hypothesis, nil
}

func (t *Task) liftClause(clause logic.Rule) (rule logic.Rule, err error) {
	isOther := func(l logic.Literal) bool {
		_, isAtom := l.Formula.(logic.Atom)
		return !isAtom
	}
	if clause.Head == nil || clause.Head.Name != t.Head.Name && !t.Bias.Invents(clause.Head.Predicate()) || slices.ContainsFunc(clause.Body, isOther) {
		return rule, fmt.Errorf("%s is no clause of the task", clause)
	}
	relations := append(slices.Clip(t.Bodies), t.Head)
	rule = clause.MapAtoms(func(atom logic.Atom) logic.Atom {
		i := slices.IndexFunc(relations, func(r Relation) bool { return r.Name == atom.Name && len(r.Types) == len(atom.Args) })
		if i >= 0 {
			return logic.NewAtom(relations[i].Predicate().Name, atom.Args...)
		}
		if !t.Bias.Invents(atom.Predicate()) {
			err = fmt.Errorf("%s is no predicate of the task", atom.Predicate())
		}
		return atom
	})
	return rule.MapTerms(t.constants.original), err
}
